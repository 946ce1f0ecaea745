package offcut.reduce;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import offcut.core.Oracle;
import offcut.core.Verdict;
import offcut.exec.ObjectCache;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.SmallPrelude;

/**
 * Cheaper or stricter forms of a test: the driver's jobs run directly, stop at the first error, and
 * reject invalid code. None is used before it has been seen to reproduce the failure.
 */
final class Shortcuts {
  private Shortcuts() {}

  /** The best first. Each also asks the oracle of what else a candidate must satisfy. */
  static List<Oracle> of(
      InterestingnessTest test, Runner runner, Oracle alsoRequired, boolean isSteady)
      throws InterruptedException {
    if (test.command().isEmpty()) {
      return List.of();
    }
    Command command = test.command().get();
    Compiler compiler = Compiler.ask(command, runner, test.timeout());
    Command quick =
        command.plus(compiler.family().quickFlags(!test.failure().diagnosis().followsErrors()));
    List<List<List<String>>> forms = new ArrayList<>();
    Optional<Command> onDevice =
        compiler.family().deviceStagesOnly(quick).filter(form -> test.run().isEmpty());
    onDevice.ifPresent(form -> forms.add(List.of(form.arguments())));
    for (Command form :
        Stream.concat(
                compiler.family().strictForms(command).stream().map(quick::plus), Stream.of(quick))
            .toList()) {
      // Jobs that link are told much through the environment, which only the driver sets.
      if (!command.links()) {
        forms.add(compiler.jobs(form));
      }
      forms.add(List.of(form.arguments()));
    }
    boolean endsEarly = test.failure().kind().isDecidedByCrashMessage();
    Optional<String> decisive =
        endsEarly ? Optional.of(FamilyTable.decisiveLine()) : Optional.empty();
    Step step = test.steps().get(0).decidedBy(decisive);
    boolean linksSeveral = command.links() && command.sources().size() > 1;
    Runner cached =
        linksSeveral ? new ObjectCache(runner, command.sources(), Command::compileOnly) : runner;
    Runner cheaper = test.runsProgram() ? sparingRuns(test, cached, isSteady) : cached;
    List<InterestingnessTest> tests =
        forms.stream()
            .filter(jobs -> !jobs.isEmpty())
            .distinct()
            .map(jobs -> test.withSteps(jobs.stream().map(step::running).toList(), test.run()))
            .toList();
    List<Oracle> oracles = new ArrayList<>();
    tests.forEach(form -> oracles.add(TestOracle.sparingGpu(form, cheaper)));
    Optional<SmallPrelude> prelude = compiler.family().smallPrelude();
    if (prelude.isPresent()) {
      // The host's stages may reject what the device's accept, so both forms are offered.
      Runner withPrelude = prelude.get().givenTo(command.program(), cheaper);
      List<Oracle> cheap = new ArrayList<>();
      for (int i = 0; i < (onDevice.isPresent() ? 2 : 1); i++) {
        cheap.add(unlessInvalid(TestOracle.sparingGpu(tests.get(i), withPrelude), oracles.get(i)));
      }
      oracles.addAll(0, cheap);
    }
    return oracles.stream().map(oracle -> oracle.and(alsoRequired)).toList();
  }

  /** On the host a run costs less than the look at its code that might save it, unless it hangs. */
  static Runner sparingRuns(InterestingnessTest test, Runner runner, boolean isSteady) {
    boolean hangs = test.failure().isHang();
    Request.Programs programs =
        new Request.Programs(test.usesDevice(), isSteady && (test.usesDevice() || hangs));
    Runner scheduled = request -> runner.run(request.with(programs));
    return hangs ? new HangLimit(test, scheduled) : scheduled;
  }

  /**
   * The verdict of the cheap oracle, or of the other if the cheap one cannot compile the candidate.
   * Once a source has done without the whole header, the shorter ones that come of it do too.
   */
  private static Oracle unlessInvalid(Oracle cheap, Oracle complete) {
    AtomicInteger longestWithout = new AtomicInteger();
    return candidate -> {
      Verdict verdict = cheap.test(candidate);
      int length = candidate.text().length();
      if (verdict.reproduces()) {
        longestWithout.accumulateAndGet(length, Math::max);
      }
      boolean isInvalid = verdict instanceof Verdict.Rejected why && !why.diagnostics().isEmpty();
      return isInvalid && length > longestWithout.get() ? complete.test(candidate) : verdict;
    };
  }
}
