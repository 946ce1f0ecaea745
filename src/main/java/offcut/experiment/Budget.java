package offcut.experiment;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** The time that a report may take, and what it has had none for. */
public final class Budget {
  private static final Duration LEAST = Duration.ofSeconds(30);
  private static final int COMPILES = 10;

  private final Stopwatch clock = Stopwatch.createStarted();
  private final Duration limit;
  private final Set<String> skipped = new ConcurrentSkipListSet<>();

  /**
   * @param oneTest about how long a test of the original takes
   */
  public Budget(Duration oneTest) {
    limit = Comparators.max(LEAST, oneTest.multipliedBy(COMPILES));
  }

  /** If the time is up, it remembers what that has cost. */
  public boolean allows(String what) {
    boolean allows = !left().isNegative();
    if (!allows) {
      skipped.add(what);
    }
    return allows;
  }

  public Duration left() {
    return limit.minus(clock.elapsed());
  }

  public List<String> skipped() {
    return List.copyOf(skipped);
  }
}
