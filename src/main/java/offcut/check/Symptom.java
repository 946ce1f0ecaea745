package offcut.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.OutputComparison;
import offcut.toolchain.message.RunMessages;
import offcut.toolchain.message.Signature;

/**
 * The first thing that is wrong in a failing run, by which other runs are judged. For a wrong value
 * that is one word of the output, so a defect that changes only another word is not blamed.
 *
 * @param right what a good run prints, if one is known
 */
record Symptom(Failure failure, Observation failing, Optional<Printout> right) {
  /** A flaky failure may stay away once by chance. */
  private static final int CURED_RUNS = 3;

  /** The place of the first wrong word, if the failure is a wrong output. */
  OptionalInt word() {
    return failure.kind().comparesOutput() && right.isPresent()
        ? printout(failing).differences(right.get()).findFirst()
        : OptionalInt.empty();
  }

  Printout printout(Observation run) {
    return Printout.of(
        run.last().printed(),
        right.map(Printout::comparison).orElse(new OutputComparison(0, Set.of())));
  }

  /** Whether the program has died or hung, and not merely computed something wrong. */
  boolean isCrash() {
    return failure.isHang() || isCrash(failing);
  }

  private static boolean isCrash(Observation run) {
    return RunMessages.abortOf(run.last()).filter(Signature.Abort.class::isInstance).isPresent();
  }

  /** Whether a run is wrong at the same point, though perhaps in another way. */
  boolean isWrongIn(Observation run) {
    OptionalInt word = word();
    if (word.isPresent()) {
      return !printout(run).isSameAt(word.getAsInt(), right.orElseThrow());
    } else if (failure.isHang()) {
      return run.wasStopped();
    }
    return failure.isShownBy(run)
        || (isCrash() ? isCrash(run) : !failing.succeeded() && !run.succeeded());
  }

  /** The same by more than rounding. */
  boolean isFarWrongIn(Observation run) {
    OptionalInt word = word();
    return word.isPresent()
        ? !printout(run).isNearAt(word.getAsInt(), right.orElseThrow())
        : isWrongIn(run);
  }

  /** Whether what sets a run apart from a baseline reaches the point that is wrong. */
  boolean differs(CheckedRun baseline, CheckedRun changed) {
    if (baseline.ended().isEmpty() || !changed.hasStarted()) {
      return false;
    } else if (changed.ended().isEmpty()) {
      return !isCrash() || failure.isHang();
    }
    OptionalInt word = word();
    Observation one = baseline.ended().get();
    Observation other = changed.ended().get();
    return word.isPresent()
        ? !printout(one).isSameAt(word.getAsInt(), printout(other))
            || (isCrash(one) != isCrash(other))
        : isWrongIn(one) != isWrongIn(other);
  }

  /** Whether another build or source of the failing test runs, and is right at that point. */
  boolean staysAway(InterestingnessTest test, Source source, Runner runner)
      throws InterruptedException {
    List<Step> steps = new ArrayList<>(test.steps());
    steps.addAll(Collections.nCopies(CURED_RUNS, test.run().orElseThrow()));
    Observation observed = runner.run(test.request(source, steps));
    List<Outcome> runs = observed.outcomes().stream().skip(test.steps().size()).toList();
    return observed.succeeded()
        && runs.stream()
            .noneMatch(run -> isWrongIn(new Observation(List.of(run), Optional.empty())));
  }
}
