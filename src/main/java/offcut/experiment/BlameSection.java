package offcut.experiment;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import offcut.core.Markdown;
import offcut.oracle.InterestingnessTest;
import offcut.store.format.ReportJson;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.llvm.TestStyle;
import offcut.toolchain.message.Signature;

/** Words the blame, and attaches the IR around the pass that bisection has found. */
public final class BlameSection implements Experiment {
  private static final String FIELD = "blame";
  private static final String FOLDER = "blame";

  @Override
  public Map<String, ?> emptyJson() {
    return Map.of(FIELD, Optional.empty());
  }

  @Override
  public List<String> fileNames() {
    return List.of(FOLDER);
  }

  @Override
  public Result run(Investigation investigation) {
    Blame blame = investigation.blame();
    if (blame.stage() == Blame.Stage.UNKNOWN) {
      return Result.NOTHING;
    }
    boolean runs = investigation.reduced().test().runsProgram();
    String place = "the " + Blame.words(blame.job()) + "'s " + Blame.words(blame.stage());
    String pass =
        blame.pass().isEmpty()
            ? ""
            : ", "
                + (runs ? "once " : "in ")
                + Markdown.cell(blame.pass())
                + (runs ? " has run" : "");
    boolean isGuess =
        runs
            && blame.pass().isEmpty()
            && blame.fixingFlags().isEmpty()
            && blame.stage() == Blame.Stage.FRONT_END;
    String where =
        isGuess
            ? "no optional pass was found to matter, which leaves "
                + place
                + ", a required pass or the runtime"
            : place + pass;

    List<String> text = remarksOn(blame, investigation.reduced().test());
    Map<String, String> files = new TreeMap<>();
    blame
        .dumps()
        .forEach((name, ir) -> files.put(FOLDER + "/" + name, TestStyle.withoutSourceName(ir)));
    ReportJson.BlameJson json =
        new ReportJson.BlameJson(
            Blame.words(blame.job()),
            Blame.words(blame.stage()),
            blame.pass(),
            blame.inputFrom(),
            blame.library());
    return new Result(
        text.isEmpty() ? text : List.of("## The pass", String.join(" ", text)),
        Map.of(FIELD, json),
        files,
        List.of(),
        List.of("**Where:** " + where + "."));
  }

  /** What a reader must know of the pass, in sentences. */
  private static List<String> remarksOn(Blame blame, InterestingnessTest test) {
    List<String> text = new ArrayList<>();
    if (test.runsProgram() && !blame.pass().isEmpty()) {
      text.add(
          "Bisection finds where a failure shows, which need not be where it is caused: an earlier pass may be wrong, and this one only expose it.");
    }
    if (test.failure().signature() instanceof Signature.Gap gap
        && !gap.isOfCompile()
        && !blame.pass().isEmpty()) {
      text.add(
          "With that stage's optional passes stopped at the same point in both builds, the gap is there after this pass, and not before it. An earlier pass may prepare it.");
    }
    if (!blame.inputFrom().isEmpty()) {
      text.add(
          "Bisection of the optional passes ends at "
              + Markdown.cell(blame.inputFrom())
              + ", so that pass makes the input that fails. It may be right all the same.");
    }
    if (!blame.library().isEmpty()) {
      text.add(
          "The code is not the program's own: it is "
              + Markdown.cell(blame.library())
              + ", which the program pulls in.");
    }
    if (!blame.dumps().isEmpty()) {
      // A pass that crashes leaves no IR after it.
      String when =
          blame.dumps().size() > 1
              ? "before and after"
              : blame.dumps().keySet().iterator().next().replaceFirst("\\..*", "");
      text.add("The IR " + when + " that pass is in `" + FOLDER + "/`.");
    }
    return text;
  }
}
