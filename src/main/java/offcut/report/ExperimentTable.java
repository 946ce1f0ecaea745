package offcut.report;

import com.google.common.collect.ImmutableList;
import offcut.experiment.BlameSection;
import offcut.experiment.DebuggerBacktrace;
import offcut.experiment.Experiment;
import offcut.experiment.GapSection;
import offcut.experiment.IrReduction;
import offcut.experiment.NearbyChanges;
import offcut.experiment.VariantTable;
import offcut.experiment.advice.ExplorerLink;
import offcut.experiment.advice.RegressionTest;
import offcut.experiment.advice.VersionRange;
import offcut.experiment.advice.Workarounds;

/** The table of experiments. */
public final class ExperimentTable {
  /** In the order in which they run, and of their sections in the report. */
  public static final ImmutableList<Experiment> ALL =
      ImmutableList.of(
          new BlameSection(),
          new DebuggerBacktrace(),
          new VariantTable(),
          new GapSection(),
          new NearbyChanges(),
          new Workarounds(),
          new VersionRange(),
          new ExplorerLink(),
          new IrReduction(),
          new RegressionTest());

  private ExperimentTable() {}
}
