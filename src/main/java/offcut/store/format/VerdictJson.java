package offcut.store.format;

import java.util.List;
import java.util.Optional;

/**
 * Whose bug a failure is, in {@code report.json}, {@code triage.json} and the manifest.
 *
 * @param fault {@code compiler}, {@code program}, {@code rounding} or {@code unknown}
 * @param file with {@code line}, the first of {@code lines}
 */
public record VerdictJson(
    String fault,
    String cause,
    Optional<String> file,
    Optional<Integer> line,
    List<Line> lines,
    String advice,
    Optional<Double> tolerance,
    List<Check> checks) {
  /** A line that takes part in the defect. */
  public record Line(String file, int line, String text) {}

  /** A check that applies. The reason is empty for one that ran to its end. */
  public record Check(String name, boolean ran, String reason) {}
}
