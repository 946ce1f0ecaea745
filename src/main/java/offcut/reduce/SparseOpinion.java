package offcut.reduce;

import java.util.function.UnaryOperator;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.search.BestResult;
import offcut.search.Tester;

/**
 * Decides when the other compiler's opinion is asked for. It seldom objects, so at first it sees
 * only the best source, each time that has lost a part of its tokens, and the result. Once it has
 * objected, the search goes back to the last source that it accepted, and it sees every candidate.
 */
final class SparseOpinion {
  private static final String STAGE = "opinion";
  private static final double UNSEEN_SHARE = 0.7;
  private static final Oracle ANY = candidate -> new Verdict.Reproduces();

  private final Tester tester;
  private final BestResult best;
  private Oracle opinion = ANY;
  private Source accepted;
  private int acceptedTokens;
  private boolean seesAll;

  SparseOpinion(Tester tester, BestResult best) {
    this.tester = tester;
    this.best = best;
    accepted = best.source();
  }

  /** For an opinion that costs less than the test, and so spares that of an invalid candidate. */
  void askAlways() {
    seesAll = true;
  }

  /** Starts a search from the best source, and returns the oracle for its candidates. */
  Oracle start(Oracle test, UnaryOperator<Oracle> withOpinion) {
    accept();
    opinion = seesAll ? ANY : withOpinion.apply(ANY);
    return seesAll ? withOpinion.apply(test) : test;
  }

  private void accept() {
    accepted = best.source();
    acceptedTokens = best.size().tokens();
  }

  boolean isDue() {
    return hasUnseen() && best.size().tokens() < UNSEEN_SHARE * acceptedTokens;
  }

  private boolean hasUnseen() {
    return !opinion.equals(ANY) && !best.source().equals(accepted);
  }

  /** Leaves a best source that the other compiler accepts, and says whether it is the same. */
  boolean ask() throws InterruptedException {
    if (hasUnseen() && !tester.test(opinion, STAGE, best.source()).reproduces()) {
      seesAll = true;
      best.replace(accepted, STAGE);
      return false;
    }
    accept();
    return true;
  }
}
