package offcut.experiment.advice;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import offcut.core.Markdown;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.store.OutputFolder;
import offcut.store.format.ReportJson;
import offcut.toolchain.Compiler;
import offcut.toolchain.CompilerVersions;
import offcut.toolchain.Variant;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.upstream.RegressionFiles;
import offcut.toolchain.upstream.TestCase;

/** Writes the case as a test in the form that the compiler's own project has. */
public final class RegressionTest implements Experiment {
  private static final String FOLDER = "regression";

  @Override
  public List<String> fileNames() {
    return List.of(FOLDER);
  }

  @Override
  public Result run(Investigation investigation) throws InterruptedException {
    ReducedCase reduced = investigation.reduced();
    Compiler compiler = investigation.compiler();
    if (reduced.files().size() > 1
        || reduced.test().comparesBuilds()
        || compiler.command().hasSeveralSteps()) {
      return Result.NOTHING;
    }
    InterestingnessTest test = reduced.test();
    TestCase simple =
        new TestCase(
            compiler.bench(reduced.source()),
            reduced.name(),
            reduced.source().text(),
            reduced.language().lineComment(),
            test.run(),
            test.failure().isHang(),
            investigation.blame().stage() == Blame.Stage.ASSEMBLER,
            reduced.transcript().expected().orElse(""),
            test.failure().kind().comparesOutput(),
            investigation.file(OutputFolder.IR),
            newestGood(investigation));
    return compiler
        .family()
        .upstream()
        .regressionTest(simple)
        .map(RegressionTest::section)
        .orElse(Result.NOTHING);
  }

  private static Optional<Workbench> newestGood(Investigation investigation)
      throws InterruptedException {
    for (ReportJson.Cell cell : Lists.reverse(investigation.cells())) {
      if (cell.vary().equals(Variant.Axis.COMPILER.words())
          && cell.outcome() == ReportJson.Result.PASSES) {
        Command other =
            CompilerVersions.inPlaceOf(investigation.compiler().command(), cell.value());
        ReducedCase reduced = investigation.reduced();
        return Optional.of(
            investigation.variants().compiler(other, reduced.test()).bench(reduced.source()));
      }
    }
    return Optional.empty();
  }

  private static Result section(RegressionFiles test) {
    Map<String, String> inFolder = new TreeMap<>();
    test.files().forEach((file, text) -> inFolder.put(FOLDER + "/" + file, text));
    String sentence = Markdown.code(FOLDER + "/" + test.name()) + " " + test.remark();
    return new Result(List.of("## Regression test", sentence), Map.of(), inFolder, List.of());
  }
}
