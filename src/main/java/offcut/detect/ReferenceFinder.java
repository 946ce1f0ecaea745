package offcut.detect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.exec.Lookahead;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Step;
import offcut.exec.Step.Limits;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.RunCommand;
import offcut.toolchain.command.Steps;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.message.Diagnostics;

/**
 * Finds a build under which the failing program works.
 *
 * @param onDevice whether the failing program runs on a device
 * @param tried the builds so far, by name
 */
record ReferenceFinder(
    Compiler compiler,
    InterestingnessTest draft,
    Source original,
    TestOptions options,
    Progress progress,
    boolean onDevice,
    Map<String, Optional<Good>> tried) {
  /** How long a build that offcut guessed may run, since the program may hang under it. */
  private static final Duration GUESSED_RUN = Duration.ofMinutes(1);

  /** What makes a build that works suit as the reference. */
  @FunctionalInterface
  interface Demand {
    boolean isMetBy(Good build) throws InterruptedException;
  }

  /**
   * A build that worked, in two runs.
   *
   * @param name what sets it apart from the failing build; empty if the user gave it
   */
  record Good(String name, ReferenceBuild build, Observation runs) {
    Outcome run() {
      return runs.last();
    }

    boolean printsAs(Outcome other) {
      return build.comparison().isSame(run().printed(), other.printed());
    }
  }

  /** The user's reference, or else the first of the usual ones, if it works and suits. */
  Optional<Good> first(Demand demand, boolean prefersHost) throws InterruptedException {
    Optional<Command> given = options.running().reference();
    return given.isPresent()
        ? firstOf(
            Map.of(
                "",
                compiler.command().hasSeveralSteps() && given.get().links()
                    ? Steps.apart(given.get())
                    : given.get()),
            demand)
        : firstUsual(demand, prefersHost);
  }

  /**
   * With {@code prefersHost}, the build without offload goes first, though it may round otherwise.
   */
  Optional<Good> firstUsual(Demand demand, boolean prefersHost) throws InterruptedException {
    Map<String, Command> all = compiler.family().variants().references(compiler.command());
    Map<String, Command> usual =
        new LinkedHashMap<>(
            Maps.filterKeys(
                all, name -> prefersHost && onDevice && name.equals(UsualFlags.OFFLOAD_OFF)));
    Command exact = compiler.family().checks().withoutFastMath(compiler.command());
    if (!exact.equals(compiler.command())) {
      // Fast math holds at every level, so if the first of them is no different, it is tried next.
      all.entrySet().stream()
          .limit(1)
          .forEach(first -> usual.put(first.getKey(), first.getValue()));
      usual.put("fast math off", exact);
    }
    usual.putAll(all);
    return firstOf(usual, demand);
  }

  private Optional<Good> firstOf(Map<String, Command> builds, Demand demand)
      throws InterruptedException {
    List<String> untried =
        builds.keySet().stream().filter(name -> !tried.containsKey(name)).toList();
    // A build keeps one core busy, so the next is made meanwhile.
    try (Lookahead<String, Optional<Good>> made =
        new Lookahead<>(2, 1, name -> build(name, requireNonNull(builds.get(name))))) {
      for (String name : builds.keySet()) {
        if (untried.contains(name)) {
          tried.put(name, made.of(name, untried));
        }
        Optional<Good> good = tried.getOrDefault(name, Optional.empty());
        if (good.isPresent() && demand.isMetBy(good.get())) {
          return good;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Good> build(String name, Command command) throws InterruptedException {
    RunOptions running = options.running();
    boolean isGiven = name.isEmpty();
    String typed = running.referenceRun().or(running::run).orElseThrow();
    List<String> arguments = RunCommand.of(typed, command, compiler.command()).arguments();
    Duration limit = isGiven ? options.firstTimeout() : options.timeout().orElse(GUESSED_RUN);
    Step compile = Compiler.step(command.withSourceFolders());
    Step run =
        Step.program(arguments, isForHost(command) ? Step.ON_HOST : Map.of())
            .within(Limits.of(running.hang().orElse(limit)));
    Observation runs = observe(List.of(compile, run, run));
    if (runs.succeeded()) {
      OutputComparison same = OutputComparison.ignoringNoiseIn(runs, running.tolerance());
      ReferenceBuild build = new ReferenceBuild(command, compile, run, same);
      return Optional.of(new Good(name, build, runs));
    }
    if (!isGiven) {
      return Optional.empty();
    }
    String cause = Diagnostics.quoteCause(runs);
    OffcutException.require(
        runs.outcomes().size() > 1,
        "The command of --reference does not compile the original" + cause);
    String ending = runs.wasStopped() ? "does not end" : "exits with status " + runs.status();
    throw OffcutException.nothingToReduce(
        "The program " + ending + " under --reference, where it must work" + cause);
  }

  private CompilerFamily familyOf(Command command) throws InterruptedException {
    return command.program().equals(compiler.command().program())
        ? compiler.family()
        : Compiler.ask(command, compiler.runner(), draft.timeout()).family();
  }

  /** Whether a build of a program that is meant for a device has no code for one. */
  private boolean isForHost(Command command) throws InterruptedException {
    return onDevice
        && !Targets.hasKernels(command)
        && Set.copyOf(familyOf(command).variants().withoutOffload(command).flags())
            .equals(Set.copyOf(command.flags()));
  }

  /** The same build without offload, if it prints the same. It needs no GPU. */
  private Optional<Good> onHost(Good good) throws InterruptedException {
    Command command = good.build.command();
    if (!onDevice || Targets.hasKernels(command) || good.build.run().isKeptOnHost()) {
      return Optional.empty();
    }
    String name = good.name + (good.name.isEmpty() ? "" : " and ") + UsualFlags.OFFLOAD_OFF;
    return build(name, familyOf(command).variants().withoutOffload(command))
        .filter(host -> good.printsAs(host.run()));
  }

  /** Adds the reference to a test, with limits for its runs. */
  InterestingnessTest addTo(InterestingnessTest failing, Good found) throws InterruptedException {
    Good good = found.name.isEmpty() ? found : onHost(found).orElse(found);
    if (!good.name.isEmpty()) {
      progress.note("Reference: the same command with " + good.name + ".");
    }
    ReferenceBuild build = good.build;
    OutputComparison comparison = build.comparison();
    if (!comparison.noise().isEmpty()) {
      String some = String.join(" | ", comparison.ignoredShapes().stream().limit(3).toList());
      progress.note(
          "Lines like these are timings, or differ between two runs of the reference, so at most their steady numbers are compared: "
              + some);
    }
    // Under --hang the reference must end before the program would count as hanging.
    Limits usual = options.programLimits(good.run().time(), good.run().memory());
    Duration time = Comparators.min(usual.time(), options.running().hang().orElse(usual.time()));
    Step run = build.run().within(new Limits(time, usual.memory()));
    build = new ReferenceBuild(build.command(), build.compile(), run, comparison);
    return failing.withReference(Optional.of(build));
  }

  private Observation observe(List<Step> steps) throws InterruptedException {
    // Two builds may run at once, and must not starve each other by spinning.
    return compiler.runner().run(draft.request(original, steps).withSteps(Step::yielding));
  }
}
