package offcut.oracle;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Diagnostics;

/**
 * Decides whether a candidate fails as the original did. It is plain data, so it can be saved,
 * varied and written as a script; {@link TestOracle} runs it.
 *
 * @param command the failing compile; there is none where a test script decides
 * @param copies the files that the steps need beside the source, as in a {@link Request}
 * @param steps the compile, or the user's script
 * @param run what must fail after those have succeeded: the program, or a later tool
 */
public record InterestingnessTest(
    Optional<Command> command,
    Bundle files,
    Map<String, String> copies,
    List<Step> steps,
    Optional<Step> run,
    Failure failure,
    Optional<ReferenceBuild> reference,
    Duration timeout) {

  public String fileName() {
    return files.firstName();
  }

  /** The failing compile and the reference's, as far as it has them. */
  public List<Command> commands() {
    return Stream.concat(command.stream(), reference.map(ReferenceBuild::command).stream())
        .toList();
  }

  public String signature() {
    return failure.signature().text();
  }

  public boolean runsProgram() {
    return run.filter(Step::isProgram).isPresent();
  }

  /** Whether it runs only a toolchain, and neither a script nor a program. */
  public boolean isOfTools() {
    return command.isPresent() && !runsProgram();
  }

  /** Whether its program is known to run on a device. */
  public boolean usesDevice() {
    return runsProgram()
        && (command.filter(Targets::hasKernels).isPresent()
            || run.filter(Step::isOnDevice).isPresent()
            || reference.filter(good -> good.run().isKeptOnHost()).isPresent());
  }

  /**
   * A runner that gives its programs turns on a GPU, and that runs the same code only once if the
   * failure is steady. On the host a run costs less than the look at its code, unless it hangs.
   */
  public Runner sparingRuns(Runner runner, boolean isSteady) {
    Request.Programs programs =
        new Request.Programs(usesDevice(), isSteady && (usesDevice() || failure.isHang()));
    return request ->
        runner.run(
            request.with(programs).withSteps(step -> failure.isHang() ? step : step.yielding()));
  }

  public List<Step> allSteps() {
    return comparison(fileName())
        .map(line -> List.of(steps.get(0).running(line)))
        .orElseGet(() -> Stream.concat(steps.stream(), run.stream()).toList());
  }

  /** The line that compares its two builds, if its failure is a gap between them. */
  public Optional<List<String>> comparison(String firstName) {
    return failure.kind().comparison(this, firstName);
  }

  public boolean comparesBuilds() {
    return reference.isPresent() && !runsProgram();
  }

  /** The compile of a result that has this name, or the script. */
  public List<String> arguments(String resultName) {
    return command.map(compile -> compile.on(resultName)).orElse(steps.get(0).arguments());
  }

  public InterestingnessTest compiling(Command other) {
    List<Step> compile = List.of(steps.get(0).runningAll(other.lines(other.fileName())));
    return new InterestingnessTest(
        Optional.of(other), files, copies, compile, run, failure, reference, timeout);
  }

  public InterestingnessTest withSteps(List<Step> steps, Optional<Step> run) {
    return new InterestingnessTest(command, files, copies, steps, run, failure, reference, timeout);
  }

  /**
   * The same, but its compile ends once it has printed a crash's message. A backtrace can take ten
   * times as long as the compile.
   */
  public InterestingnessTest endingOnceDecided() {
    if (!failure.kind().isDecidedByCrashMessage()) {
      return this;
    }
    Optional<String> line = Optional.of(FamilyTable.decisiveLine(failure.signature()));
    return withSteps(steps.stream().map(step -> step.decidedBy(line)).toList(), run);
  }

  public InterestingnessTest withReference(Optional<ReferenceBuild> other) {
    return new InterestingnessTest(command, files, copies, steps, run, failure, other, timeout);
  }

  public InterestingnessTest alsoCopying(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(copies);
    all.putAll(more);
    return copying(all);
  }

  public InterestingnessTest copying(Map<String, String> others) {
    return new InterestingnessTest(
        command, files, new TreeMap<>(others), steps, run, failure, reference, timeout);
  }

  public InterestingnessTest expecting(Failure other, Duration limit) {
    return new InterestingnessTest(command, files, copies, steps, run, other, reference, limit);
  }

  /** The test for a source that holds the headers of {@code -include} itself. */
  public InterestingnessTest withoutForcedIncludes() {
    return compiling(command.orElseThrow().without(Role.FORCED_INCLUDE))
        .withReference(reference.map(ReferenceBuild::withoutForcedIncludes));
  }

  public Request request(Source candidate, List<Step> toRun) {
    Map<String, String> all = new LinkedHashMap<>(files.files(candidate.text()));
    all.putAll(failure.kind().helpers());
    return new Request(all, copies, toRun, timeout, Optional.empty());
  }

  /** Runs the failing steps, and not the reference. */
  public Observation observe(Source candidate, Runner runner) throws InterruptedException {
    return runner.run(request(candidate, allSteps()));
  }

  /** Whether the compile failed where it should have led on to the run. */
  public boolean failedBeforeRun(Observation observed) {
    return run.isPresent() && observed.outcomes().size() <= steps.size();
  }

  /**
   * Whether the compiler's jobs got as far as another tool, which is not installed. The original
   * fails before that one, so it says that the candidate compiles, and nothing about the machine.
   */
  private boolean lacksLaterTool(Observation observed) {
    int last = observed.outcomes().size() - 1;
    return observed.last().didNotStart()
        && last < steps.size()
        && !steps.get(last).arguments().get(0).equals(steps.get(0).arguments().get(0));
  }

  /** The verdict on the failing steps alone. */
  public Verdict judge(Observation observed) {
    Optional<String> fault = failure.kind().whyInconclusive(observed, failure.diagnosis());
    if (fault.isEmpty() && !observed.succeeded() && !lacksLaterTool(observed)) {
      fault = observed.machineFault();
    }
    if (fault.isPresent()) {
      return new Verdict.Inconclusive(fault.get());
    }
    if (!failedBeforeRun(observed) && failure.isShownBy(observed)) {
      return new Verdict.Reproduces();
    }
    boolean ranProgram = runsProgram() && !failedBeforeRun(observed);
    String errors = ranProgram ? "" : Diagnostics.essentials(observed.output());
    boolean crashes = errors.isEmpty() && !ranProgram && FamilyTable.showsCrash(observed.output());
    return crashes
        ? new Verdict.Rejected(Diagnosis.describe(observed), false)
        : new Verdict.Rejected(errors);
  }

  /** The names of a result's files that are empty, and that the command names all the same. */
  public List<String> emptyFiles(Source source, String result) {
    List<String> names = files.resultNames(result);
    List<String> texts = files.split(source.text());
    return IntStream.range(0, names.size())
        .filter(i -> texts.get(i).isEmpty())
        .mapToObj(names::get)
        .filter(name -> namesFile(name, result))
        .toList();
  }

  /** Whether the command names a file of the result that is called this. */
  public boolean namesFile(String name, String result) {
    return command.stream()
        .flatMap(it -> it.lines(result).stream())
        .anyMatch(words -> words.contains(name));
  }
}
