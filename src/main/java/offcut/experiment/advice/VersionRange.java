package offcut.experiment.advice;

import static java.util.Comparator.comparing;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Markdown;
import offcut.core.Source;
import offcut.core.Text;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.store.format.ReportJson;
import offcut.store.format.ReportJson.Cell;
import offcut.toolchain.Compiler;
import offcut.toolchain.CompilerVersions;
import offcut.toolchain.Variant;

/**
 * Says since when the installed versions fail, and writes the script that bisects the compiler's
 * commits.
 */
public final class VersionRange implements Experiment {
  private static final String FIELD = "versions";
  private static final String SCRIPT = "bisect.sh";
  private static final Pattern NUMBER = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.\\d");

  @Override
  public Map<String, ?> emptyJson() {
    return Map.of(FIELD, Optional.empty());
  }

  @Override
  public List<String> fileNames() {
    return List.of(SCRIPT);
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    Compiler own = investigation.compiler();
    Map<Cell, Integer> versions = new HashMap<>();
    for (Cell cell : investigation.cells()) {
      if (cell.vary().equals(Variant.Axis.COMPILER.words())
          && cell.outcome() != ReportJson.Result.FAILS_DIFFERENTLY) {
        Compiler other =
            investigation
                .variants()
                .compiler(
                    CompilerVersions.inPlaceOf(own.command(), cell.value()),
                    investigation.reduced().test());
        String answer =
            other
                .run(Compiler.versionOf(cell.value()).arguments(), Source.of(""), Optional.empty())
                .output();
        Text.find(NUMBER, answer)
            .filter(
                any ->
                    other.family().upstream().project().equals(own.family().upstream().project()))
            .ifPresent(
                found ->
                    versions.put(
                        cell,
                        1000 * Integer.parseInt(found.group(1))
                            + Integer.parseInt(found.group(2))));
      }
    }
    List<Cell> cells =
        investigation.cells().stream()
            .filter(versions::containsKey)
            .sorted(comparing(cell -> versions.getOrDefault(cell, 0)))
            .toList();
    int at = Iterables.indexOf(cells, cell -> cell.value().equals(own.command().program()));
    ReportJson.Versions range = around(cells, at);

    List<String> sentences =
        new ArrayList<>(
            cells.size() > 1 && at >= 0
                ? describe(range, at + 1 < cells.size(), investigation)
                : List.of());
    Optional<String> script = BisectScript.of(investigation.reduced(), own, investigation.blame());
    if (script.isPresent() && range.lastGood().or(range::fixedIn).isPresent()) {
      sentences.add("`" + SCRIPT + "` is for `git bisect run` in the compiler's source tree.");
    }
    return new Result(
        sentences.isEmpty() ? List.of() : List.of("## Since when", String.join(" ", sentences)),
        Map.of(FIELD, range),
        script.map(text -> Map.of(SCRIPT, text)).orElse(Map.of()),
        List.of());
  }

  private static List<String> describe(
      ReportJson.Versions range, boolean hasLater, Investigation investigation)
      throws InterruptedException {
    String firstBad = Markdown.cell(range.firstBad().orElse(""));
    String start =
        range
            .lastGood()
            .map(
                good ->
                    "For the reduced case, the last good version here is "
                        + Markdown.cell(good)
                        + ", and the first bad one "
                        + firstBad
                        + ".")
            .orElse(
                "The oldest version here that fails in this way on the reduced case is "
                    + firstBad
                    + ".");
    if (range.fixedIn().isEmpty()) {
      return hasLater ? List.of(start, "The later versions here fail too.") : List.of(start);
    }
    String fixed = range.fixedIn().get();
    return List.of(
        start,
        Markdown.cell(fixed)
            + (investigation.originalFails(new Variant(Variant.Axis.COMPILER, fixed))
                ? " passes the reduced case, but still fails on the original."
                : " has fixed it."));
  }

  /** The run of failing versions that the user's own is in. */
  private static ReportJson.Versions around(List<Cell> cells, int own) {
    if (own < 0) {
      return new ReportJson.Versions(Optional.empty(), Optional.empty(), Optional.empty());
    }
    int first = own;
    while (first > 0 && cells.get(first - 1).outcome() == ReportJson.Result.FAILS) {
      first--;
    }
    Optional<String> fixed =
        cells.stream()
            .skip(own)
            .filter(cell -> cell.outcome() == ReportJson.Result.PASSES)
            .map(Cell::value)
            .findFirst();
    return new ReportJson.Versions(
        first > 0 ? Optional.of(cells.get(first - 1).value()) : Optional.empty(),
        Optional.of(cells.get(first).value()),
        fixed);
  }
}
