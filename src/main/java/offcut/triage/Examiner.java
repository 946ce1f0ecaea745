package offcut.triage;

import com.google.common.collect.Comparators;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Refusal;
import offcut.core.Verdict;
import offcut.exec.Crew;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Expectation;
import offcut.oracle.Reproducer;
import offcut.pipeline.Progress;
import offcut.pipeline.Settings;
import offcut.store.SourceFiles;
import offcut.toolchain.Command;
import offcut.toolchain.Diagnostics;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;
import offcut.toolchain.RunMessages;

/**
 * Runs a compile or a program once, and says what kind of failure it has.
 *
 * @param store the folder for what is built once and used again
 */
public record Examiner(Runner runner, Crew crew, Settings settings, Progress progress, Path store) {
  private static final Duration LONGEST_COMPILE = Duration.ofMinutes(20);
  private static final Duration LONGEST_RUN = Duration.ofMinutes(1);
  private static final Pattern ERROR_OF_NVCC = Pattern.compile("\\(\\d+\\): (catastrophic )?error");

  Duration compileLimit() {
    return settings
        .running()
        .hang()
        .filter(limit -> settings.running().run().isEmpty())
        .or(settings::timeout)
        .orElse(LONGEST_COMPILE);
  }

  /** The limit is the test's own, if it has one. */
  Step program(List<String> arguments, Optional<Duration> limit) {
    return Step.program(arguments, Map.of())
        .within(
            Step.Limits.of(
                settings
                    .running()
                    .hang()
                    .or(settings::timeout)
                    .or(() -> limit)
                    .orElse(LONGEST_RUN)));
  }

  /** Runs steps in a fresh folder. */
  Observation run(Map<String, String> files, Map<String, String> copies, List<Step> steps)
      throws IOException, InterruptedException {
    Map<String, String> all = new TreeMap<>(settings.inputs().dependencies());
    all.putAll(copies);
    Duration longest =
        steps.stream()
            .flatMap(step -> step.limits().stream())
            .map(Step.Limits::time)
            .reduce(compileLimit(), Comparators::max);
    Observation observed =
        runner.run(new Request(files, all, steps, longest.multipliedBy(10), Optional.empty()));
    progress.tested();
    Optional<Verdict> trouble =
        Reproducer.trouble(observed)
            .filter(verdict -> !observed.last().output().startsWith("setsid: "));
    if (trouble.isPresent()) {
      throw Refusal.fault("Tests cannot run: " + ((Verdict.Inconclusive) trouble.get()).reason());
    }
    return observed;
  }

  /** Compiles copies of the sources, and runs any further steps beside them. */
  Observation compile(Command command, Map<String, String> copies, List<Step> after)
      throws IOException, InterruptedException {
    Map<String, String> files = new HashMap<>();
    for (int i = 0; i < command.sources().size(); i++) {
      files.put(command.sources().get(i), SourceFiles.read(command.origin().sources().get(i)));
    }
    Step compile =
        Step.of(command.besideSource().arguments(), Driver.ENVIRONMENT)
            .within(Step.Limits.of(compileLimit()));
    return run(files, copies, Stream.concat(Stream.of(compile), after.stream()).toList());
  }

  Casualty ofCompile(String name, Command command, Observation observed)
      throws IOException, InterruptedException {
    if (observed.wasStopped()) {
      return new Casualty(
          name,
          Ailment.TIMEOUT,
          "the compiler does not end",
          false,
          observed.time(),
          List.of(compiling(command, Optional.of(compileLimit()))));
    }
    Casualty casualty =
        ofTool(name, Ailment.COMPILER_CRASH, observed)
            .by(List.of(compiling(command, Optional.empty())));
    if (Failure.showsCrash(observed.output())) {
      return casualty;
    }
    boolean isOrdinary =
        command.isNvcc()
            ? ERROR_OF_NVCC.matcher(observed.output()).find()
            : !compile(
                    command
                        .dropping(flag -> flag.is(Command.ACTION) || flag.is(Command.OUTPUT))
                        .plus(List.of("-fsyntax-only", "-Wno-unused-command-line-argument")),
                    Map.of(),
                    List.of())
                .succeeded();
    if (isOrdinary) {
      return ofTool(name, Ailment.COMPILE_ERROR, observed);
    }
    boolean compiles =
        command.links()
            && compile(command.without(Command.OUTPUT).plus(List.of("-c")), Map.of(), List.of())
                .succeeded();
    return compiles ? ofTool(name, Ailment.LINK_ERROR, observed).by(casualty.ways()) : casualty;
  }

  static Casualty ofTool(String name, Ailment kind, Observation observed) {
    Failure failure = Failure.of(observed.output(), observed.status());
    String signature =
        failure.isTelling()
            ? failure.signature()
            : Diagnostics.lines(observed.output()).stream().findFirst().orElse(failure.signature());
    return new Casualty(name, kind, signature, true, observed.time(), List.of());
  }

  /** A program's own assertions and checks are worded anew in each test, so they tell nothing. */
  static Casualty ofProgram(String name, Outcome run, Duration cost) {
    if (run.ending() != Outcome.Ending.ITSELF) {
      return new Casualty(
          name, Ailment.TIMEOUT, "the program does not end", false, cost, List.of());
    }
    Optional<String> death = Expectation.Dies.of(run).map(Expectation::signature);
    if (death.isEmpty() || death.get().contains("Assertion `")) {
      return new Casualty(
          name,
          Ailment.WRONG_VALUE,
          death.orElse(
              run.succeeded() ? "the program's output is wrong" : "the program's check fails"),
          false,
          cost,
          List.of());
    }
    return new Casualty(
        name,
        Ailment.RUN_TIME_ERROR,
        death.get(),
        RunMessages.known(run.output()).isPresent(),
        cost,
        List.of());
  }

  /** Each accepted candidate of a hang costs its limit, so that is set by the good run's time. */
  static Optional<Duration> hangLimit(Outcome run, Optional<Outcome> good) {
    return Optional.of(run)
        .filter(ended -> ended.ending() != Outcome.Ending.ITSELF)
        .map(
            stopped ->
                good.map(
                        works ->
                            Comparators.min(
                                stopped.time(), works.time().multipliedBy(20).plusSeconds(1)))
                    .orElse(stopped.time()));
  }

  Casualty.Way compiling(Command command, Optional<Duration> hang) {
    return new Casualty.Way(
        command,
        settings.running().of(Optional.empty(), Optional.empty(), Optional.empty(), hang),
        Map.of());
  }
}
