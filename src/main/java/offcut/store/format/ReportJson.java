package offcut.store.format;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * {@code report.json}. Scripts rely on its fields: add, but never rename or remove.
 *
 * @param experiments the values that the experiments fill, each a field of its own
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record ReportJson(
    int version,
    String signature,
    Optional<VerdictJson> verdict,
    Optional<LocationJson> location,
    List<String> command,
    int tests,
    double seconds,
    int tokensBefore,
    int tokens,
    @JsonAnyGetter Map<String, Object> experiments,
    List<PassFigures> passes) {
  public static final int VERSION = 1;

  /** How the result fares in an experiment. */
  public enum Result {
    FAILS,
    PASSES,
    FAILS_DIFFERENTLY;

    @JsonValue
    public String words() {
      return Ascii.toLowerCase(name()).replace('_', ' ');
    }
  }

  /** One variant of the command. */
  public sealed interface Row {}

  /**
   * A variant that was run.
   *
   * @param message the other failure's signature, or nothing
   * @param commands the shell lines that were run
   */
  public record Cell(
      String vary, String value, Result outcome, String message, List<String> commands)
      implements Row {}

  /** A variant that this machine cannot run. */
  public record LeftOut(String vary, String value, String reason) implements Row {}

  /** A change of one whole line of the result under which the command passes. */
  public record Nearby(int line, String before, String after) {}

  /** Where the failure shows. A text that is not known is empty. */
  public record BlameJson(
      String job, String stage, String pass, String inputFrom, String library) {}

  /**
   * A change under which the user's unreduced input passes.
   *
   * @param command for a change of flags or compiler, the whole command; else empty
   * @param caveat what it costs, if that is more than speed
   * @param patch for a change of the source, its file in the output folder
   */
  public record Workaround(
      String description, List<String> command, String caveat, Optional<String> patch) {}

  /** The figure of {@code --worse} in both builds. The kernel is empty for time and memory. */
  public record Measure(String name, double value, double reference, String kernel) {}

  /** The installed versions on either side of those that fail. */
  public record Versions(
      Optional<String> lastGood, Optional<String> firstBad, Optional<String> fixedIn) {}

  /** What one pass or stage cost and achieved. */
  public record PassFigures(String name, int tests, int successes, int tokensRemoved) {}
}
