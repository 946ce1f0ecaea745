package offcut.pipeline;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.passes.Passes;

/** The options that both entry points share. */
public record Settings(
    int jobs,
    Optional<Path> out,
    Optional<Pattern> match,
    Optional<Duration> timeout,
    Optional<Duration> maxTime,
    Optional<Path> trace,
    List<Passes.Listing> passes,
    boolean thorough,
    boolean renameAll) {
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(10);

  /** The limit for the run that measures how long a test takes. */
  Duration firstTimeout() {
    return timeout.orElse(Duration.ofDays(1));
  }

  /** Generous, since other tests compete for the machine: it is only there to end hangs. */
  Duration timeoutAfter(Duration firstRun) {
    int crowding = Math.max(1, jobs / Runtime.getRuntime().availableProcessors());
    return timeout.orElse(LEAST_TIMEOUT.plus(firstRun.multipliedBy(5L * crowding)));
  }

  boolean selects(String pass) {
    return passes.stream().anyMatch(listing -> listing.name().equals(pass));
  }
}
