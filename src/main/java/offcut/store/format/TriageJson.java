package offcut.store.format;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code triage.json}. Scripts rely on its fields: add, but never rename or remove. */
public record TriageJson(
    int version, int passed, int failed, Map<String, String> notRun, List<Row> groups) {
  public static final int VERSION = 1;

  /** One group, with the absolute path of its output folder. */
  public record Row(
      String signature,
      String kind,
      List<String> members,
      Optional<String> out,
      String remark,
      Optional<String> workaround,
      Optional<VerdictJson> verdict) {}
}
