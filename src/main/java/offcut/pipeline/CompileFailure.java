package offcut.pipeline;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Step;
import offcut.names.Demands;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.oracle.Reproducer;
import offcut.search.Search;
import offcut.toolchain.Command;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;
import offcut.toolchain.Language;

/** A command that has been seen to fail: how to isolate its source and speed up its test. */
final class CompileFailure implements Confirmed {
  private final Compiler compiler;
  private final Sighting sighting;
  private Finding finding;

  CompileFailure(Compiler compiler, Sighting sighting) {
    this.compiler = compiler;
    this.sighting = sighting;
    finding = sighting.finding();
  }

  @Override
  public Sighting sighting() {
    return sighting;
  }

  @Override
  public Finding finding() {
    return finding;
  }

  @Override
  public Demands isolate(Search search, Predicate<Source> admissible, Progress progress)
      throws IOException, InterruptedException {
    Command command = compiler.command();
    Reproducer reproducer = finding.reproducer();
    if (search.tester().test("probe", Source.of("")).reproduces()) {
      throw Refusal.nothingToReduce(
          "The command fails in the same way on an empty file, so "
              + command.fileName()
              + " is not the cause.");
    }
    if (failure().filter(Failure::isMissingHeader).isPresent()) {
      throw Refusal.nothingToReduce(
          command.fileName()
              + " cannot be preprocessed ("
              + finding.signature()
              + "); check the command's include paths.");
    }
    Demands demands =
        new Demands(
            command.language() == Language.CPP,
            true,
            command.links() || reproducer.runsProgram(),
            reproducer.runsProgram());
    Reproducer alone = reproducer.compiling(List.of(compiler.plainStep(command).arguments()));
    search.tester().use(alone.on(compiler.runner()));
    Isolation isolation = new Isolation(compiler, search, demands, admissible);
    if (!isolation.expandAll()) {
      progress.note(
          "The test does not hold with the system's headers expanded, so the result keeps those includes.");
      if (!isolation.pasteOwnHeaders()) {
        progress.note(
            "The failure goes away when your own headers are pasted in, so the result needs them too.");
        search.tester().use(reproducer.on(compiler.runner()));
        return demands;
      }
    }
    finding = new Finding(Optional.of(command), finding.reference(), alone);
    return demands;
  }

  @Override
  public List<Reproducer> shortcuts() throws IOException, InterruptedException {
    Driver driver = compiler.driver();
    Command command = finding.command().orElseThrow();
    Reproducer reproducer = finding.reproducer();
    Command quick =
        command.plus(driver.quickFlags(failure().filter(Failure::followsErrors).isEmpty()));
    List<List<List<String>>> forms = new ArrayList<>();
    for (Command form : List.of(quick.plus(driver.strictFlags(command.language())), quick)) {
      // Jobs that link are told much through the environment, which only the driver sets.
      if (!command.links()) {
        forms.add(compiler.jobs(form));
      }
      forms.add(List.of(form.arguments()));
    }
    Step first = reproducer.steps().get(0).decidedBy(failure().map(known -> Failure.DECISIVE_LINE));
    return forms.stream()
        .filter(jobs -> !jobs.isEmpty())
        .map(jobs -> reproducer.withSteps(jobs.stream().map(first::running).toList()))
        .toList();
  }

  private Optional<Failure> failure() {
    return finding.reproducer().expectation() instanceof Expectation.SameFailure same
        ? Optional.of(same.original())
        : Optional.empty();
  }
}
