package offcut.reduce;

import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.experiment.VariantRunner;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.message.RunMessages;

/**
 * Makes a result that prints a wrong value say so itself, so that its reader needs no reference.
 */
public record SelfCheckWriter(
    Tester tester, BestResult best, Reducer reducer, VariantRunner variants) {
  private static final String STAGE = "self-check";

  /** Returns whether the best source now checks itself, as one that aborts or hangs always does. */
  public boolean run(KnownFailure known) throws InterruptedException {
    InterestingnessTest test = known.shortest();
    if (!test.failure().kind().comparesOutput() || test.reference().isEmpty()) {
      return true;
    }
    ReferenceRuns runs = new ReferenceRuns(test, variants.runner());
    Optional<String> expected = runs.expectedOutput(best.source());
    if (expected.isEmpty()
        || test.files().split(best.source().text()).stream()
            .skip(1)
            .anyMatch(text -> !text.isBlank())) {
      return false;
    }
    if (RunMessages.isSelfCheck(expected.get())) {
      return true;
    }
    // The checker and the user's own command have passed the same program without its self-check.
    Oracle exitsWithOne =
        source -> {
          Observation failing = test.observe(source, variants.runner());
          return !failing.succeeded()
                  && test.judge(failing).reproduces()
                  && runs.expectedOutput(source).isPresent()
              ? new Verdict.Reproduces()
              : new Verdict.Rejected();
        };
    Search search = new Search(tester, exitsWithOne, best);
    List<Source> candidates =
        reducer.withSelfCheck(
            best.source(),
            known.constraints(),
            expected.get(),
            runs,
            known.shortest().command().orElseThrow());
    for (Source candidate : candidates) {
      if (search.tryCandidate(STAGE, candidate).reproduces()) {
        return true;
      }
    }
    return false;
  }
}
