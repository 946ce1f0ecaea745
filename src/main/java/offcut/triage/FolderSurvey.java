package offcut.triage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Refusal;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.oracle.Comparison;
import offcut.pipeline.RunLine;
import offcut.pipeline.RunSettings;
import offcut.store.OutputFolder;
import offcut.toolchain.Command;
import offcut.toolchain.Language;

/**
 * A folder of one-file programs, each built by the same command.
 *
 * @param command with {@code {}} for the file
 * @param typedIn the folder that its relative paths start from
 * @param reference the good command, as one line
 */
public record FolderSurvey(
    Path folder, List<String> command, Path typedIn, Optional<String> reference) implements Survey {
  public static final String EACH = "{}";

  @Override
  public Census take(Examiner examiner) throws IOException, InterruptedException {
    List<Path> files =
        Folders.filesUnder(folder).stream()
            .filter(
                file ->
                    Language.ofFile(file.toString()).isPresent()
                        && !Bundle.isHeader(file.toString()))
            .filter(
                file ->
                    Stream.iterate(
                            file.getParent(),
                            above -> above != null && above.startsWith(folder),
                            Path::getParent)
                        .noneMatch(above -> Files.exists(above.resolve(OutputFolder.MANIFEST))))
            .toList();
    if (files.isEmpty()) {
      throw Refusal.badInput(folder + " holds no C, C++, CUDA or HIP source.");
    }
    Executables.requireCompiler(commandFor(files.get(0)).program());
    reference.ifPresent(line -> commandFor(files.get(0)).reference(line));
    return Census.sum(
        examiner
            .crew()
            .map(
                files,
                file -> {
                  String name = folder.relativize(file).toString();
                  try {
                    return examine(name, commandFor(file), examiner);
                  } catch (Refusal refusal) {
                    return Census.skipping(name, refusal.unlessFault());
                  }
                }));
  }

  private Command commandFor(Path file) {
    return Command.parse(
        command.stream().map(word -> word.replace(EACH, file.toString())).toList(), typedIn);
  }

  private Census examine(String name, Command failing, Examiner examiner)
      throws IOException, InterruptedException {
    RunSettings given = examiner.settings().running();
    UnaryOperator<String> filled =
        line -> line.replace(EACH, ShellWords.quote(failing.source().toString()));
    Optional<String> run = given.run().map(filled);
    Observation observed =
        build(failing, run.map(line -> RunLine.of(line, failing, failing)), 1, examiner);
    if (observed.outcomes().size() == 1) {
      return observed.succeeded()
          ? Census.PASSED
          : Census.of(examiner.ofCompile(name, failing, observed));
    }
    Optional<Command> good = reference.map(failing::reference);
    Optional<String> goodRun = given.referenceRun().map(filled);
    if (!failing.links() && good.isEmpty()) {
      return observed.succeeded()
          ? Census.PASSED
          : Census.of(
              Examiner.ofTool(name, Ailment.COMPILER_CRASH, observed)
                  .by(
                      List.of(
                          new Casualty.Way(
                              failing, given.of(run, good, goodRun, Optional.empty()), Map.of()))));
    }
    Optional<Observation> expected = Optional.empty();
    if (good.isPresent()) {
      expected =
          Optional.of(
              build(
                  good.get(),
                  goodRun.or(() -> run).map(line -> RunLine.of(line, good.get(), failing)),
                  2,
                  examiner));
    }
    Optional<Observation> works = expected.filter(Observation::succeeded);
    if (observed.succeeded()
        && works
            .map(twice -> printsTheSame(twice, observed.last(), given.tolerance()))
            .orElse(true)) {
      return Census.PASSED;
    }
    Casualty casualty = Examiner.ofProgram(name, observed.last(), observed.time());
    return Census.of(
        expected.isPresent() && works.isEmpty()
            ? casualty.onlyListed("it fails under the reference too")
            : casualty.by(
                List.of(
                    new Casualty.Way(
                        failing,
                        given.of(
                            run,
                            good,
                            goodRun,
                            Examiner.hangLimit(observed.last(), works.map(Observation::last))),
                        Map.of()))));
  }

  private static Observation build(
      Command command, Optional<RunLine> line, int runs, Examiner examiner)
      throws IOException, InterruptedException {
    return examiner.compile(
        command,
        line.map(RunLine::copies).orElse(Map.of()),
        line.map(
                known ->
                    Collections.nCopies(
                        runs, examiner.program(known.arguments(), Optional.empty())))
            .orElse(List.of()));
  }

  private static boolean printsTheSame(Observation twice, Outcome run, double tolerance) {
    return new Comparison(tolerance, Set.of())
        .ignoringNoiseIn(twice.outcomes().get(1).printed(), twice.last().printed())
        .isSame(twice.last().printed(), run.printed());
  }
}
