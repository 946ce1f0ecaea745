package offcut.triage;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How the files and tests fared.
 *
 * @param notRun the reason for each that could not be tried, by name
 */
public record Census(int passed, List<Casualty> casualties, Map<String, String> notRun) {
  static final Census PASSED = new Census(1, List.of(), Map.of());

  static Census of(Casualty casualty) {
    return new Census(0, List.of(casualty), Map.of());
  }

  static Census skipping(String name, String reason) {
    return new Census(0, List.of(), Map.of(name, reason));
  }

  static Census sum(List<Census> parts) {
    Map<String, String> notRun = new TreeMap<>();
    parts.forEach(part -> notRun.putAll(part.notRun));
    return new Census(
        parts.stream().mapToInt(Census::passed).sum(),
        parts.stream().flatMap(part -> part.casualties.stream()).toList(),
        notRun);
  }
}
