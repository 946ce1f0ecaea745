package offcut.store;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;
import java.util.List;

/**
 * The content of {@code report.json}. Scripts rely on its fields: add, but never rename or remove.
 *
 * @param version of this format
 */
public record Report(
    int version,
    String signature,
    List<String> command,
    int tests,
    double seconds,
    int tokensBefore,
    int tokens,
    List<Cell> matrix,
    List<LeftOut> leftOut,
    List<Nearby> nearby,
    List<PassFigures> passes) {
  public static final int VERSION = 1;

  /** How the result fares in an experiment. */
  public enum Fate {
    FAILS,
    PASSES,
    FAILS_DIFFERENTLY;

    @JsonValue
    public String words() {
      return Ascii.toLowerCase(name()).replace('_', ' ');
    }
  }

  /**
   * One experiment of the table.
   *
   * @param message the other failure's signature, or nothing
   * @param commands the shell lines that were run
   */
  public record Cell(
      String vary, String value, Fate outcome, String message, List<String> commands) {}

  /** An experiment that this machine cannot make. */
  public record LeftOut(String vary, String value, String reason) {}

  /** A change of one whole line of the result under which the command passes. */
  public record Nearby(int line, String before, String after) {}

  /** What one pass or stage cost and achieved. */
  public record PassFigures(String name, int tests, int successes, int tokensRemoved) {}
}
