package offcut.triage;

import static offcut.store.OutputFolder.REPORT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.core.Json;
import offcut.core.Markdown;
import offcut.core.Text;
import offcut.lang.api.Constraints;
import offcut.oracle.FailureCategory;
import offcut.report.PrivatePaths;
import offcut.report.VerdictPage;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.format.TriageJson;
import offcut.triage.survey.FailingCase;
import offcut.triage.survey.SurveyResult;

/** Writes {@code triage.md} and {@code triage.json}. */
public final class Summary {
  public static final String PAGE = "triage.md";
  public static final String FIGURES = "triage.json";
  private static final int LONGEST_SHOWN = 6000;
  private static final Constraints CPP = new Constraints(true, true, false);

  private Summary() {}

  static void write(OutputFolder folder, SurveyResult survey, List<Group> groups) {
    List<TriageJson.Row> rows = groups.stream().map(Summary::row).toList();
    int failed = survey.failures().size();
    var json = new TriageJson(TriageJson.VERSION, survey.passed(), failed, survey.notRun(), rows);
    AtomicFiles.writeJson(folder.file(FIGURES), json);

    List<String> parts = new ArrayList<>(List.of("# Triage", passRate(survey)));
    if (!groups.isEmpty()) {
      Stream<String> counts = Stream.of(FailureCategory.values()).map(kind -> count(kind, groups));
      parts.add(Markdown.table(List.of("kind", "failures", "groups"), counts));
    }
    for (int i = 0; i < groups.size(); i++) {
      addGroup(i + 1, groups.get(i), folder.path(), parts);
    }
    if (!survey.notRun().isEmpty()) {
      List<String> items = new ArrayList<>();
      survey.notRun().forEach((name, why) -> items.add(item(name) + ": " + Markdown.text(why)));
      parts.add("## Not run\n\n" + String.join("\n", items));
    }
    String page = PrivatePaths.hide(String.join("\n\n", parts), List.of());
    AtomicFiles.write(folder.file(PAGE), page + "\n");
  }

  public static String passRate(SurveyResult survey) {
    int total = survey.passed() + survey.failures().size();
    return survey.passed() + " of " + total + " pass (" + 100 * survey.passed() / total + "%).";
  }

  private static TriageJson.Row row(Group group) {
    FailingCase first = group.first();
    List<String> names = Lists.transform(group.members(), FailingCase::name);
    var out = group.result().map(result -> result.folder().toAbsolutePath().normalize().toString());
    return new TriageJson.Row(
        first.signature(),
        first.kind().words(),
        names,
        out,
        group.remark(),
        workaroundOf(group),
        group.verdict().map(FaultVerdict::toJson));
  }

  /** The narrowest in its report, in Markdown. */
  private static Optional<String> workaroundOf(Group group) {
    try {
      JsonNode first =
          group.result().isEmpty()
              ? MissingNode.getInstance()
              : Json.MAPPER
                  .readTree(group.result().get().folder().resolve(OutputFolder.FIGURES).toFile())
                  .path("workarounds")
                  .path(0);
      return first.isMissingNode()
          ? Optional.empty()
          : Optional.of(
              (first.path("description").asText() + ". " + first.path("caveat").asText()).strip());
    } catch (IOException noReport) {
      return Optional.empty();
    }
  }

  private static String item(String name) {
    return "- " + Markdown.code(name);
  }

  private static String count(FailureCategory kind, List<Group> groups) {
    List<Group> own = groups.stream().filter(group -> group.first().kind() == kind).toList();
    int failures = own.stream().mapToInt(group -> group.members().size()).sum();
    return Markdown.row(kind.words(), Integer.toString(failures), Integer.toString(own.size()));
  }

  private static void addGroup(int number, Group group, Path out, List<String> parts) {
    String signature = Markdown.code(group.shortSignature());
    parts.add("## " + number + ". " + group.first().kind().words() + ": " + signature);
    parts.add(String.join("\n", Lists.transform(group.members(), member -> item(member.name()))));
    group.verdict().ifPresent(verdict -> parts.addAll(VerdictPage.opening(verdict)));
    if (!group.remark().isEmpty()) {
      parts.add(Markdown.text(group.remark()));
    }
    workaroundOf(group).ifPresent(workaround -> parts.add("Workaround: " + workaround));
    if (group.result().isPresent()) {
      Group.Reduced result = group.result().get();
      Path folder = out.relativize(result.folder());
      boolean hasReport = Files.exists(result.folder().resolve(REPORT));
      String link = hasReport ? "[report](" + folder.resolve(REPORT) : "[folder](" + folder;
      parts.add("Reduced from " + Markdown.code(group.first().name()) + " (" + link + ")):");
      for (String text : result.files().values()) {
        String shown = Ascii.truncate(Text.decode(text), LONGEST_SHOWN, "\n...");
        parts.add(Markdown.block(result.language().fence(CPP), shown));
      }
    }
  }
}
