package offcut.pipeline;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import offcut.core.Refusal;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.oracle.Finding;
import offcut.toolchain.Diagnostics;

/**
 * The first run in which a failure was seen.
 *
 * @param misses how many runs before it did not fail
 */
public record Sighting(Finding finding, Duration time, int misses) {
  private static final int MOST_RUNS = 20;

  /** Compilers are seldom flaky, and a user whose command simply passes should not wait. */
  static final Duration FOR_A_COMPILE = Duration.ofSeconds(3);

  static final Duration FOR_A_PROGRAM = Duration.ofSeconds(30);

  /** One look for the failure, which finds nothing if the run passed. */
  @FunctionalInterface
  interface Look {
    Optional<Sighting> once() throws IOException, InterruptedException;
  }

  /** Says why there was no failure. */
  @FunctionalInterface
  interface Excuse {
    String get() throws IOException, InterruptedException;
  }

  /** Looks several times, since a flaky failure may not show in the first run. */
  static Sighting find(Look look, Duration patience, Settings settings, Excuse whyNot)
      throws IOException, InterruptedException {
    Stopwatch clock = Stopwatch.createStarted();
    Optional<Integer> repeat = settings.running().repeat();
    for (int misses = 0; ; misses++) {
      Optional<Sighting> seen = look.once();
      if (seen.isPresent()) {
        return new Sighting(seen.get().finding, seen.get().time, misses);
      }
      if (misses + 1 >= repeat.orElse(MOST_RUNS)
          || (repeat.isEmpty() && clock.elapsed().compareTo(patience) > 0)) {
        throw Refusal.nothingToReduce(whyNot.get());
      }
    }
  }

  /** The last line that a step wrote, as the end of a sentence. */
  public static String lastWords(Observation observed) {
    String errors = Diagnostics.essentials(observed.last().output());
    return errors
        .lines()
        .findFirst()
        .or(
            () ->
                Streams.findLast(observed.last().output().lines().filter(line -> !line.isBlank())))
        .map(line -> ": " + Ascii.truncate(Text.decode(line.strip()), 300, "..."))
        .orElse(".");
  }
}
