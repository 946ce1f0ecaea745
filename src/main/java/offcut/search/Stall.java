package offcut.search;

import com.google.common.base.Stopwatch;
import com.google.common.base.Ticker;
import java.time.Duration;

/**
 * Tells when a search under a noisy figure has stopped paying. At its threshold, small edits pass
 * or fail by chance, and a fixpoint would take thousands of slow tests.
 */
final class Stall {
  private static final int MOST_IDLE_TESTS = 30;

  /**
   * The first edits are the largest, and many of them fail at once. So tests alone are no measure.
   */
  private static final Duration MOST_IDLE_TIME = Duration.ofSeconds(40);

  private static final double SHARE_AFTER_PROGRESS = 0.98;

  private final Stopwatch sinceProgress;
  private int tokensAtProgress = Integer.MAX_VALUE;
  private int testsAtProgress;

  Stall(Ticker clock) {
    sinceProgress = Stopwatch.createUnstarted(clock);
  }

  /** Takes the tests so far, and the tokens of the best source. */
  boolean isReached(int tests, int tokens) {
    if (tokens < SHARE_AFTER_PROGRESS * tokensAtProgress) {
      tokensAtProgress = tokens;
      testsAtProgress = tests;
      sinceProgress.reset().start();
    }
    return tests - testsAtProgress > MOST_IDLE_TESTS
        && sinceProgress.elapsed().compareTo(MOST_IDLE_TIME) > 0;
  }
}
