package offcut.detect;

import static offcut.core.OffcutException.nothingToReduce;
import static offcut.exec.RuntimeVariables.OFFLOAD;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import offcut.check.FaultVerdict;
import offcut.check.FaultVerdict.Fault;
import offcut.check.Judge;
import offcut.check.NotTheCompilers;
import offcut.core.Bundle;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.kind.FailureKindTable;
import offcut.detect.kind.TestScript;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.exec.Step.Limits;
import offcut.oracle.Failure;
import offcut.oracle.FirstRun;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.RunCommand;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Diagnostics;
import offcut.toolchain.message.FaultClues;
import offcut.toolchain.message.RunMessages;
import offcut.toolchain.message.Signature;
import org.jspecify.annotations.Nullable;

/** Runs the user's command on the original, and makes the interestingness test for its failure. */
public final class FailureClassifier {

  private static final Source EMPTY_TARGET =
      Source.of("int main(void) {\n#pragma omp target\n;\n}\n");

  /** How clang's driver says that it cannot start one of its jobs. */
  private static final Pattern MISSING_TOOL =
      Pattern.compile("unable to execute command: (?:Executable .* doesn't exist|.*No such file)");

  private final Runner runner;
  private final Source original;
  private final TestOptions options;
  private final Progress progress;

  /** The test's steps, before the kind of failure is known. */
  private InterestingnessTest draft;

  private final Compiler compiler;
  private final AsRun asRun;
  private final Set<Fault> stopsAt;
  private final ProgramWatcher watcher;
  private @Nullable ProgramClassifier programs;
  private FaultVerdict verdict = FaultVerdict.unknown("the failure is not confirmed");
  private boolean hasLookedForInputs;
  private String whyNoFailure = "";
  private FaultClues clues = FaultClues.NONE;
  private String output = "";

  /** What {@link DeviceProbe} has found, once the original has compiled. */
  private Optional<Boolean> lacksDevice = Optional.empty();

  /** A verdict in {@code stopsAt} ends the run with {@link NotTheCompilers}. */
  public FailureClassifier(
      Compiler compiler,
      AsRun asRun,
      Source original,
      TestOptions options,
      Set<Fault> stopsAt,
      ProgramWatcher watcher,
      Progress progress) {
    this.stopsAt = stopsAt;
    this.watcher = watcher;
    this.asRun = asRun;
    this.original = original;
    this.options = options;
    this.progress = progress;
    runner = compiler.runner().buildingOnce();
    draft = draft(compiler.command(), options);
    this.compiler = compiler;
  }

  public FirstFailure classify() throws InterruptedException {
    if (options.running().worse().isPresent()) {
      return new GapFinder(compiler, original, options, progress)
          .find(options.running().worse().get());
    }
    FirstFailure first =
        FirstFailure.find(this::runOnce, !draft.runsProgram(), options)
            .orElseThrow(() -> nothingToReduce(whyNoFailure));
    return new FirstFailure(first.test(), first.isFlaky(), clues, verdict, output);
  }

  /** The steps of a test, before any run has shown how it fails. */
  public static InterestingnessTest draft(Command command, TestOptions options) {
    RunOptions running = options.running();
    Map<String, String> copies = new TreeMap<>(options.dependencies());
    Optional<Step> run = Optional.empty();
    if (running.run().isPresent()) {
      RunCommand line = RunCommand.of(running.run().get(), command, command);
      copies.putAll(line.copies());
      // A program that fell back to the host would hide a failure on the device.
      Map<String, String> variables =
          options.environment().containsKey(OFFLOAD) ? Map.of() : Map.of(OFFLOAD, "mandatory");
      Limits limits = Limits.of(options.firstTimeout());
      Step program = Step.program(line.arguments(), variables).within(limits);
      boolean isProgram = command.links() || running.reference().isPresent();
      run = Optional.of(isProgram ? program : Compiler.step(line.arguments()).asLaterTool());
    }
    if (running.referenceRun().isPresent()) {
      Command good = running.reference().orElse(command);
      copies.putAll(RunCommand.of(running.referenceRun().get(), good, command).copies());
    }

    Command relocated = command.withSourceFolders();
    Step compile = Compiler.step(relocated);
    UnaryOperator<Step> timed =
        step -> running.hang().map(Limits::of).map(step::within).orElse(step);
    return new InterestingnessTest(
        Optional.of(relocated),
        Bundle.of(command.sources()),
        copies,
        List.of(run.isPresent() ? compile : timed.apply(compile)),
        run.map(timed),
        TestScript.SUCCESS,
        Optional.empty(),
        options.firstTimeout());
  }

  private Optional<InterestingnessTest> runOnce() throws InterruptedException {
    // A compiler may itself be flaky, so a second attempt builds again.
    Observation observed = draft.observe(original, programs == null ? runner : compiler.runner());
    Optional<String> refusal = refusalOfHost(observed);
    if (refusal.isPresent()) {
      return onHost(refusal.get());
    }
    if (addsInputFiles(observed)) {
      return runOnce();
    }
    Optional<String> difference =
        new UsersFailure(asRun, draft, original, runner, options).differenceFrom(observed);
    if (difference.isPresent() && (!draft.runsProgram() || draft.failedBeforeRun(observed))) {
      throw nothingToReduce(difference.get());
    } else if (difference.isPresent()) {
      return noFailure(difference.get());
    }
    requireUsable(observed);
    probeDevice();
    clues = FaultClues.in(observed.output());
    output = observed.last().output();
    String command = draft.run().isPresent() ? "The command of --run" : "The command";
    Optional<Duration> hang = options.running().hang();
    if (hang.isPresent() && !observed.wasStopped()) {
      return noFailure(command + " ends within --hang, so there is no hang to reduce.");
    }
    Step.Role lastStep = draft.run().map(Step::role).orElse(Step.Role.TOOL);
    FirstRun run = new FirstRun(observed, lastStep, hang, options.match(), Optional.empty());
    Failure failure = FailureKindTable.classify(run).orElse(null);
    if (failure == null) {
      return noFailure(command + " succeeds, so there is no failure to reduce.");
    }
    if (!failure.isShownBy(observed)) {
      return noFailure(
          run.ranProgram()
              ? "The program's output does not match --match" + Diagnostics.quoteCause(observed)
              : "The command's output does not match --match; it fails with: "
                  + Diagnosis.describe(observed));
    }
    requireUnderstood(failure, observed, command);
    Duration timeout = options.timeoutAfter(observed.time());
    verdict = run.ranProgram() ? Judge.ofTool(observed) : judgeTool(observed);
    return run.ranProgram()
        ? ofProgram(run, failure)
        : Optional.of(draft.expecting(withoutRandomWords(failure), timeout));
  }

  /** A user who names an error with --match means to reduce it, whoever is at fault. */
  private FaultVerdict judgeTool(Observation observed) throws InterruptedException {
    Optional<FaultVerdict> mistake =
        options.match().isPresent() || observed.wasStopped()
            ? Optional.empty()
            : new OrdinaryError(compiler, draft, original).in(observed);
    if (mistake.isPresent() && stopsAt.contains(Fault.PROGRAM)) {
      throw new NotTheCompilers(
          mistake.get(),
          draft.expecting(
              new Failure(draft.failure().kind(), Diagnosis.of(observed)), draft.timeout()),
          observed.output());
    }
    return mistake.orElseGet(() -> Judge.ofTool(observed));
  }

  /** Looks once for files that the program opens by itself, and says whether it has found any. */
  private boolean addsInputFiles(Observation observed) throws InterruptedException {
    if (hasLookedForInputs || !draft.runsProgram() || draft.failedBeforeRun(observed)) {
      return false;
    }
    hasLookedForInputs = true;
    Map<String, String> inputs = new InputFiles(draft, original, runner).neededAfter(observed);
    if (!inputs.isEmpty()) {
      progress.note(
          "The program reads "
              + String.join(" and ", inputs.keySet())
              + ", so each test gets a copy.");
      draft = draft.alsoCopying(inputs);
    }
    return !inputs.isEmpty();
  }

  /**
   * Why there is no device, if the run has failed because offcut, and not the user, insists on one.
   */
  private Optional<String> refusalOfHost(Observation observed) throws InterruptedException {
    if (draft.run().filter(step -> step.environment().containsKey(OFFLOAD)).isEmpty()
        || observed.succeeded()
        || options.match().isPresent()) {
      return Optional.empty();
    }
    String said = observed.last().output();
    return RunMessages.refusesHost(said) ? RunMessages.cannotRunHere(said) : ifNoRegionRuns(said);
  }

  /** Goes on as the user's own run does, which falls back to the host. */
  private Optional<InterestingnessTest> onHost(String obstacle) throws InterruptedException {
    Step run = draft.run().orElseThrow();
    Step falling = Step.program(run.arguments(), Map.of()).within(run.limits().orElseThrow());
    draft = draft.withSteps(draft.steps(), Optional.of(falling));
    Optional<InterestingnessTest> test = runOnce();
    if (test.isEmpty() && Targets.asksForOffload(compiler.command())) {
      throw nothingToReduce(
          "The program gets no device on this machine ("
              + obstacle.strip()
              + "), and shows no failure on the host; if the lack of a device is the failure, name it with --match.");
    }
    return test;
  }

  /** Runs the original again if its message may hold a name that is made up anew in each run. */
  private Failure withoutRandomWords(Failure failure) throws InterruptedException {
    Diagnosis first = failure.diagnosis();
    return first.mayVary(original)
        ? new Failure(
            failure.kind(), first.sharedWith(Diagnosis.of(draft.observe(original, runner))))
        : failure;
  }

  /** Where offcut knows none of a tool's messages, the user gets to read them. */
  private void requireUnderstood(Failure failure, Observation observed, String command) {
    if (!(failure.signature() instanceof Signature.ExitStatus)) {
      return;
    }
    String output = Diagnostics.quoteOutput(observed);
    if (MISSING_TOOL.matcher(observed.last().output()).find()) {
      throw nothingToReduce(command + " needs a tool that is not installed. " + output);
    }
    if (!failure.diagnosis().isSpecific()) {
      String ending = command + " ends with " + failure.signature().text();
      throw nothingToReduce(
          ending + " and no message that offcut knows; name its text with --match. " + output);
    }
    if (!observed.last().output().isBlank()) {
      progress.note("With no message that offcut knows, it goes by the signal alone. " + output);
    }
  }

  private void probeDevice() throws InterruptedException {
    if (lacksDevice.isEmpty()) {
      lacksDevice = Optional.of(DeviceProbe.findsNoDevice(draft, original, runner));
      if (lacksDevice.get()) {
        progress.note(
            "Warning: the program gets no GPU here and runs on the host, so this says nothing about its device code.");
      }
    }
  }

  /** Rejects a run whose failure is not the one that the user means. */
  private void requireUsable(Observation observed) throws InterruptedException {
    Outcome last = observed.last();
    if (observed.wasStopped() && options.running().hang().isEmpty()) {
      throw nothingToReduce(
          "The command did not end within --timeout; if that is the failure, give --hang.");
    }
    String cause = Diagnostics.quoteCause(observed);
    boolean isDenied = !observed.denied().isEmpty() && !last.succeeded();
    if (isDenied && last.output().contains("Permission denied")) {
      throw ProgramClassifier.deniedIn(observed);
    }
    if (draft.failedBeforeRun(observed)) {
      String problem = "The compile fails, so --run never starts";
      throw nothingToReduce(problem + "; leave out --run to reduce that failure" + cause);
    }
    boolean isMissing =
        last.didNotStart() || (last.status() == 127 && last.said().contains(": not found"));
    OffcutException.require(
        draft.run().isEmpty() || !isMissing,
        "The command of --run cannot start in a fresh folder" + cause);
    if (draft.runsProgram() && !last.succeeded() && options.match().isEmpty()) {
      requireDevice(last);
    }
  }

  /** Some runtimes print the same message for a missing device as for a fault in a kernel. */
  private Optional<String> ifNoRegionRuns(String said) throws InterruptedException {
    return RunMessages.isFailedOffload(said)
            && RunMessages.isFailedOffload(draft.observe(EMPTY_TARGET, runner).last().output())
        ? Optional.of("even an empty target region cannot be offloaded, so OpenMP finds no device")
        : Optional.empty();
  }

  private void requireDevice(Outcome run) throws InterruptedException {
    Optional<String> told = RunMessages.cannotRunHere(run.output());
    Optional<String> obstacle = told.isPresent() ? told : ifNoRegionRuns(run.output());
    if (obstacle.isPresent()) {
      throw ProgramClassifier.cannotRun(obstacle.get());
    }
  }

  /** Adds a reference build and a verdict, unless the program turns out to have no failure. */
  private Optional<InterestingnessTest> ofProgram(FirstRun run, Failure failure)
      throws InterruptedException {
    if (programs == null) {
      programs =
          new ProgramClassifier(
              compiler.on(runner),
              draft,
              original,
              options,
              progress,
              lacksDevice.orElse(false),
              stopsAt,
              watcher);
    }
    ProgramClassifier.Result result = programs.classify(run, failure);
    verdict = result.verdict();
    return result.test().or(() -> noFailure(result.whyNoFailure()));
  }

  private Optional<InterestingnessTest> noFailure(String reason) {
    whyNoFailure = reason;
    return Optional.empty();
  }
}
