package offcut.pipeline;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.exec.Step;
import offcut.passes.Passes;

/** The options that both entry points share. */
public record Settings(
    int jobs,
    Optional<Path> out,
    Optional<String> match,
    Optional<Duration> timeout,
    Optional<Duration> maxTime,
    Optional<Path> trace,
    List<Passes.Listing> passes,
    boolean thorough,
    boolean renameAll,
    RunSettings running) {
  private static final Duration LEAST_PROGRAM_TIME = Duration.ofMillis(300);
  private static final long LEAST_PROGRAM_MEMORY = 1L << 30;
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(10);

  /** The limit for the run that measures how long a test takes. */
  Duration firstTimeout() {
    return timeout
        .orElse(Duration.ofDays(1))
        .plus(running.hang().orElse(Duration.ZERO).multipliedBy(20));
  }

  /** Generous, since other tests compete for the machine: it is only there to end hangs. */
  Duration timeoutAfter(Duration firstRun) {
    int crowding = Math.max(1, jobs / Runtime.getRuntime().availableProcessors());
    Duration limit = timeout.orElse(LEAST_TIMEOUT.plus(firstRun.multipliedBy(5L * crowding)));
    // On a loaded machine a hang takes longer by the wall clock to be known as one.
    return limit.plus(running.hang().orElse(Duration.ZERO).multipliedBy(20));
  }

  /** Tight, since many a candidate loops for ever, and waiting for a core does not count. */
  Step.Limits programLimits(Duration firstRun, long memory) {
    return new Step.Limits(
        timeout.orElse(LEAST_PROGRAM_TIME.plus(firstRun.multipliedBy(10))),
        Math.max(LEAST_PROGRAM_MEMORY, 4 * memory));
  }

  boolean selects(String pass) {
    return passes.stream().anyMatch(listing -> listing.name().equals(pass));
  }
}
