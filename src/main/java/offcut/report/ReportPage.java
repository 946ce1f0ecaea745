package offcut.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.core.Markdown;
import offcut.core.Text;
import offcut.experiment.Experiment;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.oracle.InterestingnessTest;
import offcut.store.ReproScript;
import offcut.toolchain.command.SourceNames;

/** The text of {@code report.md}. */
public final class ReportPage {
  // With these, and the limits of a transcript and of each experiment, a page fits a GitHub issue.
  private static final int MOST_SOURCE = 16_000;
  private static final int MOST_COMMANDS = 4_000;
  private static final int MOST_FILES = 40;
  private static final int MOST_LINES = 120;
  private static final int LONGEST_SIGNATURE = 150;

  private ReportPage() {}

  static String of(
      ReducedCase reduced,
      List<Experiment.Result> results,
      List<String> keywords,
      List<String> outside) {
    FaultVerdict verdict = reduced.verdict();
    String title =
        verdict.fault().mayBeCompilers()
            ? Headline.title(reduced.test(), reduced.transcript(), keywords)
            : VerdictPage.title(verdict);
    List<String> parts = Lists.newArrayList("# " + title);
    // A maintainer needs no word on whose fault a crash of the compiler is.
    if (verdict.fault() != FaultVerdict.Fault.COMPILER || !verdict.checks().isEmpty()) {
      parts.addAll(VerdictPage.opening(verdict));
    }
    List<String> opening = results.stream().flatMap(result -> result.opening().stream()).toList();
    if (!opening.isEmpty()) {
      parts.add(summary(reduced.test(), reduced.transcript(), opening));
    }

    if (!outside.isEmpty()) {
      parts.add(
          "**This report does not stand alone.** Its command needs what is not in the attachment: "
              + outside.stream()
                  .limit(MOST_FILES / 4)
                  .map(
                      path ->
                          Markdown.cell(
                              SourceNames.withoutFolder(path)
                                  + (Files.isDirectory(Path.of(path)) ? "/" : "")))
                  .collect(joining(", "))
              + ".");
    }
    if (reduced.transcript().ranOnHost()) {
      parts.add("The program ran on the host, not on a GPU, here and in each run below.");
    }
    if (reduced.rate() < 1) {
      long percent = Math.round(100 * reduced.rate());
      parts.add("The failure is flaky: it shows in about " + percent + "% of runs.");
    }
    Map<String, String> files = reduced.files();
    String fence = reduced.language().fence(reduced.constraints());
    for (Map.Entry<String, String> file : Iterables.limit(files.entrySet(), MOST_FILES)) {
      int share = MOST_SOURCE / Math.min(MOST_FILES, files.size());
      String text = Text.decode(file.getValue());
      long lines = text.lines().count();
      // The start of a long file is as a rule its licence, which tells a maintainer nothing.
      if (text.isBlank() || lines > MOST_LINES || Markdown.block(fence, text).length() > share) {
        parts.add(
            Markdown.code(file.getKey())
                + (text.isBlank()
                    ? " is empty."
                    : " has " + lines + " lines, and is in `attachment.zip`."));
      } else {
        parts.add(Markdown.code(file.getKey()) + ":");
        parts.add(Markdown.block(fence, text));
      }
    }
    addRuns(reduced, parts);
    parts.addAll(VerdictPage.checks(verdict));
    results.forEach(result -> parts.addAll(result.markdown()));

    return PrivatePaths.hide(
        String.join("\n\n", parts) + "\n", PrivatePaths.foldersOf(reduced.test()));
  }

  /** The failing command and the reference, each with its output, and the compiler's version. */
  private static void addRuns(ReducedCase reduced, List<String> parts) {
    InterestingnessTest test = reduced.test();
    Transcript transcript = reduced.transcript();
    parts.add("## Command");
    List<String> failing = ReproScript.failingLines(test, reduced.name());
    parts.add(shell(Iterables.concat(ReproScript.exports(reduced.environment()), failing)));
    if (!test.copies().isEmpty()) {
      parts.add("It runs beside the files of `deps/`, as in `repro.sh`.");
    }
    if (test.failure().isHang() || test.runsProgram()) {
      parts.add("Failure: " + sentenceOn(test, transcript));
    }
    if (transcript.isOfOtherSource() && !transcript.output().isEmpty()) {
      parts.add(
          "There was no time to run this case for the report. At another stage of its reduction, the output was:");
    }
    addOutput(transcript.output(), parts);
    if (test.reference().isPresent() && test.runsProgram()) {
      Optional<String> expected = transcript.expected();
      parts.add(
          "It works when built like this"
              + (expected.equals(Optional.of("")) ? ", and prints nothing:" : ":"));
      parts.add(shell(ReproScript.referenceLines(test, reduced.name())));
      expected.ifPresent(output -> addOutput(output, parts));
    }
    addVersion(transcript, parts);
  }

  private static void addVersion(Transcript transcript, List<String> parts) {
    if (!transcript.version().isEmpty()) {
      parts.add("## Version");
      parts.add(
          Markdown.listing(
              "text",
              (transcript.version() + "\n" + transcript.device()).strip(),
              MOST_COMMANDS / 4));
    }
  }

  /** The page of a run that has no result yet. It has nothing of the user's source or command. */
  public static String whileRunning(
      InterestingnessTest test, Transcript transcript, List<String> opening) {
    List<String> parts = Lists.newArrayList("# " + Headline.title(test, transcript, List.of()));
    parts.add(summary(test, transcript, opening));
    parts.add("The reduction has not ended, so there is no case to report yet.");
    addOutput(transcript.output(), parts);
    addVersion(transcript, parts);
    return PrivatePaths.hide(String.join("\n\n", parts) + "\n", PrivatePaths.foldersOf(test));
  }

  /** The list at the top of a page: what fails, and then the experiments' lines. */
  private static String summary(
      InterestingnessTest test, Transcript transcript, List<String> opening) {
    String failure = "**What fails:** " + sentenceOn(test, transcript);
    return Stream.concat(Stream.of(failure), opening.stream())
        .map("- "::concat)
        .collect(joining("\n"));
  }

  private static String sentenceOn(InterestingnessTest test, Transcript transcript) {
    String words = OwnWords.of(test.failure().signature(), transcript.output());
    String shown =
        Ascii.truncate(
            PrivatePaths.hide(words, PrivatePaths.foldersOf(test)), LONGEST_SIGNATURE, "...");
    return Markdown.text(shown) + (shown.matches("(?s).*[.!?]") ? "" : ".");
  }

  private static void addOutput(String output, List<String> parts) {
    if (!output.isEmpty()) {
      parts.add(Markdown.block("text", output));
    }
  }

  private static String shell(Iterable<String> lines) {
    return Markdown.listing("sh", String.join("\n", lines), MOST_COMMANDS);
  }
}
