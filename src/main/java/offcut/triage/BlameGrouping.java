package offcut.triage;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import offcut.check.FaultVerdict;
import offcut.check.NotTheCompilers;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.AsRun;
import offcut.detect.FailureClassifier;
import offcut.detect.ProgramWatcher;
import offcut.detect.TestOptions;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.experiment.BlameFinder;
import offcut.experiment.Budget;
import offcut.experiment.VariantRunner;
import offcut.input.CommandInput;
import offcut.oracle.InterestingnessTest;
import offcut.session.Settings;
import offcut.toolchain.Compiler;
import offcut.toolchain.blame.Blame;
import offcut.triage.survey.FailingCase;
import offcut.triage.survey.FailingCase.Way;

/**
 * Sorts failing programs by the pass at fault, which takes a few builds of each and no reduction.
 */
record BlameGrouping(Settings settings, Runner runner, int jobs, Set<FaultVerdict.Fault> stopsAt) {

  /** The groups of several members that one pass is at fault for. The others are not in any. */
  List<Group> of(List<Group> singles, Progress progress, BooleanSupplier hasTime)
      throws InterruptedException {
    ListMultimap<String, FailingCase> byPass = LinkedListMultimap.create();
    for (int i = 0; i < singles.size() && singles.size() > 1 && hasTime.getAsBoolean(); i++) {
      progress.stage("blaming " + (i + 1) + " of " + singles.size());
      FailingCase failure = singles.get(i).first();
      passAtFault(failure).ifPresent(pass -> byPass.put(pass, failure));
    }
    return byPass.keySet().stream()
        .filter(pass -> byPass.get(pass).size() > 1)
        .map(
            pass ->
                new Group(
                    List.copyOf(byPass.get(pass)),
                    Optional.empty(),
                    "Each of these passes without " + pass + "."))
        .toList();
  }

  private Optional<String> passAtFault(FailingCase failure) throws InterruptedException {
    Optional<Way> way =
        failure.ways().stream()
            .findFirst()
            .filter(it -> it.running().run().isPresent() && it.command().optimises());
    if (way.isEmpty()) {
      return Optional.empty();
    }
    CommandInput input = new CommandInput(List.of(way.get().command()));
    Map<String, String> files = new TreeMap<>(way.get().dependencies());
    files.putAll(settings.dependencies());
    TestOptions options =
        settings.with(files, way.get().running(), settings.reporting()).testOptions();
    try {
      Source source = Source.of(input.read());
      Compiler compiler = Compiler.ask(way.get().command(), runner, options.firstTimeout());
      InterestingnessTest test =
          new FailureClassifier(
                  compiler,
                  AsRun.UNKNOWN,
                  source,
                  options,
                  stopsAt,
                  ProgramWatcher.NONE,
                  Progress.NONE)
              .classify()
              .test();
      VariantRunner variants = new VariantRunner(runner, input.language(), 1);
      Blame blame =
          new BlameFinder(
                  test,
                  source,
                  variants,
                  new ParallelExecutor(jobs),
                  new Budget(options.firstRunOf(test.timeout())))
              .find();
      return Optional.of(blame.pass())
          .filter(pass -> !pass.isEmpty())
          .map(pass -> pass + " in the " + Blame.words(blame.job()) + "'s job");
    } catch (NotTheCompilers own) {
      // No pass is at fault, and its own run will give the verdict.
      return Optional.empty();
    } catch (OffcutException rejection) {
      // Its reduction will meet the same, and say so.
      rejection.messageOrRethrow();
      return Optional.empty();
    }
  }
}
