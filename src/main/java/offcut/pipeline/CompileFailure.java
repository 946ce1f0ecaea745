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
import offcut.oracle.Reproducer;
import offcut.search.Search;
import offcut.toolchain.Command;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;
import offcut.toolchain.Language;

/** A compile that has been seen to fail: how to isolate its source and speed up its test. */
final class CompileFailure implements Subject.Confirmed {
  private final Compiler compiler;
  private final Failure failure;
  private Command command;
  private Reproducer reproducer;

  CompileFailure(Compiler compiler, Failure failure, Reproducer reproducer) {
    this.compiler = compiler;
    this.failure = failure;
    this.reproducer = reproducer;
    command = compiler.command().besideSource();
  }

  @Override
  public Reproducer reproducer() {
    return reproducer;
  }

  @Override
  public List<String> command(String resultName) {
    return command.on(resultName);
  }

  @Override
  public Demands isolate(Search search, Predicate<Source> admissible, Progress progress)
      throws IOException, InterruptedException {
    if (search.tester().test("probe", Source.of("")).reproduces()) {
      throw Refusal.nothingToReduce(
          "The command fails in the same way on an empty file, so "
              + command.fileName()
              + " is not the cause.");
    }
    if (reproducer.expectation() instanceof Expectation.SameFailure && failure.isMissingHeader()) {
      throw Refusal.nothingToReduce(
          command.fileName()
              + " cannot be preprocessed ("
              + failure.signature()
              + "); check the command's include paths.");
    }
    Demands demands = new Demands(command.language() == Language.CPP, true, command.links());
    Reproducer alone = reproducer.withSteps(compiler.plainSteps(compiler.command()));
    search.tester().use(alone.on(compiler.runner()));
    if (new Isolation(compiler, search, demands, admissible).run()) {
      command = compiler.command();
      reproducer = alone;
    } else {
      progress.note(
          "The failure goes away when the headers are expanded, so the result keeps its includes.");
      search.tester().use(reproducer.on(compiler.runner()));
    }
    return demands;
  }

  @Override
  public List<Reproducer> shortcuts() throws IOException, InterruptedException {
    Driver driver = compiler.driver();
    Command quick = command.plus(driver.quickFlags(!failure.followsErrors()));
    List<List<List<String>>> forms = new ArrayList<>();
    for (Command form : List.of(quick.plus(driver.strictFlags(command.language())), quick)) {
      // Jobs that link are told much through the environment, which only the driver sets.
      if (!command.links()) {
        forms.add(compiler.jobs(form));
      }
      forms.add(List.of(form.arguments()));
    }
    Optional<String> decisive =
        Optional.of(Failure.DECISIVE_LINE)
            .filter(line -> reproducer.expectation() instanceof Expectation.SameFailure);
    return forms.stream()
        .filter(jobs -> !jobs.isEmpty())
        .map(
            jobs ->
                reproducer.withSteps(
                    jobs.stream().map(job -> new Step(job, Driver.ENVIRONMENT, decisive)).toList()))
        .toList();
  }
}
