package offcut.trace;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.search.SubsetSearch;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Steps;

/**
 * Finds the sources of a program that go wrong. Each is compiled once in the failing way and once
 * as the reference, and the links between the two are bisected. A link counts as failing only if it
 * goes wrong as the original does, since a mix may fail for reasons of its own.
 *
 * @param failing a run of the program
 * @param right a run of its reference
 */
record FileBisector(
    InterestingnessTest test,
    Source source,
    Outcome failing,
    Outcome right,
    Runner runner,
    int jobs) {
  private static final int STEPS_OF_A_BUILD = 4;

  /**
   * The sources that are enough for the failure, by their places in the command.
   *
   * @param isCured whether the program works when only these are built as the reference
   */
  record Culprits(List<Integer> places, boolean isCured) {}

  /** Nothing if the objects of the two builds do not link, or if it is the link that matters. */
  Optional<Culprits> find() throws InterruptedException {
    List<Integer> all = IntStream.range(0, command().sources().size()).boxed().toList();
    if (!command().hasSeveralSteps() || all.size() < 2 || !works(run(List.of()))) {
      return Optional.empty();
    }
    // A wrong value that differs from run to run can only be told from the right one.
    boolean repeats = failsAsOriginal(run(all));
    List<Integer> needed =
        SubsetSearch.minimal(
            all, jobs, some -> repeats ? failsAsOriginal(run(some)) : fails(run(some)));
    // A program that fails only at times, or whose output varies, leads the search anywhere.
    if (!fails(run(needed)) || !works(run(List.of()))) {
      return Optional.empty();
    }
    List<Integer> others = all.stream().filter(place -> !needed.contains(place)).toList();
    return Optional.of(new Culprits(needed, !others.isEmpty() && isRight(run(others))));
  }

  /** A workaround must mend all of the output, and not only its first wrong line. */
  private boolean isRight(Observation run) {
    return works(run)
        && (!test.failure().kind().comparesOutput()
            || reference().comparison().isSame(right.printed(), run.last().printed()));
  }

  private Command command() {
    return test.command().orElseThrow();
  }

  private ReferenceBuild reference() {
    return test.reference().orElseThrow();
  }

  /**
   * Runs the program of which only these sources are built in the failing way. Both builds are made
   * in full, each with its own Fortran modules, so that all their objects come from the cache.
   */
  private Observation run(List<Integer> places) throws InterruptedException {
    List<Invocation> compiles = Lists.transform(command().compiles(), Command::last);
    List<Invocation> rightOnes =
        Lists.transform(
            Steps.apart(reference().command()).withSourceFolders().compiles(), Command::last);
    Map<String, String> chosen =
        Maps.toMap(
            Lists.transform(places, i -> compiles.get(i).output()),
            object -> "offcut-failing/" + object);
    List<Invocation> links =
        command().steps().stream()
            .filter(step -> !compiles.contains(step))
            .map(step -> step.renaming(chosen))
            .toList();
    List<String> setAside =
        ShellWords.inShell(
            "mkdir offcut-failing && mv \"$@\" offcut-failing && find . -maxdepth 1 -name '*.*mod' -delete",
            compiles.stream().map(step -> "./" + step.output()).toArray(String[]::new));
    List<Step> steps =
        List.of(
            stepOf(compiles).cached(),
            Step.trusted(setAside),
            stepOf(rightOnes).cached(),
            stepOf(links));
    return test.withSteps(steps, test.run()).observe(source, runner);
  }

  private static Step stepOf(List<Invocation> lines) {
    return Compiler.step(List.of()).runningAll(Lists.transform(lines, Invocation::words));
  }

  private boolean fails(Observation run) {
    return run.outcomes().size() > STEPS_OF_A_BUILD
        && test.failure().isShownBy(run)
        && !(test.failure().kind().comparesOutput() && printsAs(right, run));
  }

  private boolean failsAsOriginal(Observation run) {
    return fails(run) && (!test.failure().kind().comparesOutput() || printsAs(failing, run));
  }

  private boolean works(Observation run) {
    return run.succeeded() && !fails(run);
  }

  /**
   * Only up to the first wrong line, since a summary at the end may hold timings that are not known
   * as such.
   */
  private boolean printsAs(Outcome known, Observation run) {
    OutputComparison comparison = reference().comparison();
    int wrong = comparison.commonLines(failing.printed(), right.printed());
    return comparison.isSame(known.printed(), run.last().printed())
        || comparison.commonLines(known.printed(), run.last().printed()) > wrong;
  }
}
