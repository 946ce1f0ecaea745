package offcut.exec;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.List;

/**
 * What one step did. Texts hold one char for each byte, and are cut in the middle if long.
 *
 * @param status 128 and its number for a signal
 * @param printed a program's standard output
 * @param said a program's standard error, or both streams of any other step
 * @param memory the most resident bytes that were seen, if it had limits
 */
public record Outcome(
    Ending ending, int status, String printed, String said, Duration time, long memory) {
  /** Why a step ended. */
  public enum Ending {
    ITSELF,
    /** Its program is missing, or cannot be executed. */
    NOT_STARTED,
    TIME_LIMIT,
    MEMORY_LIMIT,
    /** The request's limit by the wall clock, which a loaded machine can reach too. */
    TIMEOUT
  }

  /** Starts the line that stands for the middle of a long output, with its length and hash. */
  public static final String CUT = "\n[offcut cut ";

  public boolean didNotStart() {
    return ending == Ending.NOT_STARTED;
  }

  public Outcome unstarted() {
    return new Outcome(Ending.NOT_STARTED, status, printed, said, time, memory);
  }

  /** This outcome, as that of a step whose earlier command lines have had these. */
  public Outcome after(List<Outcome> earlier) {
    String before = earlier.stream().map(Outcome::said).collect(joining());
    Duration all = earlier.stream().map(Outcome::time).reduce(time, Duration::plus);
    return new Outcome(ending, status, printed, before + said, all, memory);
  }

  public boolean succeeded() {
    return status == 0 && ending == Ending.ITSELF;
  }

  public String output() {
    return printed + said;
  }
}
