package offcut.input;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.detect.FirstFailure;
import offcut.detect.TestOptions;
import offcut.detect.kind.TestScript;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.LanguageTable;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.SourceNames;

/**
 * C-Reduce's contract: a script that exits with 0 while the files are still interesting.
 *
 * @param script its arguments, the first FILE's name among them
 * @param folder where offcut was started
 * @param keepsOriginals whether to write FILE.orig
 */
public record ScriptInput(List<String> script, UserFiles files, Path folder, boolean keepsOriginals)
    implements Input {
  private static final String SHELL = "bash";

  public static ScriptInput of(String test, List<Path> operands, boolean keepsOriginals)
      throws IOException {
    Path path =
        Files.exists(Path.of(test)) ? Path.of(test) : Executables.find(test).orElse(Path.of(test));
    OffcutException.require(
        Files.isRegularFile(path),
        "There is no test script " + test + "; to give a compiler command, put -- before it.");
    TestScriptDiagnostics.requireRunnable(path, test);
    return running(List.of(path.toAbsolutePath().normalize().toString()), operands, keepsOriginals);
  }

  /** With shell commands in place of a script. */
  public static ScriptInput ofCommands(String commands, List<Path> operands, boolean keepsOriginals)
      throws IOException {
    return running(List.of(SHELL, "-c", commands, "test"), operands, keepsOriginals);
  }

  private static ScriptInput running(
      List<String> start, List<Path> operands, boolean keepsOriginals) throws IOException {
    List<String> script =
        Stream.concat(start.stream(), Stream.of(UserFiles.nameOf(operands.get(0)))).toList();
    return new ScriptInput(
        script, UserFiles.of(operands), Path.of("").toAbsolutePath(), keepsOriginals);
  }

  @Override
  public String read() {
    return files.read();
  }

  @Override
  public Bundle bundle() {
    return files.bundle();
  }

  @Override
  public Language language() {
    return LanguageTable.forTypes(
        Lists.transform(files.bundle().parts(), part -> SourceNames.extensionOf(part.name())));
  }

  @Override
  public InterestingnessTest draft(TestOptions options) {
    return new InterestingnessTest(
        Optional.empty(),
        files.bundle(),
        options.dependencies(),
        List.of(Step.trusted(script)),
        Optional.empty(),
        TestScript.SUCCESS,
        Optional.empty(),
        options.firstTimeout());
  }

  /** Runs the script until it accepts the original, or says why it never does. */
  public FirstFailure confirm(Source original, Runner runner, TestOptions options)
      throws IOException, InterruptedException {
    InterestingnessTest draft = draft(options);
    Deque<Observation> runs = new ArrayDeque<>();
    FirstFailure.Attempt attempt =
        () -> {
          Observation run = draft.observe(original, runner);
          runs.push(run);
          if (run.wasStopped()) {
            throw OffcutException.nothingToReduce("The test does not end within --timeout.");
          }
          Duration limit = options.timeoutAfter(run.time());
          InterestingnessTest test = draft.expecting(TestScript.acceptedIn(run), limit);
          return run.succeeded() ? Optional.of(test) : Optional.empty();
        };
    Optional<FirstFailure> first = FirstFailure.find(attempt, false, options);
    if (first.isEmpty()) {
      throw OffcutException.nothingToReduce(
          diagnostics().whyNeverTrue(draft, original, runs.element(), runner));
    }
    return first.get();
  }

  public TestScriptDiagnostics diagnostics() {
    Optional<String> file = Optional.of(script.get(0)).filter(program -> !program.equals(SHELL));
    return new TestScriptDiagnostics(file.map(Path::of), files, folder);
  }
}
