package offcut.triage;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import offcut.core.Text;
import offcut.report.Markdown;
import offcut.store.AtomicFiles;
import offcut.store.Json;
import offcut.store.OutputFolder;

/** Writes {@code triage.md} and {@code triage.json}. */
public final class Summary {
  public static final String PAGE = "triage.md";
  public static final String FIGURES = "triage.json";
  private static final int LONGEST_SHOWN = 6000;

  /** Scripts rely on these fields: add, but never rename or remove. */
  private record Figures(
      int version, int passed, int failed, Map<String, String> notRun, List<Row> groups) {}

  private record Row(
      String signature, Ailment kind, List<String> members, Optional<String> out, String remark) {}

  private Summary() {}

  static void write(OutputFolder folder, Census census, List<Group> groups) {
    List<Row> rows =
        groups.stream()
            .map(
                group ->
                    new Row(
                        group.first().signature(),
                        group.first().kind(),
                        group.members().stream().map(Casualty::name).toList(),
                        group
                            .result()
                            .map(result -> result.folder().toAbsolutePath().normalize().toString()),
                        group.remark()))
            .toList();
    Json.write(
        folder.file(FIGURES),
        new Figures(1, census.passed(), census.casualties().size(), census.notRun(), rows));
    List<String> parts = new ArrayList<>(List.of("# Triage", passRate(census)));
    if (!groups.isEmpty()) {
      parts.add(counts(groups));
    }
    for (int i = 0; i < groups.size(); i++) {
      addGroup(i + 1, groups.get(i), folder.path(), parts);
    }
    if (!census.notRun().isEmpty()) {
      parts.add("## Not run");
      parts.add(
          census.notRun().entrySet().stream()
              .map(
                  item ->
                      "- " + Markdown.code(item.getKey()) + ": " + Markdown.text(item.getValue()))
              .collect(joining("\n")));
    }
    AtomicFiles.write(
        folder.file(PAGE),
        Markdown.withoutPrivatePaths(String.join("\n\n", parts), List.of()) + "\n");
  }

  public static String passRate(Census census) {
    int total = census.passed() + census.casualties().size();
    return String.format(
        Locale.ROOT,
        "%d of %d pass (%d%%).",
        census.passed(),
        total,
        100 * census.passed() / total);
  }

  private static String counts(List<Group> groups) {
    List<String> rows =
        new ArrayList<>(
            List.of(Markdown.row("kind", "failures", "groups"), Markdown.row("---", "---", "---")));
    for (Ailment kind : Ailment.values()) {
      List<Group> own = groups.stream().filter(group -> group.first().kind() == kind).toList();
      rows.add(
          Markdown.row(
              kind.words(),
              Integer.toString(own.stream().mapToInt(group -> group.members().size()).sum()),
              Integer.toString(own.size())));
    }
    return String.join("\n", rows);
  }

  private static void addGroup(int number, Group group, Path out, List<String> parts) {
    parts.add(
        "## "
            + number
            + ". "
            + group.first().kind().words()
            + ": "
            + Markdown.code(Ascii.truncate(group.first().signature(), 200, "...")));
    parts.add(
        group.members().stream()
            .map(member -> "- " + Markdown.code(member.name()))
            .collect(joining("\n")));
    if (!group.remark().isEmpty()) {
      parts.add(Markdown.text(group.remark()));
    }
    group
        .result()
        .ifPresent(
            result -> {
              Path report = result.folder().resolve(OutputFolder.REPORT);
              boolean hasReport = Files.exists(report);
              parts.add(
                  "Reduced from "
                      + Markdown.code(group.first().name())
                      + " (["
                      + (hasReport ? "report" : "folder")
                      + "]("
                      + out.relativize(hasReport ? report : result.folder())
                      + ")):");
              result
                  .files()
                  .values()
                  .forEach(
                      text ->
                          parts.add(
                              Markdown.block(
                                  "cpp",
                                  Ascii.truncate(Text.decode(text), LONGEST_SHOWN, "\n..."))));
            });
  }
}
