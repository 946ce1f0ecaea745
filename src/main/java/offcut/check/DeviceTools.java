package offcut.check;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.Compiler;
import offcut.toolchain.check.ComputeSanitizer;
import offcut.toolchain.command.Command;

/**
 * Runs a program under its GPU vendor's checkers, for one that offcut's own cannot build. They
 * watch the reference if that runs on the device, since a miscompiled program has defects too.
 */
record DeviceTools(Compiler compiler, InterestingnessTest test) {
  private static final int SLOWDOWN = 20;

  /** None where there is no such tool, or the program does not run on a device. */
  Map<ComputeSanitizer, CheckedRun> run(Source source) throws InterruptedException {
    Command failing = test.command().orElseThrow();
    Optional<ReferenceBuild> reference =
        test.reference().filter(good -> !good.run().isKeptOnHost());
    if (!test.usesDevice()
        || !ComputeSanitizer.serves(failing)
        || (reference.isEmpty() && test.failure().isHang())) {
      return Map.of();
    }
    Command command = reference.map(ReferenceBuild::command).orElse(failing);
    boolean isOwn = command.program().equals(failing.program());
    Step compile =
        Compiler.step(
            command
                .withSourceFolders()
                .plus(isOwn ? compiler.family().checks().deviceLineFlags(command) : List.of()));
    Step run = reference.map(ReferenceBuild::run).orElse(test.run().orElseThrow());
    Step.Limits limits = Step.Limits.of(run.limits().orElseThrow().time().multipliedBy(SLOWDOWN));
    List<ComputeSanitizer> tools = List.of(ComputeSanitizer.values());
    compiler.runner().run(test.request(source, List.of(compile.cached())));
    List<Observation> all =
        new ParallelExecutor(tools.size())
            .map(
                tools,
                tool ->
                    compiler
                        .runner()
                        .run(
                            test.request(
                                source,
                                List.of(
                                    compile.cached(), run.behind(tool.wrapper()).within(limits)))));
    Map<ComputeSanitizer, CheckedRun> runs = new EnumMap<>(ComputeSanitizer.class);
    for (int i = 0; i < tools.size(); i++) {
      ComputeSanitizer tool = tools.get(i);
      Observation observed = all.get(i);
      Optional<String> obstacle =
          Optional.of("it does not get to its summary")
              .filter(any -> !observed.last().said().contains(" SUMMARY: "));
      runs.put(
          tool,
          new CheckedRun(
              Optional.of(observed),
              obstacle,
              tool.findingsIn(observed.last().said()),
              false,
              Optional.empty()));
    }
    return runs;
  }

  Set<Defect> defectsOf(Source source) throws InterruptedException {
    return run(source).values().stream()
        .flatMap(run -> run.findings().stream())
        .map(Finding::defect)
        .collect(toImmutableSet());
  }
}
