package offcut.detect;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Step;
import offcut.exec.Step.Limits;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.MapClauses;
import offcut.oracle.OutputComparison;
import offcut.oracle.ReferenceBuild;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.RunCommand;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.message.Diagnostics;

/**
 * Finds a build under which the failing program works.
 *
 * @param onDevice whether the failing program runs on a device
 */
record ReferenceFinder(
    Compiler compiler,
    InterestingnessTest draft,
    Source original,
    TestOptions options,
    Progress progress,
    boolean onDevice) {
  /** How long a build that offcut guessed may run, since the program may hang under it. */
  private static final Duration GUESSED_RUN = Duration.ofMinutes(1);

  /** The failure may be flaky, which is measured only later, so one pass does not drop a guard. */
  private static final int WIDENED_RUNS = 4;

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

  /**
   * The user's reference, or else the first of the usual ones, if it works and suits.
   *
   * @param prefersHost whether to try that without offload first, which may round otherwise
   */
  Optional<Good> first(
      Predicate<Good> suits, boolean prefersHost, Map<String, Optional<Good>> tried)
      throws InterruptedException {
    Map<String, Command> all = compiler.family().variants().references(compiler.command());
    Map<String, Command> usual =
        new LinkedHashMap<>(
            Maps.filterKeys(
                all, name -> prefersHost && onDevice && name.equals(UsualFlags.OFFLOAD_OFF)));
    usual.putAll(all);
    Optional<Command> given = options.running().reference();
    Map<String, Command> builds = given.isPresent() ? Map.of("", given.get()) : usual;
    for (Map.Entry<String, Command> build : builds.entrySet()) {
      if (!tried.containsKey(build.getKey())) {
        tried.put(build.getKey(), build(build.getKey(), build.getValue()));
      }
      Optional<Good> good = tried.getOrDefault(build.getKey(), Optional.empty());
      if (good.filter(suits).isPresent()) {
        return good;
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
      ReferenceBuild build = new ReferenceBuild(command, compile, run, List.of(), same, false);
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

  /**
   * The same build without offload, if it prints the same. It needs no GPU, and links with
   * sanitizers.
   */
  private Optional<Good> onHost(Good good) throws InterruptedException {
    Command command = good.build.command();
    if (!onDevice || Targets.hasKernels(command) || good.build.run().isKeptOnHost()) {
      return Optional.empty();
    }
    String name = good.name + (good.name.isEmpty() ? "" : " and ") + UsualFlags.OFFLOAD_OFF;
    return build(name, familyOf(command).variants().withoutOffload(command))
        .filter(host -> good.printsAs(host.run()));
  }

  /** Adds the reference to a test, with those guards that the original passes. */
  InterestingnessTest addTo(InterestingnessTest failing, Good found) throws InterruptedException {
    Good guarded = onHost(found).orElse(found);
    Good good = found.name.isEmpty() ? found : guarded;
    if (!good.name.isEmpty()) {
      progress.note("Reference: the same command with " + good.name + ".");
    }
    ReferenceBuild build = good.build;
    OutputComparison comparison = build.comparison();
    if (!comparison.noise().isEmpty()) {
      String some = String.join(" | ", comparison.noise().stream().limit(3).toList());
      progress.note(
          "Two runs of the reference differ, so lines like these are not compared: " + some);
    }
    List<List<Step>> guards =
        new GuardFinder(failing, original, compiler.runner(), options, progress)
            .find(
                familyOf(guarded.build.command()),
                guarded,
                onDevice ? Optional.of(good) : Optional.empty());
    Source widened = Source.of(MapClauses.widen(original.text()));
    TestOracle oracle =
        new TestOracle(failing.withReference(Optional.of(build)), compiler.runner());
    boolean widens = widened.text().equals(original.text());
    for (int run = 0; run < WIDENED_RUNS && !widens; run++) {
      widens = oracle.testAgainst(widened, good.run().printed()).reproduces();
    }
    if (!widens) {
      progress.note(
          "Guard left out: the failure goes away when every mapping copies both ways, so check the program's own map clauses.");
    }
    // Under --hang the reference must end before the program would count as hanging.
    Limits usual = options.programLimits(good.run().time(), good.run().memory());
    Duration time = Comparators.min(usual.time(), options.running().hang().orElse(usual.time()));
    Step run = build.run().within(new Limits(time, usual.memory()));
    build = new ReferenceBuild(build.command(), build.compile(), run, guards, comparison, widens);
    return failing.withReference(Optional.of(build));
  }

  private Observation observe(List<Step> steps) throws InterruptedException {
    return compiler.runner().run(draft.request(original, steps));
  }
}
