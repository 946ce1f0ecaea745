package offcut.check;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.check.FaultVerdict.Check;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.check.ComputeSanitizer;

/**
 * All checks of one source.
 *
 * @param findings in the order of {@link Defect}
 * @param run the checked program's, by the specification
 * @param onDevice the runs under a vendor's tools, where the checker gets nowhere
 */
record Examination(
    List<Finding> findings, List<Check> checks, CheckedRun run, List<CheckedRun> onDevice) {
  static Examination of(Checker checker, InterestingnessTest test, Source source)
      throws InterruptedException {
    List<CheckedRun> runs =
        new ParallelExecutor(2)
            .map(
                List.of(Variation.THOROUGH, Variation.THOROUGH.watchingAddresses().unfilled()),
                variation -> checker.run(source, variation));
    CheckedRun run = runs.get(0);
    List<Check> checks = new ArrayList<>();
    if (checker.isLowered()) {
      checks.addAll(
          List.of(new Check("races", run.obstacle()), new Check("mappings", run.obstacle())));
    }
    checks.add(new Check("undefined behaviour", run.obstacle()));
    checks.add(new Check("addresses", runs.get(1).obstacle()));
    List<Finding> all = new ArrayList<>(run.findings());
    all.addAll(runs.get(1).findings());
    if (test.command().orElseThrow().hasCSource()) {
      checks.add(new Check("aliasing and order of evaluation", Optional.empty()));
      all.addAll(checker.inspect(source));
    }
    Map<ComputeSanitizer, CheckedRun> onDevice =
        run.ended().isPresent() || !all.isEmpty()
            ? Map.of()
            : new DeviceTools(checker.compiler(), test).run(source);
    onDevice.forEach(
        (tool, own) -> {
          checks.add(new Check(tool.words(), own.obstacle()));
          all.addAll(own.findings());
        });
    // Both builds see some defects. The first finding has the key by which to disturb it.
    Set<List<Object>> seen = new HashSet<>();
    all.removeIf(
        finding ->
            !seen.add(
                List.of(finding.defect(), finding.places(), finding.what(), finding.subject())));
    all.sort(comparing(Finding::defect));
    return new Examination(all, checks, run, List.copyOf(onDevice.values()));
  }
}
