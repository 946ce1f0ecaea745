package offcut.detect.kind;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.core.Verdict;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.SmallPrelude;
import offcut.toolchain.message.Signature;

/** The tests with which to search for a gap. Both builds must stay whole, so there are few. */
final class GapShortcuts {

  /** The script takes each new file that is not hidden for a build's output. */
  private static final String HIDDEN_OUTPUT = ".offcut-built";

  private static final Duration SHORT = Duration.ofSeconds(2);

  private GapShortcuts() {}

  /** The fastest first. All but the last reject invalid code. */
  static List<Oracle> of(InterestingnessTest test, Compiler compiler, Runner runner)
      throws InterruptedException {
    Signature.Gap gap = (Signature.Gap) test.failure().signature();
    Command strict =
        compiler.command().plus(compiler.family().fastTests().strictFlags(compiler.command()));
    List<Oracle> oracles = new ArrayList<>();
    if (!gap.isOfCompile()) {
      forked(test, compiler.jobs(Worse.measurable(gap, strict)))
          .ifPresent(
              steps -> oracles.add(text -> test.judge(runner.run(test.request(text, steps)))));
    }
    Optional<SmallPrelude> prelude = compiler.family().fastTests().smallPrelude();
    ReferenceBuild reference = test.reference().orElseThrow();
    if (prelude.isPresent() && reference.command().dialect().equals(strict.dialect())) {
      List<String> flags = prelude.get().allFlags();
      InterestingnessTest lean =
          test.compiling(strict.plus(flags))
              .withReference(Optional.of(reference.compiling(reference.command().plus(flags))));
      oracles.add(new TestOracle(lean, prelude.get().givenTo(strict.program(), runner)));
    }
    oracles.add(new TestOracle(test.compiling(strict), runner));
    oracles.add(new TestOracle(test, runner));
    return gap.isOfCompile() ? oracles.stream().map(GapShortcuts::twiceIfShort).toList() : oracles;
  }

  /**
   * Among many short compiles, some show a noisy gap once by chance. A long one evens noise out.
   */
  private static Oracle twiceIfShort(Oracle test) {
    return candidate -> {
      Stopwatch clock = Stopwatch.createStarted();
      Verdict first = test.test(candidate);
      return first.reproduces() && clock.elapsed().compareTo(SHORT) < 0
          ? test.test(candidate)
          : first;
    };
  }

  /** The worse build's only job in a fork, and then the script on what that has made. */
  private static Optional<List<Step>> forked(InterestingnessTest test, List<List<String>> jobs) {
    Step compile = test.steps().get(0);
    String shown = "mv " + HIDDEN_OUTPUT + " offcut-built";
    Step script = compile.running(Worse.against(test, test.fileName(), shown));
    return DriverJobs.writingAssemblyTo(HIDDEN_OUTPUT, jobs)
        .map(job -> DriverJobs.forkable(compile, job))
        .filter(Step::mayBeForked)
        .map(job -> List.of(job, script));
  }
}
