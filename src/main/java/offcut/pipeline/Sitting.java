package offcut.pipeline;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * The options that hold for one start of offcut, and not for a later {@code resume}.
 *
 * @param jobs in place of the number that the run began with
 */
public record Sitting(Optional<Integer> jobs, Optional<Duration> maxTime, Optional<Path> trace) {}
