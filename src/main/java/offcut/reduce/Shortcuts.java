package offcut.reduce;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import offcut.core.Oracle;
import offcut.core.Verdict;
import offcut.exec.ObjectCache;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;

/**
 * Cheaper or stricter forms of a test: the driver's jobs run directly, stop at the first error, and
 * reject invalid code. None is used before it has been seen to reproduce the failure.
 */
final class Shortcuts {
  private Shortcuts() {}

  /** The best first. Each also asks the oracle of what else a candidate must satisfy. */
  static List<Oracle> of(InterestingnessTest test, Runner runner, Oracle alsoRequired)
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
    for (Command form : List.of(quick.plus(compiler.family().strictFlags(command)), quick)) {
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
    Function<List<List<String>>, Oracle> running =
        jobs ->
            new TestOracle(
                test.withSteps(jobs.stream().map(step::running).toList(), test.run()), cached);
    List<Oracle> oracles =
        new ArrayList<>(forms.stream().filter(jobs -> !jobs.isEmpty()).map(running).toList());
    List<String> fewerHeaders = compiler.family().fewerHeaderFlags();
    if (onDevice.isPresent() && !fewerHeaders.isEmpty()) {
      oracles.set(
          0,
          unlessInvalid(
              running.apply(List.of(onDevice.get().plus(fewerHeaders).arguments())),
              oracles.get(0)));
    }
    return oracles.stream().map(oracle -> oracle.and(alsoRequired)).toList();
  }

  /**
   * The verdict of the cheap oracle, or of the other if the cheap one cannot compile the candidate.
   */
  private static Oracle unlessInvalid(Oracle cheap, Oracle complete) {
    return candidate -> {
      Verdict verdict = cheap.test(candidate);
      return verdict instanceof Verdict.Rejected why && !why.diagnostics().isEmpty()
          ? complete.test(candidate)
          : verdict;
    };
  }
}
