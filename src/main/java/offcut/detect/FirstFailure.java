package offcut.detect;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Optional;
import offcut.check.FaultVerdict;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.message.FaultClues;

/**
 * The test that the first failing run of the original has led to.
 *
 * @param isFlaky whether an earlier run did not fail
 * @param output what its last step has printed
 */
public record FirstFailure(
    InterestingnessTest test,
    boolean isFlaky,
    FaultClues clues,
    FaultVerdict verdict,
    String output) {
  private static final int MOST_RUNS = 20;

  /** One run of the original. */
  @FunctionalInterface
  public interface Attempt {
    /** Nothing if it did not fail. */
    Optional<InterestingnessTest> run() throws InterruptedException;
  }

  /**
   * Runs the original until it fails, since a flaky failure may not show at once. Compilers are
   * seldom flaky, so a user whose command simply passes waits only a little.
   */
  public static Optional<FirstFailure> find(Attempt attempt, boolean isCompile, TestOptions options)
      throws InterruptedException {
    Duration patience = Duration.ofSeconds(isCompile ? 3 : 30);
    Optional<Integer> repeat = options.running().repeat();
    Stopwatch clock = Stopwatch.createStarted();
    for (int runs = 1; ; runs++) {
      Optional<InterestingnessTest> test = attempt.run();
      if (test.isPresent()) {
        return Optional.of(
            new FirstFailure(
                test.get(),
                runs > 1,
                FaultClues.NONE,
                FaultVerdict.unknown("offcut does not know what a test script looks for"),
                ""));
      }
      if (runs >= repeat.orElse(MOST_RUNS)
          || (repeat.isEmpty() && clock.elapsed().compareTo(patience) > 0)) {
        return Optional.empty();
      }
    }
  }
}
