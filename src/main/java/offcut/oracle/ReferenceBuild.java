package offcut.oracle;

import java.util.List;
import java.util.function.UnaryOperator;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;
import offcut.toolchain.command.Role;

/**
 * The good build of a failing program, under which every candidate must work.
 *
 * @param command as the user would type it; {@code compile} is how a test runs it
 * @param guards other builds and runs of the same program that must work too, and print the same
 * @param widensMappings whether the failure must also survive {@link MapClauses#widen}
 */
public record ReferenceBuild(
    Command command,
    Step compile,
    Step run,
    List<List<Step>> guards,
    OutputComparison comparison,
    boolean widensMappings) {
  /** The same with another command, and without the guards, which only check the source. */
  public ReferenceBuild compiling(Command other) {
    Step step = compile.runningAll(other.lines(other.fileName()));
    return new ReferenceBuild(other, step, run, List.of(), comparison, false);
  }

  /**
   * The same with fewer runs on the GPU, for the tests of a search. The checkpoints make the rest.
   * It has no guard that needs a wrapper, which are the slowest. Where no output is compared, a
   * guard on the GPU also stands in for the reference.
   */
  ReferenceBuild sparingGpu(boolean comparesOutput) {
    List<List<Step>> plain =
        guards.stream()
            .filter(
                steps ->
                    steps.stream()
                        .skip(1)
                        .allMatch(step -> step.arguments().equals(run.arguments())))
            .toList();
    if (!comparesOutput && !run.isKeptOnHost() && plain.size() == 1 && plain.get(0).size() == 2) {
      return new ReferenceBuild(
          command, plain.get(0).get(0), plain.get(0).get(1), List.of(), comparison, widensMappings);
    }
    return new ReferenceBuild(command, compile, run, plain, comparison, widensMappings);
  }

  /** Whether it or a guard is built without offload, which is done only where there is a device. */
  boolean hasHostBuild() {
    return run.isKeptOnHost() || guards.stream().flatMap(List::stream).anyMatch(Step::isKeptOnHost);
  }

  ReferenceBuild withoutForcedIncludes() {
    UnaryOperator<Step> bare =
        step ->
            step.isProgram()
                ? step
                : step.changingLines(line -> ForcedIncludes.without(line, command.dialect()));
    List<List<Step>> checks = guards.stream().map(all -> all.stream().map(bare).toList()).toList();
    Command typed = command.without(Role.FORCED_INCLUDE);
    return new ReferenceBuild(typed, bare.apply(compile), run, checks, comparison, widensMappings);
  }
}
