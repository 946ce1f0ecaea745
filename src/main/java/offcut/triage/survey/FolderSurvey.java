package offcut.triage.survey;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.detect.RunOptions;
import offcut.exec.Executables;
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.oracle.OutputComparison;
import offcut.store.OutputFolder;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.ReferenceLine;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.RunCommand;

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
  public SurveyResult take(SurveyRunner runner) throws IOException, InterruptedException {
    List<Path> files = new ArrayList<>(Folders.filesUnder(folder));
    files.removeIf(file -> !LanguageTable.isSource(file) || isInOutputFolder(file));
    OffcutException.require(!files.isEmpty(), folder + " holds no C, C++, CUDA or HIP source.");
    // A mistake in a command would otherwise be listed for each file.
    Executables.requireCompiler(commandFor(files.get(0)).program());
    reference.ifPresent(line -> ReferenceLine.parse(line, commandFor(files.get(0))));
    ToolchainCheck toolchain = new ToolchainCheck(runner);
    return toolchain.requireWorking(
        runner.tryEach("trying", files, this::nameOf, file -> tryFile(file, toolchain, runner)));
  }

  private boolean isInOutputFolder(Path file) {
    Path above = file.getParent();
    return above != null
        && above.startsWith(folder)
        && (Files.exists(above.resolve(OutputFolder.MANIFEST)) || isInOutputFolder(above));
  }

  private String nameOf(Path file) {
    return folder.relativize(file).toString();
  }

  private Command commandFor(Path file) {
    List<String> words = command.stream().map(word -> word.replace(EACH, file.toString())).toList();
    return FamilyTable.parse(words, typedIn);
  }

  private SurveyResult tryFile(Path file, ToolchainCheck toolchain, SurveyRunner runner)
      throws InterruptedException {
    Command failing = commandFor(file);
    RunOptions given = runner.options().running();
    String source = ShellWords.quote(failing.source().toString());
    Optional<String> run = given.run().map(line -> line.replace(EACH, source));
    Observation observed =
        run.isEmpty()
            ? runner.compile(failing)
            : build(failing, RunCommand.of(run.get(), failing, failing), 1, runner);
    if (observed.outcomes().size() == 1) {
      return toolchain.ofBuild(
          runner.ofCompile(nameOf(file), failing, observed), failing, observed);
    }

    Optional<Command> good = reference.map(line -> ReferenceLine.parse(line, failing));
    Optional<String> goodRun = given.referenceRun().map(line -> line.replace(EACH, source));
    Optional<Observation> works = Optional.empty();
    if (good.isPresent()) {
      RunCommand line = RunCommand.of(goodRun.or(() -> run).orElseThrow(), good.get(), failing);
      works = Optional.of(build(good.get(), line, 2, runner)).filter(Observation::succeeded);
    }
    if (observed.succeeded()
        && (works.isEmpty() || printsTheSame(works.get(), observed, given.tolerance()))) {
      return SurveyResult.PASSED;
    }
    Step.Role last = failing.links() || good.isPresent() ? Step.Role.PROGRAM : Step.Role.LATER_TOOL;
    FailingCase failure = FailingCase.of(nameOf(file), observed, last);
    RunCommand own = RunCommand.of(run.orElseThrow(), failing, failing);
    Step step = runner.program(own.arguments(), Optional.empty());
    var shared = toolchain.ofRun(failure, observed.last(), failing, own.copies(), step);
    if (shared.isPresent()) {
      return shared.get();
    }
    if (good.isPresent() && works.isEmpty()) {
      return SurveyResult.of(failure.onlyListed("it fails under the reference too"));
    }
    RunOptions running = given.of(run, good, goodRun, SurveyRunner.hangLimit(observed, works));
    FailingCase.Way way = new FailingCase.Way(failing, running, Map.of());
    return SurveyResult.of(failure.reducedBy(List.of(way)));
  }

  private static Observation build(Command command, RunCommand line, int runs, SurveyRunner runner)
      throws InterruptedException {
    Step program = runner.program(line.arguments(), Optional.empty());
    return runner.compile(command, line.copies(), Collections.nCopies(runs, program));
  }

  /** The reference is run twice, so that output that varies from run to run can be ignored. */
  private static boolean printsTheSame(Observation twice, Observation run, double tolerance) {
    return OutputComparison.ignoringNoiseIn(twice, tolerance)
        .isSame(twice.last().printed(), run.last().printed());
  }
}
