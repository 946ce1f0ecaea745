package offcut.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.core.Markdown;
import offcut.core.Text;
import offcut.experiment.Experiment;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.oracle.InterestingnessTest;
import offcut.store.ReproScript;

/** The text of {@code report.md}. */
final class ReportPage {
  // With these, and the limits of a transcript and of each experiment, a page fits a GitHub issue.
  private static final int MOST_SOURCE = 16_000;
  private static final int MOST_COMMANDS = 4_000;
  private static final int MOST_FILES = 40;
  private static final int LONGEST_SIGNATURE = 150;

  private ReportPage() {}

  static String of(
      ReducedCase reduced,
      List<Experiment.Result> results,
      Map<String, String> environment,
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
      parts.add(
          Stream.concat(
                  Stream.of("**What fails:** " + Markdown.text(failureIn(reduced)) + "."),
                  opening.stream())
              .map("- "::concat)
              .collect(joining("\n")));
    }

    if (!outside.isEmpty()) {
      parts.add(
          "**This report does not stand alone.** Its command needs what is not in the attachment: "
              + outside.stream().limit(MOST_FILES / 4).map(Markdown::cell).collect(joining(", "))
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
      parts.add(Markdown.code(file.getKey()) + ":");
      int share = MOST_SOURCE / Math.min(MOST_FILES, files.size());
      parts.add(Markdown.listing(fence, Text.decode(file.getValue()), share));
    }
    addRuns(reduced, environment, parts);
    parts.addAll(VerdictPage.checks(verdict));
    results.forEach(result -> parts.addAll(result.markdown()));

    return PrivatePaths.hide(
        String.join("\n\n", parts) + "\n", PrivatePaths.foldersOf(reduced.test()));
  }

  /** The failing command and the reference, each with its output, and the compiler's version. */
  private static void addRuns(
      ReducedCase reduced, Map<String, String> environment, List<String> parts) {
    InterestingnessTest test = reduced.test();
    Transcript transcript = reduced.transcript();
    parts.add("## Command");
    List<String> failing = ReproScript.failingLines(test, reduced.name());
    parts.add(shell(Iterables.concat(ReproScript.exports(environment), failing)));
    if (test.failure().isHang() || test.runsProgram()) {
      parts.add("Failure: " + Markdown.text(failureIn(reduced)) + ".");
    }
    addOutput(transcript.output(), parts);
    if (transcript.expected().isPresent()) {
      String expected = transcript.expected().get();
      parts.add(
          "It works when built like this" + (expected.isEmpty() ? ", and prints nothing:" : ":"));
      parts.add(shell(ReproScript.referenceLines(test, reduced.name())));
      addOutput(expected, parts);
    }
    if (!transcript.version().isEmpty()) {
      parts.add("## Version");
      parts.add(Markdown.listing("text", transcript.version(), MOST_COMMANDS / 4));
    }
  }

  private static String failureIn(ReducedCase reduced) {
    String words = OwnWords.of(reduced.test().failure().signature(), reduced.transcript().output());
    return Ascii.truncate(
        PrivatePaths.hide(words, PrivatePaths.foldersOf(reduced.test())), LONGEST_SIGNATURE, "...");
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
