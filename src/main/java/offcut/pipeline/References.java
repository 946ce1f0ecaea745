package offcut.pipeline;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Step;
import offcut.oracle.Comparison;
import offcut.oracle.Expectation;
import offcut.oracle.Reference;
import offcut.oracle.Reproducer;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;
import offcut.toolchain.Driver;
import offcut.toolchain.Guard;
import offcut.toolchain.Mappings;
import offcut.toolchain.RunMessages;
import offcut.toolchain.Variants;

/** Finds a build under which the failing program works, and the guards that it passes. */
final class References {
  /** How long a build that offcut guessed may run, since the program may hang under it. */
  private static final Duration GUESSED_RUN = Duration.ofMinutes(1);

  /** A build that worked, in two runs. */
  record Good(
      String name,
      Command command,
      Step compile,
      Step program,
      Observation observed,
      Comparison comparison) {
    Outcome run() {
      return observed.last();
    }
  }

  private final Compiler compiler;
  private final Reproducer draft;
  private final Source original;
  private final Settings settings;
  private final Progress progress;
  private final Map<String, Optional<Good>> tried = new HashMap<>();

  References(
      Compiler compiler, Reproducer draft, Source original, Settings settings, Progress progress) {
    this.compiler = compiler;
    this.draft = draft;
    this.original = original;
    this.settings = settings;
    this.progress = progress;
  }

  /** The user's reference, or else the first of the obvious ones, if it works and suits. */
  Optional<Good> first(Predicate<Good> suits) throws IOException, InterruptedException {
    Map<String, Command> builds =
        settings
            .running()
            .reference()
            .map(given -> Map.of("", given))
            .orElseGet(() -> Variants.references(compiler.command(), compiler.driver()));
    for (Map.Entry<String, Command> build : builds.entrySet()) {
      if (!tried.containsKey(build.getKey())) {
        tried.put(build.getKey(), build(build.getKey(), build.getValue()));
      }
      Optional<Good> good = tried.getOrDefault(build.getKey(), Optional.empty()).filter(suits);
      if (good.isPresent()) {
        return good;
      }
    }
    return Optional.empty();
  }

  private Optional<Good> build(String name, Command command)
      throws IOException, InterruptedException {
    RunSettings running = settings.running();
    boolean isGiven = running.reference().isPresent();
    String line = running.referenceRun().or(running::run).orElseThrow();
    Step compile = Step.of(command.besideSource().on(draft.fileName()), Driver.ENVIRONMENT);
    Step program =
        Step.program(RunLine.of(line, command, compiler.command()).arguments(), Map.of())
            .within(
                Step.Limits.of(
                    running
                        .hang()
                        .orElse(
                            isGiven
                                ? settings.firstTimeout()
                                : settings.timeout().orElse(GUESSED_RUN))));
    Observation observed = observe(List.of(compile, program, program));
    if (observed.succeeded()) {
      Comparison comparison =
          new Comparison(running.tolerance(), Set.of())
              .ignoringNoiseIn(observed.outcomes().get(1).printed(), observed.last().printed());
      return Optional.of(new Good(name, command, compile, program, observed, comparison));
    }
    if (isGiven && observed.outcomes().size() == 1) {
      throw Refusal.badInput(
          "The command of --reference does not compile the original"
              + Sighting.lastWords(observed));
    }
    if (isGiven) {
      throw Refusal.nothingToReduce(
          "The program "
              + (observed.wasStopped() ? "does not end" : "exits with status " + observed.status())
              + " under --reference, where it must work"
              + Sighting.lastWords(observed));
    }
    return Optional.empty();
  }

  /** Adds the reference, with those guards that the original passes. */
  Reproducer guard(Reproducer failing, Good good) throws IOException, InterruptedException {
    if (!good.name.isEmpty()) {
      progress.note("Reference: the same command with " + good.name + ".");
    }
    if (!good.comparison.noise().isEmpty()) {
      progress.note(
          "Two runs of the reference differ, so lines like these are not compared: "
              + good.comparison.noise().stream().limit(3).collect(joining(" | ")));
    }
    Driver driver =
        good.name.isEmpty()
            ? Compiler.ask(good.command, compiler.runner(), draft.timeout()).driver()
            : compiler.driver();
    List<List<Step>> guards = new ArrayList<>();
    List<Guard> passed = new ArrayList<>();
    Optional<Guard> optimiser = Guard.ofOptimiser(good.command, driver);
    if (optimiser.isPresent()) {
      List<Step> steps = stepsOf(List.of(optimiser.get()), good);
      Observation observed = observe(steps);
      if (works(observed, good)) {
        passed.add(optimiser.get());
      } else if (observed.outcomes().size() > 1) {
        // The failure shows at that level too, so that build is made and not run.
        guards.add(steps.subList(0, 1));
      }
    }
    sift(Guard.ofBuild(good.command, driver), passed, good).ifPresent(guards::add);
    // These need no flags, so one build serves them all.
    List<Step> watched = new ArrayList<>();
    for (Guard guard : Guard.ofDevice(good.command)) {
      sift(List.of(guard), new ArrayList<>(), good).ifPresent(steps -> watched.add(steps.get(1)));
    }
    if (!watched.isEmpty()) {
      guards.add(Stream.concat(Stream.of(good.compile), watched.stream()).toList());
    }
    Step run = good.program.within(limits(good.run()));

    String widened = Mappings.widen(original.text());
    boolean widens = widened.equals(original.text()) || failsToo(Source.of(widened), failing, good);
    if (!widens) {
      progress.note(
          "Guard left out: the failure goes away when every mapping copies both ways, so check the program's own map clauses.");
    }
    return failing.withReference(
        Optional.of(new Reference(good.compile, run, guards, good.comparison, widens)));
  }

  private boolean failsToo(Source variant, Reproducer failing, Good good)
      throws IOException, InterruptedException {
    Observation observed = failing.observe(variant, compiler.runner());
    return failing.judge(observed).reproduces()
        && !(failing.expectation() instanceof Expectation.WrongOutput
            && good.comparison.isSame(good.run().printed(), observed.last().printed()));
  }

  /** Adds to {@code passed} by halving, and returns the steps that check all of those. */
  private Optional<List<Step>> sift(List<Guard> guards, List<Guard> passed, Good good)
      throws IOException, InterruptedException {
    List<Step> steps = stepsOf(Stream.concat(passed.stream(), guards.stream()).toList(), good);
    Observation observed = observe(steps);
    if (works(observed, good)) {
      passed.addAll(guards);
      return Optional.of(
          List.of(
              steps.get(0),
              steps
                  .get(1)
                  .within(
                      settings.programLimits(observed.last().time(), observed.last().memory()))));
    }
    if (guards.size() == 1) {
      progress.note(
          "Guard left out: the original does not pass "
              + guards.get(0).name()
              + (observed.succeeded()
                  ? ": it prints something else."
                  : RunMessages.known(observed.output())
                      .map(text -> ": " + text)
                      .orElse(Sighting.lastWords(observed))));
      return Optional.empty();
    }
    Optional<List<Step>> first = sift(guards.subList(0, guards.size() / 2), passed, good);
    return sift(guards.subList(guards.size() / 2, guards.size()), passed, good).or(() -> first);
  }

  private List<Step> stepsOf(List<Guard> guards, Good good) {
    Command command =
        good.command
            .without(Pattern.compile("-w"))
            .besideSource()
            .plus(guards.stream().flatMap(guard -> guard.flags().stream()).toList());
    List<String> run =
        Stream.concat(
                guards.stream().flatMap(guard -> guard.wrapper().stream()),
                good.program.arguments().stream())
            .toList();
    return List.of(
        good.compile.running(command.on(draft.fileName())),
        Step.program(run, Guard.ENVIRONMENT)
            .within(Step.Limits.of(good.run().time().multipliedBy(50).plusSeconds(2))));
  }

  private static boolean works(Observation observed, Good good) {
    return observed.succeeded()
        && good.comparison.isSame(good.run().printed(), observed.last().printed());
  }

  /** Under --hang the reference must end before the program counts as hanging. */
  private Step.Limits limits(Outcome first) {
    Step.Limits usual = settings.programLimits(first.time(), first.memory());
    return new Step.Limits(
        Comparators.min(usual.time(), settings.running().hang().orElse(usual.time())),
        usual.memory());
  }

  private Observation observe(List<Step> steps) throws IOException, InterruptedException {
    return compiler.runner().run(draft.request(original, steps));
  }
}
