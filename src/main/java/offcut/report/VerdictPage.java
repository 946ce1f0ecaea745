package offcut.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.core.Markdown;
import offcut.oracle.InterestingnessTest;

/** What {@code report.md} says of whose bug it is. */
public final class VerdictPage {
  private VerdictPage() {}

  /** The whole page for a failure that was not reduced. */
  public static String of(FaultVerdict verdict, InterestingnessTest test, String failure) {
    List<String> parts = Lists.newArrayList("# " + title(verdict));
    parts.add("**What fails:** " + Markdown.text(failure) + ".");
    parts.addAll(opening(verdict));
    parts.addAll(checks(verdict));
    parts.add("Nothing was reduced. `--anyway` reduces the failure all the same.");
    return PrivatePaths.hide(String.join("\n\n", parts) + "\n", PrivatePaths.foldersOf(test));
  }

  /** For a verdict that is not for a tracker. */
  static String title(FaultVerdict verdict) {
    return verdict.fault() == FaultVerdict.Fault.PROGRAM
        ? "A bug in the program"
        : "A difference in rounding";
  }

  /** The paragraphs after the title. */
  public static List<String> opening(FaultVerdict verdict) {
    List<String> pieces = Splitter.on('`').splitToList(verdict.sentence());
    String sentence =
        IntStream.range(0, pieces.size())
            .mapToObj(i -> i % 2 == 0 ? Markdown.text(pieces.get(i)) : Markdown.code(pieces.get(i)))
            .collect(joining());
    List<String> parts = Lists.newArrayList("**Verdict:** " + sentence);
    if (!verdict.lines().isEmpty()) {
      parts.add(Markdown.block("text", verdict.listing()));
    }
    if (!verdict.advice().isEmpty()) {
      parts.add(Markdown.text(verdict.advice()));
    }
    return parts;
  }

  static List<String> checks(FaultVerdict verdict) {
    Stream<String> rows =
        verdict.checks().stream()
            .map(
                check ->
                    Markdown.row(
                        check.name(),
                        check.obstacle().map(why -> "no: " + Markdown.text(why)).orElse("yes")));
    return verdict.checks().isEmpty()
        ? List.of()
        : List.of("## Checks", Markdown.table(List.of("check", "run to its end"), rows));
  }
}
