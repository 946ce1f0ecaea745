package offcut.pipeline;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import offcut.cluster.Placement;

/**
 * The options that hold for one start of offcut, and not for a later {@code resume}.
 *
 * @param jobs in place of the number that the run began with
 * @param placement in place of where its tests ran then
 */
public record Sitting(
    Optional<Integer> jobs,
    Optional<Placement> placement,
    Optional<Duration> maxTime,
    Optional<Path> trace) {
  public static Sitting within(Optional<Duration> maxTime) {
    return new Sitting(Optional.empty(), Optional.empty(), maxTime, Optional.empty());
  }
}
