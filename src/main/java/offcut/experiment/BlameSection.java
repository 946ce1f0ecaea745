package offcut.experiment;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import offcut.core.Markdown;
import offcut.store.format.ReportJson;
import offcut.toolchain.blame.Blame;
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

    List<String> text = new ArrayList<>();
    if (runs && !blame.pass().isEmpty()) {
      text.add(
          "Bisection finds where a failure shows, which need not be where it is caused: an earlier pass may be wrong, and this one only expose it.");
    }
    if (investigation.reduced().test().failure().signature() instanceof Signature.Gap gap
        && !gap.isOfCompile()
        && !blame.pass().isEmpty()) {
      text.add(
          "With that stage's optional passes stopped at the same point in both builds, the gap is there after this pass, and not before it. An earlier pass may prepare it.");
    }
    if (!blame.inputFrom().isEmpty()) {
      text.add(
          "Without the optional pass "
              + Markdown.cell(blame.inputFrom())
              + ", which makes its input, it does not fail. That pass may be right.");
    }
    if (!blame.library().isEmpty()) {
      text.add(
          "The code is not the program's own: it is "
              + Markdown.cell(blame.library())
              + ", which the program pulls in.");
    }
    Map<String, String> files = new TreeMap<>();
    blame.dumps().forEach((name, ir) -> files.put(FOLDER + "/" + name, ir));
    if (!files.isEmpty()) {
      text.add("The IR before and after that pass is in `" + FOLDER + "/`.");
    }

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
}
