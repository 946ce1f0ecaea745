package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import offcut.cluster.Placement;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Site;
import offcut.oracle.Finding;
import offcut.report.Lab;
import offcut.store.Report;
import offcut.store.ResultFiles;
import offcut.toolchain.Variant;

/**
 * Runs the result of an output folder once more, with another compiler if asked. It changes
 * nothing.
 */
public final class Check {
  private Check() {}

  public static Lab.Trial run(Path out, Optional<String> compiler)
      throws IOException, InterruptedException {
    Manifest manifest = Manifest.read(out);
    Findings findings =
        manifest
            .findings()
            .orElseThrow(
                () -> Refusal.badInput(out + " holds no result yet; run offcut resume first."));
    Finding finding = findings.shortest();
    if (compiler.isPresent() && finding.command().isEmpty()) {
      throw Refusal.badInput(
          "--compiler needs a run that had a compiler command, and this one had a test script.");
    }
    Source result =
        Source.of(new ResultFiles(out, manifest.resultName(), finding.reproducer().files()).read());
    Placement placement = manifest.settings().placement();
    // A compile needs no cluster, and a program may need its GPUs.
    try (Site runner =
        (finding.reproducer().runsProgram() || placement.launcher().isPresent()
                ? placement
                : Placement.HERE)
            .open(1, manifest.settings().environment(), out, Optional.of(1), note -> {})) {
      Lab lab = new Lab(runner, findings.rate());
      Lab.Setup setup =
          compiler.isPresent()
              ? lab.prepare(new Variant(Variant.Axis.COMPILER, compiler.get()), finding)
              : new Lab.Setup.Ready(finding);
      return setup instanceof Lab.Setup.Ready ready
          ? lab.run(ready.finding(), result)
          : new Lab.Trial(Report.Fate.FAILS_DIFFERENTLY, ((Lab.Setup.Lacking) setup).reason());
    }
  }
}
