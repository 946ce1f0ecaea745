package offcut.detect;

import java.time.Duration;
import java.util.Optional;
import offcut.toolchain.command.Command;

/**
 * The options for a failure that shows only after the compile, or only at times.
 *
 * @param programs how many candidate programs may run at once
 * @param repeat how many runs a candidate gets to fail in, in place of a measured number
 */
public record RunOptions(
    Optional<String> run,
    Optional<Command> reference,
    Optional<String> referenceRun,
    Optional<Duration> hang,
    double tolerance,
    int programs,
    Optional<Integer> repeat,
    Optional<Measure> worse) {

  /** {@code --worse} and {@code --by}. */
  public record Measure(String name, Optional<Double> ratio) {}

  /** The same limits for another program. */
  public RunOptions of(
      Optional<String> run,
      Optional<Command> good,
      Optional<String> goodRun,
      Optional<Duration> hang) {
    return new RunOptions(run, good, goodRun, hang, tolerance, programs, repeat, worse);
  }
}
