package offcut.detect;

import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.detect.kind.FailureKindTable;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Failure;
import offcut.oracle.FirstRun;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.MessageMasks;
import offcut.toolchain.message.Signature;

/**
 * Holds the first run of a command that offcut has put together to the user's own.
 *
 * @param draft the steps of offcut's command, and those after it
 */
record UsersFailure(
    AsRun asRun, InterestingnessTest draft, Source original, Runner runner, TestOptions options) {
  /** Says how a run of the draft differs from the user's, if it does. */
  Optional<String> differenceFrom(Observation observed) throws InterruptedException {
    if (asRun.lines().isEmpty()) {
      return asRun.differenceFromPrinted(observed);
    }
    List<Step> steps = List.of(draft.steps().get(0).runningAll(asRun.lines()));
    Observation users = draft.withSteps(steps, draft.run()).observe(original, runner);
    boolean isSame =
        draft.failedBeforeRun(users) == draft.failedBeforeRun(observed)
            && failureOf(users)
                .map(failure -> failure.isShownBy(observed) || !failure.isShownBy(users))
                .orElse(observed.succeeded());
    return isSame || variesLike(users, observed)
        ? Optional.empty()
        : Optional.of(
            "Your command does not do the same when offcut builds it from its sources. As you ran it: "
                + describe(users)
                + ". From the sources: "
                + describe(observed)
                + ". A source or a header may have changed since it was built, or its flags may not be known.");
  }

  /** A tool's message may hold a name that is made up anew in each run. */
  private boolean variesLike(Observation users, Observation observed) {
    return !draft.runsProgram()
        && Diagnosis.of(users).signature() instanceof Signature.Message one
        && Diagnosis.of(observed).signature() instanceof Signature.Message other
        && MessageMasks.mayAgree(one.message(), other.message())
        && Diagnosis.of(users).mayVary(original);
  }

  private Optional<Failure> failureOf(Observation observed) {
    Step.Role last = draft.allSteps().get(observed.outcomes().size() - 1).role();
    return FailureKindTable.classify(
        new FirstRun(observed, last, options.running().hang(), options.match(), Optional.empty()));
  }

  private String describe(Observation observed) {
    return observed.succeeded()
        ? "it succeeds"
        : failureOf(observed).map(failure -> failure.signature().text()).orElse("it fails");
  }
}
