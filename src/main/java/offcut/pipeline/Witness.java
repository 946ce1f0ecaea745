package offcut.pipeline;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import offcut.core.Bundle;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Step;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.oracle.Reproducer;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;
import offcut.toolchain.RunMessages;

/** Runs the user's command for the first time, and says what its failure is. */
final class Witness {
  private static final Map<String, String> NO_FALLBACK = Map.of("OMP_TARGET_OFFLOAD", "mandatory");
  private static final Source EMPTY_TARGET =
      Source.of("int main(void) {\n#pragma omp target\n;\n}\n");

  private final Compiler compiler;
  private final Source original;
  private final Settings settings;
  private final Progress progress;
  private final Reproducer draft;
  private final References references;
  private String whyNot = "";

  Witness(Compiler compiler, Source original, Settings settings, Progress progress) {
    this.compiler = compiler;
    this.original = original;
    this.settings = settings;
    this.progress = progress;
    draft = draft(compiler, settings);
    references = new References(compiler, draft, original, settings, progress);
  }

  Sighting see() throws IOException, InterruptedException {
    return Sighting.find(
        this::look,
        draft.runsProgram() ? Sighting.FOR_A_PROGRAM : Sighting.FOR_A_COMPILE,
        settings,
        () -> whyNot);
  }

  /** The steps, with an expectation that is yet to be found. */
  private static Reproducer draft(Compiler compiler, Settings settings) {
    Command command = compiler.command();
    RunSettings running = settings.running();
    UnaryOperator<Step> timed =
        step -> running.hang().map(Step.Limits::of).map(step::within).orElse(step);
    Optional<RunLine> line = running.run().map(typed -> RunLine.of(typed, command, command));
    boolean isProgram = command.links() || running.reference().isPresent();
    Map<String, String> unlessSet =
        Maps.filterKeys(NO_FALLBACK, name -> !settings.environment().containsKey(name));
    Optional<Step> run =
        line.map(RunLine::arguments)
            .map(
                arguments ->
                    isProgram
                        ? Step.program(arguments, Map.copyOf(unlessSet))
                            .within(Step.Limits.of(settings.firstTimeout()))
                        : Step.laterTool(arguments, Driver.ENVIRONMENT));
    Step compile = Step.of(command.besideSource().arguments(), Driver.ENVIRONMENT);
    Map<String, String> copies = new TreeMap<>(settings.inputs().dependencies());
    line.ifPresent(typed -> copies.putAll(typed.copies()));
    running
        .referenceRun()
        .ifPresent(
            typed ->
                copies.putAll(
                    RunLine.of(typed, running.reference().orElse(command), command).copies()));
    return new Reproducer(
        Bundle.of(command.sources()),
        copies,
        List.of(run.isPresent() ? compile : timed.apply(compile)),
        run.map(timed),
        new Expectation.Succeeds(true),
        Optional.empty(),
        settings.firstTimeout());
  }

  private Optional<Sighting> look() throws IOException, InterruptedException {
    Observation observed = draft.observe(original, compiler.runner());
    String subject = draft.run().isPresent() ? "The command of --run" : "The command";
    if (observed.wasStopped() && settings.running().hang().isEmpty()) {
      throw Refusal.nothingToReduce(
          "The command did not end within --timeout; if that is the failure, give --hang.");
    }
    if (draft.stoppedShort(observed)) {
      throw Refusal.nothingToReduce(
          "The compile fails, so --run never starts; leave out --run to reduce that failure"
              + Sighting.lastWords(observed));
    }
    if (draft.run().isPresent()
        && observed.status() == 127
        && observed.last().said().matches("(?s).*(setsid: |: not found).*")) {
      throw Refusal.badInput(
          "The command of --run cannot start in a fresh folder" + Sighting.lastWords(observed));
    }
    Optional<Duration> hang = settings.running().hang();
    if (hang.isPresent() && !observed.wasStopped()) {
      return miss(subject + " ends within --hang, so there is no hang to reduce.");
    }
    Failure failure = Failure.of(observed.output(), observed.status());
    Optional<Expectation> hanging =
        hang.map(
            limit ->
                new Expectation.Hangs(
                    (draft.runsProgram()
                            ? "the program"
                            : draft.run().isPresent() ? "the second step" : "the compiler")
                        + " runs longer than "
                        + limit.toMillis() / 1000.0
                        + " s",
                    failure));
    if (draft.runsProgram()) {
      return ofProgram(observed, hanging);
    }
    if (observed.succeeded()) {
      return miss(subject + " succeeds, so there is no failure to reduce.");
    }
    Expectation expectation =
        hanging
            .or(() -> settings.match().map(text -> new Expectation.Matches(text, failure)))
            .orElse(new Expectation.SameFailure(failure));
    if (!expectation.isMetBy(observed)) {
      return miss(
          "The command's output does not match --match; it fails with: " + failure.signature());
    }
    if (expectation instanceof Expectation.SameFailure && !failure.isTelling()) {
      throw Refusal.nothingToReduce(
          subject
              + " ends with "
              + failure.signature()
              + " and no message that offcut knows; name its text with --match.");
    }
    return seen(
        draft.expecting(expectation, settings.timeoutAfter(observed.time())),
        Optional.empty(),
        observed);
  }

  private Optional<Sighting> ofProgram(Observation observed, Optional<Expectation> hanging)
      throws IOException, InterruptedException {
    Outcome run = observed.last();
    if (!run.succeeded() && settings.match().isEmpty()) {
      requireDevice(run);
    }
    Optional<Expectation> stated = hanging.or(() -> settings.match().map(Expectation.Prints::new));
    if (stated.isPresent() && !stated.get().isMetBy(observed)) {
      return miss("The program's output does not match --match" + Sighting.lastWords(observed));
    }
    boolean onlyOutputTells = stated.isEmpty() && run.succeeded();
    Optional<References.Good> good =
        references.first(
            build ->
                onlyOutputTells
                    ? !build.comparison().isSame(build.run().printed(), run.printed())
                    : settings.match().isEmpty()
                        || !stated.orElseThrow().isMetBy(build.observed()));
    if (good.isEmpty()
        && (onlyOutputTells || hanging.isPresent() || settings.running().reference().isPresent())) {
      return miss(
          onlyOutputTells
              ? "The program succeeds, and no reference build prints anything else, so there is no failure to reduce."
              : hanging.isPresent()
                  ? "A program's hang needs a build that ends, and offcut found none; give one with --reference."
                  : "The reference's output matches --match too.");
    }
    Expectation expectation =
        stated
            .or(() -> Expectation.Dies.of(run))
            .orElseGet(
                () ->
                    onlyOutputTells
                        ? new Expectation.WrongOutput()
                        : new Expectation.FailsItsCheck(
                            RunMessages.selfCheck(
                                run.output(), good.map(build -> build.run().output()).orElse(""))));
    Duration slowest =
        Comparators.max(run.time(), good.map(build -> build.run().time()).orElse(Duration.ZERO));
    Step step = draft.run().orElseThrow();
    long memory = Math.max(run.memory(), good.map(build -> build.run().memory()).orElse(0L));
    Step.Limits limits = settings.programLimits(slowest, memory);
    Reproducer failing =
        draft
            .running(
                step.within(
                    new Step.Limits(
                        settings.running().hang().orElse(limits.time()), limits.memory())))
            .expecting(
                expectation,
                settings.timeoutAfter(
                    observed
                        .time()
                        .plus(good.map(build -> build.observed().time()).orElse(Duration.ZERO))));
    if (good.isEmpty()) {
      progress.note(
          "Warning: the program works under no other -O level, nor with offload off. With no reference the result is unguarded, and may fail through a bug of its own; give --reference if a good compiler exists.");
      return seen(failing, Optional.empty(), observed);
    }
    return seen(references.guard(failing, good.get()), Optional.of(good.get().command()), observed);
  }

  /** Some runtimes say no more of a missing device than of a fault in a kernel. */
  private void requireDevice(Outcome run) throws IOException, InterruptedException {
    Optional<String> obstacle = RunMessages.cannotRunHere(run.output());
    if (obstacle.isEmpty() && RunMessages.isFailedOffload(run.output())) {
      Observation empty = draft.observe(EMPTY_TARGET, compiler.runner());
      if (RunMessages.isFailedOffload(empty.last().output())) {
        obstacle = Optional.of("even an empty target region fails, so OpenMP finds no device");
      }
    }
    if (obstacle.isPresent()) {
      throw Refusal.nothingToReduce(
          "The program cannot run on this machine ("
              + obstacle.get().strip()
              + "); if that is the failure, name it with --match.");
    }
  }

  private Optional<Sighting> seen(
      Reproducer reproducer, Optional<Command> reference, Observation observed) {
    return Optional.of(
        new Sighting(
            new Finding(Optional.of(compiler.command().besideSource()), reference, reproducer),
            observed.time(),
            0));
  }

  private Optional<Sighting> miss(String reason) {
    whyNot = reason;
    return Optional.empty();
  }
}
