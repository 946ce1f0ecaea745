package offcut.pipeline;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.exec.LocalRunner;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.Command;
import offcut.toolchain.Driver;
import offcut.toolchain.Preprocessing;

/** The user's compiler, for the questions that are no tests. */
record Compiler(Command command, Driver driver, Runner runner, Duration timeout) {
  static Compiler ask(Command command, Runner runner, Duration timeout)
      throws IOException, InterruptedException {
    List<Step> question = List.of(Step.of(Driver.question(command)));
    Observation answer =
        runner.run(new Request(command.fileName(), Source.of(""), question, timeout));
    return new Compiler(command, Driver.of(answer.output()), runner, timeout);
  }

  /** Runs a command as the user would, but for the crash dump, which costs a second compile. */
  Step plainStep(Command plain) {
    List<String> noDump =
        driver.family() == Driver.Family.CLANG ? List.of("-fno-crash-diagnostics") : List.of();
    return Step.of(plain.plus(noDump).arguments(), Driver.ENVIRONMENT);
  }

  /** The jobs of a command, to be run without their driver in any work folder. */
  List<List<String>> jobs(Command other) throws IOException, InterruptedException {
    return ask(other, runner, timeout).driver.jobs().stream()
        .map(
            job ->
                job.stream().map(word -> LocalRunner.FOLDER.matcher(word).replaceAll(".")).toList())
        .toList();
  }

  /** One command for each view of the source, each of which preprocesses it. */
  List<List<String>> views() throws IOException, InterruptedException {
    Command beside = command.besideSource();
    return Preprocessing.views(beside, jobs(beside));
  }

  Optional<String> preprocess(List<String> view, Source source)
      throws IOException, InterruptedException {
    Observation observed =
        runner.run(
            new Request(command.fileName(), source, List.of(Step.of(view)), timeout)
                .wanting(Preprocessing.OUTPUT));
    return observed.file().filter(text -> observed.succeeded());
  }
}
