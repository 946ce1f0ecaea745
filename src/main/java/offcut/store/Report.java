package offcut.store;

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
    List<PassFigures> passes) {
  public static final int VERSION = 1;

  /** What one pass or stage cost and achieved. */
  public record PassFigures(String name, int tests, int successes, int tokensRemoved) {}
}
