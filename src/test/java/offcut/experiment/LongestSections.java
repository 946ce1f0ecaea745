package offcut.experiment;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import offcut.store.format.ReportJson;

/** The experiments' sections of a report, for results that are far too long. */
public final class LongestSections {
  private LongestSections() {}

  public static List<Experiment.Result> of(ReducedCase reduced, String text) {
    ReportJson.Cell cell =
        new ReportJson.Cell("opt", "-O0", ReportJson.Result.FAILS_DIFFERENTLY, text, List.of());
    return List.of(
        new Experiment.Result(
            VariantTable.markdown(Collections.nCopies(500, cell), List.of(), reduced), Map.of()),
        new Experiment.Result(IrReduction.markdown(text, (text + "\n").repeat(100)), Map.of()));
  }
}
