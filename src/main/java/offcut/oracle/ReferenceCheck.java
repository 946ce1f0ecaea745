package offcut.oracle;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.family.Guard;
import offcut.toolchain.message.Diagnostics;

/** Runs a candidate under the reference build and its guards. */
record ReferenceCheck(InterestingnessTest test, ReferenceBuild reference, Runner runner) {
  /** What the reference says of a candidate. */
  sealed interface Result {}

  /** The candidate is a sound program that prints this. */
  record Works(String output) implements Result {}

  record Fails(Verdict verdict) implements Result {}

  /** The reference's own build. Output that changes between two runs proves nothing. */
  List<Step> ownSteps(boolean twice) {
    Step run = reference.run();
    return twice ? List.of(reference.compile(), run, run) : List.of(reference.compile(), run);
  }

  /** Stops at the first build that fails, or that prints something else than was {@code known}. */
  Result inTurn(Source candidate, List<List<Step>> builds, Optional<String> known)
      throws InterruptedException {
    Optional<String> output = known;
    for (List<Step> steps : builds) {
      Result result = judge(steps, runner.run(test.request(candidate, steps)), output);
      if (!(result instanceof Works works)) {
        return result;
      }
      output = Optional.of(works.output);
    }
    return new Works(output.orElseThrow());
  }

  /** The same with all builds at once, since builds for a device and runs on it are slow. */
  Result atOnce(Source candidate, List<List<Step>> builds) throws InterruptedException {
    List<Observation> all =
        new ParallelExecutor(builds.size())
            .map(builds, steps -> runner.run(test.request(candidate, steps)));
    Result result = judge(builds.get(0), all.get(0), Optional.empty());
    for (int i = 1; i < builds.size() && result instanceof Works works; i++) {
      result = judge(builds.get(i), all.get(i), Optional.of(works.output));
    }
    return result;
  }

  private Result judge(List<Step> steps, Observation observed, Optional<String> known) {
    boolean isOfFailingBuild =
        steps
            .get(steps.size() - 1)
            .environment()
            .entrySet()
            .containsAll(Guard.OF_FAILING_BUILD.entrySet());
    if (isOfFailingBuild && observed.outcomes().size() > 1 && observed.status() != Guard.FINDING) {
      return new Works(known.orElseThrow());
    }
    Failure failure = test.failure();
    if (!observed.succeeded()
        || (!failure.kind().comparesOutput() && failure.isShownBy(observed))) {
      String errors =
          observed.outcomes().size() == 1 ? Diagnostics.essentials(observed.output()) : "";
      return new Fails(
          observed
              .machineFault()
              .<Verdict>map(Verdict.Inconclusive::new)
              .orElse(new Verdict.Rejected(errors, true)));
    }
    List<String> outputs =
        Stream.concat(known.stream(), observed.outcomes().stream().skip(1).map(Outcome::printed))
            .toList();
    return outputs.stream()
            .allMatch(output -> reference.comparison().isSame(outputs.get(0), output))
        ? new Works(outputs.get(0))
        : new Fails(new Verdict.Rejected("", true));
  }
}
