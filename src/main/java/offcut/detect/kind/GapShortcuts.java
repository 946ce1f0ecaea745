package offcut.detect.kind;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.message.Signature;

/** The tests with which to search for a gap. Both builds must stay whole, so there are few. */
final class GapShortcuts {
  /**
   * The search asks for this much more of a noisy figure, so that its result is still worse later.
   */
  private static final double MARGIN = 1.25;

  /** The script takes each new file that is not hidden for a build's output. */
  private static final String HIDDEN_OUTPUT = ".offcut-built";

  private GapShortcuts() {}

  /** The fastest first. All but the last reject invalid code. */
  static List<Oracle> of(InterestingnessTest usual, Compiler compiler, Runner runner)
      throws InterruptedException {
    Signature.Gap gap = withMargin((Signature.Gap) usual.failure().signature());
    InterestingnessTest test = usual.expecting(Worse.failure(gap), usual.timeout());
    Command strict =
        compiler.command().plus(compiler.family().fastTests().strictFlags(compiler.command()));
    List<Oracle> oracles = new ArrayList<>();
    if (!gap.isOfCompile()) {
      forked(test, compiler.jobs(Worse.measurable(gap, strict)))
          .ifPresent(
              steps -> oracles.add(text -> test.judge(runner.run(test.request(text, steps)))));
    }
    oracles.add(new TestOracle(test.compiling(strict), runner));
    oracles.add(new TestOracle(test, runner));
    return oracles;
  }

  private static Signature.Gap withMargin(Signature.Gap gap) {
    return gap.isOfCompile()
        ? new Signature.Gap(
            gap.measure(), gap.kernel(), 1 + (gap.ratio() - 1) * MARGIN, gap.difference() * MARGIN)
        : gap;
  }

  /** The worse build's only job in a fork, and then the script on what that has made. */
  private static Optional<List<Step>> forked(InterestingnessTest test, List<List<String>> jobs) {
    Step compile = test.steps().get(0);
    String shown = "mv " + HIDDEN_OUTPUT + " offcut-built";
    Step script = compile.running(Worse.against(test, test.fileName(), shown));
    return DriverJobs.writingAssemblyTo(HIDDEN_OUTPUT, jobs).map(job -> DriverJobs.forkable(compile, job)).filter(Step::mayBeForked).map(job -> List.of(job, script));
}
}
