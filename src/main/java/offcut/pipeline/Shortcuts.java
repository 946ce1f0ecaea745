package offcut.pipeline;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.exec.ObjectCache;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Finding;
import offcut.oracle.Reproducer;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;
import offcut.toolchain.Driver;
import offcut.toolchain.Failure;

/** Faster or stricter forms of a test, best first. None is used before it has been checked. */
final class Shortcuts {
  private Shortcuts() {}

  /** The runner for the shortcuts of a test. */
  static Runner runner(Finding finding, Runner plain) {
    return finding
        .command()
        .filter(command -> command.links() && command.sources().size() > 1)
        .<Runner>map(command -> new ObjectCache(plain, command.sources(), Command::compileOnly))
        .orElse(plain);
  }

  static List<Reproducer> of(Finding finding, Runner runner)
      throws IOException, InterruptedException {
    if (finding.command().isEmpty()) {
      return List.of();
    }
    Command command = finding.command().get();
    Reproducer reproducer = finding.reproducer();
    Compiler compiler = Compiler.ask(command, runner, reproducer.timeout());
    Driver driver = compiler.driver();
    Optional<Failure> failure = finding.failure();
    Command quick =
        command.plus(driver.quickFlags(failure.filter(Failure::followsErrors).isEmpty()));
    List<List<List<String>>> forms = new ArrayList<>();
    for (Command form : List.of(quick.plus(driver.strictFlags(command.language())), quick)) {
      // Jobs that link are told much through the environment, which only the driver sets.
      if (!command.links()) {
        forms.add(compiler.jobs(form));
      }
      forms.add(List.of(form.arguments()));
    }
    Step first = reproducer.steps().get(0).decidedBy(failure.map(known -> Failure.DECISIVE_LINE));
    return forms.stream()
        .filter(jobs -> !jobs.isEmpty())
        .map(jobs -> reproducer.withSteps(jobs.stream().map(first::running).toList()))
        .toList();
  }
}
