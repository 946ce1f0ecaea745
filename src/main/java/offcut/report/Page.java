package offcut.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.store.OutputFolder;
import offcut.store.Report;
import offcut.toolchain.Variant;

/** The text of {@code report.md}. */
record Page(
    Specimen specimen,
    Transcript transcript,
    Table table,
    List<Report.Nearby> nearby,
    IrReduction.Result ir,
    List<Variant> drifted) {
  // With these, and the limits on a transcript and on a cell, a page fits a GitHub issue.
  private static final int MOST_SOURCE = 20_000;
  private static final int MOST_IR = 8_000;
  private static final int MOST_COMMANDS = 4_000;
  private static final int MOST_ROWS = 40;
  private static final int LONGEST_CELL = 150;

  String text() {
    List<String> parts = new ArrayList<>(List.of("# " + Headline.title(specimen.finding())));
    if (specimen.rate() < 1) {
      parts.add(
          String.format(
              Locale.ROOT,
              "The failure is flaky: it shows in about %.0f%% of runs.",
              100 * specimen.rate()));
    }
    Map<String, String> files = specimen.files();
    for (Map.Entry<String, String> file : Iterables.limit(files.entrySet(), MOST_ROWS)) {
      parts.add(Markdown.code(file.getKey()) + ":");
      parts.add(
          listing(
              specimen.demands().cpp() ? "cpp" : "c",
              Text.decode(file.getValue()),
              MOST_SOURCE / Math.min(MOST_ROWS, files.size())));
    }
    addRuns(parts);
    addTable(parts);
    addNearby(parts);
    addIr(parts);
    List<Path> own =
        specimen.finding().command().stream()
            .flatMap(
                command ->
                    Stream.of(
                        command.origin().folder(), requireNonNull(command.source().getParent())))
            .filter(folder -> !folder.startsWith("/usr"))
            .toList();
    return Markdown.withoutPrivatePaths(String.join("\n\n", parts) + "\n", own);
  }

  private void addRuns(List<String> parts) {
    Finding finding = specimen.finding();
    List<String> failing = new ArrayList<>(ReproScript.exports(specimen.environment()).toList());
    failing.addAll(ReproScript.failingLines(finding, specimen.name()));
    parts.add("## Command");
    parts.add(listing("sh", String.join("\n", failing), MOST_COMMANDS));
    if (finding.reproducer().expectation() instanceof Expectation.Hangs
        || finding.reproducer().runsProgram()) {
      parts.add(
          "Failure: "
              + Markdown.text(Ascii.truncate(finding.signature(), LONGEST_CELL, "..."))
              + ".");
    }
    if (!transcript.output().isEmpty()) {
      parts.add(Markdown.block("text", transcript.output()));
    }
    transcript
        .expected()
        .ifPresent(
            expected -> {
              parts.add(
                  "It works when built like this"
                      + (expected.isEmpty() ? ", and prints nothing:" : ":"));
              parts.add(
                  listing(
                      "sh",
                      String.join("\n", ReproScript.referenceLines(finding, specimen.name())),
                      MOST_COMMANDS));
              if (!expected.isEmpty()) {
                parts.add(Markdown.block("text", expected));
              }
            });
    if (finding.reproducer().runsProgram() && transcript.expected().isEmpty()) {
      parts.add(
          "No build was found under which the program works, so it may have a bug of its own.");
    }
    if (!transcript.version().isEmpty()) {
      parts.add("## Version");
      parts.add(listing("text", transcript.version(), MOST_COMMANDS / 4));
    }
  }

  private void addTable(List<String> parts) {
    if (!table.cells().isEmpty()) {
      List<String> rows =
          new ArrayList<>(List.of(Markdown.row("with", "outcome"), Markdown.row("---", "---")));
      table.cells().stream()
          .limit(MOST_ROWS)
          .forEach(cell -> rows.add(Markdown.row(cell(cell.value()), outcome(cell))));
      parts.add("## Where it fails");
      parts.add(String.join("\n", rows));
    }
    if (!table.leftOut().isEmpty()) {
      parts.add("Left out, since they cannot be tried on this machine:");
      parts.add(
          table.leftOut().stream()
              .limit(MOST_ROWS / 4)
              .map(cell -> "- " + cell(cell.value()) + ": " + cell(cell.reason()))
              .collect(joining("\n")));
    }
    if (!drifted.isEmpty()) {
      parts.add(
          "The original program passes, and this one does not, with "
              + drifted.stream()
                  .limit(MOST_ROWS / 4)
                  .map(variant -> cell(variant.value()))
                  .collect(joining(", "))
              + ".");
    }
  }

  private String outcome(Report.Cell cell) {
    int ownLines = ReproScript.failingLines(specimen.finding(), specimen.name()).size();
    String through = cell.commands().size() > ownLines ? " (through `llc`)" : "";
    return switch (cell.outcome()) {
      case FAILS -> "fails" + through;
      case PASSES -> "**passes**" + through;
      case FAILS_DIFFERENTLY -> "fails differently" + through + ": " + cell(cell.message());
    };
  }

  private void addNearby(List<String> parts) {
    if (!nearby.isEmpty()) {
      List<String> rows =
          new ArrayList<>(
              List.of(Markdown.row("line", "from", "to"), Markdown.row("---", "---", "---")));
      nearby.forEach(
          change ->
              rows.add(
                  Markdown.row(
                      Integer.toString(change.line()),
                      cell(change.before().strip()),
                      change.after().isBlank() ? "nothing" : cell(change.after().strip()))));
      parts.add("## Each of these changes makes it pass");
      parts.add(String.join("\n", rows));
    }
  }

  private void addIr(List<String> parts) {
    if (ir instanceof IrReduction.Found found) {
      parts.add("## IR");
      parts.add(
          (Markdown.code(OutputFolder.IR) + " fails in the same way. " + found.remark()).strip());
      parts.add(listing("llvm", Text.decode(found.text()), MOST_IR));
      if (!Transcript.hasStack(transcript.output())) {
        parts.add(Markdown.block("text", Transcript.trim(found.output())));
      }
    } else if (ir instanceof IrReduction.Absent absent && !absent.reason().isEmpty()) {
      parts.add("## IR");
      parts.add("None. " + absent.reason());
    }
  }

  private static String cell(String text) {
    return Markdown.code(Ascii.truncate(text, LONGEST_CELL, "..."));
  }

  private static String listing(String language, String text, int most) {
    // A fence grows with the backticks that it holds, so it is the block that must fit.
    String whole = Markdown.block(language, text);
    return whole.length() <= most
        ? whole
        : Markdown.block(
                language,
                text.substring(0, Math.min(text.length(), most / 4)).replaceFirst("\\p{Cs}$", ""))
            + "\n\nThis is only the start. The whole is in `attachment.zip`.";
  }
}
