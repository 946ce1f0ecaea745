package offcut.toolchain;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.LocalRunner;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;

/** A compiler that answers the questions that are no tests. */
public record Compiler(Command command, Driver driver, Runner runner, Duration timeout) {
  public static Compiler ask(Command command, Runner runner, Duration timeout)
      throws IOException, InterruptedException {
    List<Step> question = List.of(Step.of(Driver.question(command), Driver.ENVIRONMENT));
    Driver driver =
        command.isFrontEnd()
            ? Driver.ofFrontEnd(command)
            : Driver.of(
                runner
                    .run(new Request(command.fileName(), Source.of(""), question, timeout))
                    .output());
    return new Compiler(command, driver, runner, timeout);
  }

  /**
   * The LLVM tool of this name and of the compiler's version. Its -print-prog-name takes any
   * version.
   */
  public Optional<String> tool(String name) {
    Stream<String> beside =
        driver.jobs().stream()
            .limit(1)
            .flatMap(job -> Executables.realPath(job.get(0)).stream())
            .map(clang -> clang.resolveSibling(name).toString());
    return Stream.concat(
            beside, driver.majorVersion().map(version -> name + "-" + version).stream())
        .filter(tool -> Executables.find(tool).isPresent())
        .findFirst()
        .map(tool -> Compilers.usualName(tool, name));
  }

  /** The command with the compiler that an MPI wrapper runs in its place, and that one's flags. */
  public Optional<Command> unwrapped() throws IOException, InterruptedException {
    if (!Relocation.withoutFolder(command.program()).startsWith("mpi")) {
      return Optional.empty();
    }
    Observation shown =
        runner.run(
            new Request(
                command.fileName(),
                Source.of(""),
                List.of(Step.of(List.of(command.program(), "-show"))),
                timeout));
    return Optional.of(shown)
        .filter(Observation::succeeded)
        .map(line -> ShellWords.split(Text.decode(line.output())))
        .filter(words -> !words.isEmpty())
        .map(
            words ->
                command
                    .by(words.get(0))
                    .withFlags(
                        Stream.concat(
                                command.flags().stream(),
                                Flag.split(words.subList(1, words.size())).stream())
                            .toList()));
  }

  /** The jobs of a command, to be run without their driver in any work folder. */
  public List<List<String>> jobs(Command other) throws IOException, InterruptedException {
    return ask(other, runner, timeout).driver.jobs().stream()
        .map(
            job ->
                job.stream().map(word -> LocalRunner.FOLDER.matcher(word).replaceAll(".")).toList())
        .toList();
  }

  /** One command for each view of the source, each of which preprocesses it. */
  public List<List<String>> views() throws IOException, InterruptedException {
    Command beside = command.besideSource();
    return Preprocessing.views(beside, jobs(beside));
  }

  public Optional<String> preprocess(List<String> view, Source source)
      throws IOException, InterruptedException {
    Observation observed =
        runner.run(
            new Request(command.fileName(), source, List.of(Step.of(view)), timeout)
                .wanting(Preprocessing.OUTPUT));
    return observed.file().filter(text -> observed.succeeded());
  }
}
