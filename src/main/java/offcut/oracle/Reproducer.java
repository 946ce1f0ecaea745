package offcut.oracle;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.Diagnostics;

/**
 * All of a failure but the source's text.
 *
 * @param copies what the steps need beside the source, as in a {@link Request}
 * @param steps the compile, or the user's test
 * @param run what must fail after those have succeeded: the program, or a later tool
 */
public record Reproducer(
    Bundle files,
    Map<String, String> copies,
    List<Step> steps,
    Optional<Step> run,
    Expectation expectation,
    Optional<Reference> reference,
    Duration timeout) {
  private static final int CANNOT_EXECUTE = 126;
  private static final int NOT_FOUND = 127;

  public String fileName() {
    return files.firstName();
  }

  /** Compiles with these jobs, under the same environment and limits. */
  public Reproducer compiling(List<List<String>> jobs) {
    return withSteps(jobs.stream().map(steps.get(0)::running).toList());
  }

  public Reproducer withSteps(List<Step> others) {
    return new Reproducer(files, copies, others, run, expectation, reference, timeout);
  }

  public Reproducer running(Step other) {
    return new Reproducer(
        files, copies, steps, Optional.of(other), expectation, reference, timeout);
  }

  public Reproducer withReference(Optional<Reference> other) {
    return new Reproducer(files, copies, steps, run, expectation, other, timeout);
  }

  public Reproducer expecting(Expectation other, Duration limit) {
    return new Reproducer(files, copies, steps, run, other, reference, limit);
  }

  /** Takes the copies from a folder that holds them under their names. */
  public Reproducer copyingFrom(Path folder) {
    return new Reproducer(
        files,
        Maps.toMap(copies.keySet(), name -> folder.resolve(name).toString()),
        steps,
        run,
        expectation,
        reference,
        timeout);
  }

  public boolean runsProgram() {
    return run.filter(Step::isProgram).isPresent();
  }

  public List<Step> allSteps() {
    return Stream.concat(steps.stream(), run.stream()).toList();
  }

  public Request request(Source candidate, List<Step> toRun) {
    return new Request(files.files(candidate.text()), copies, toRun, timeout, Optional.empty());
  }

  /** The candidate that a request of this test holds. */
  public Source sourceOf(Request request) {
    return Source.of(files.textOf(request.files()));
  }

  public Observation observe(Source candidate, Runner runner)
      throws IOException, InterruptedException {
    return runner.run(request(candidate, allSteps()));
  }

  /** Whether the compile failed where it should have led on to the run. */
  public boolean stoppedShort(Observation observation) {
    return run.isPresent() && observation.outcomes().size() <= steps.size();
  }

  public Oracle on(Runner runner) {
    Optional<Checks> checks = reference.map(good -> new Checks(this, good, runner));
    return candidate -> {
      try {
        return checks.isPresent()
            ? checks.get().test(candidate)
            : judge(observe(candidate, runner));
      } catch (IOException failure) {
        return new Verdict.Inconclusive(String.valueOf(failure.getMessage()));
      }
    };
  }

  /** The verdict on the failing steps alone. */
  public Verdict judge(Observation observation) {
    if (expectation.equals(new Expectation.Succeeds(false))) {
      Optional<String> missing = Expectation.Succeeds.missingCommand(observation);
      if (missing.isPresent()) {
        return new Verdict.Inconclusive(Text.decode(missing.get()));
      }
    }
    boolean counts =
        !stoppedShort(observation)
            && (!observation.wasStopped() || expectation instanceof Expectation.Hangs);
    if (counts
        && expectation.isMetBy(observation)
        && (observation.succeeded() || trouble(observation).isEmpty())) {
      return new Verdict.Reproduces();
    }
    return trouble(observation)
        .orElseGet(
            () ->
                runsProgram() && !stoppedShort(observation)
                    ? new Verdict.Rejected()
                    : new Verdict.Rejected(Diagnostics.essentials(observation.output())));
  }

  /** The verdict where the machine, and not the candidate, made a step fail. */
  public static Optional<Verdict> trouble(Observation observation) {
    String output = observation.last().output();
    boolean didNotStart =
        (observation.status() == CANNOT_EXECUTE || observation.status() == NOT_FOUND)
            && output.startsWith("setsid: ");
    return didNotStart || output.contains(": No space left on device")
        ? Optional.of(new Verdict.Inconclusive(Streams.findLast(output.lines()).orElseThrow()))
        : Optional.empty();
  }
}
