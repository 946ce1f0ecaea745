package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Expectation;
import offcut.oracle.Reproducer;
import offcut.toolchain.Command;
import offcut.toolchain.Failure;

/** A compiler command that fails, with no test script. The user's file is only read. */
public record CompileSubject(Command command) implements Subject {
  public static CompileSubject of(List<String> typed) {
    if (Executables.find(typed.get(0)).isEmpty()) {
      throw Refusal.badInput(
          "Cannot find the compiler "
              + typed.get(0)
              + (typed.get(0).contains("/") ? "." : " on PATH."));
    }
    return new CompileSubject(Command.parse(typed));
  }

  @Override
  public Path file() {
    return command.source();
  }

  @Override
  public Confirmed confirm(Source original, Runner runner, Settings settings)
      throws IOException, InterruptedException {
    Compiler compiler = Compiler.ask(command, runner, settings.firstTimeout());
    List<Step> steps = compiler.plainSteps(command.besideSource());
    Observation observed =
        runner.run(new Request(command.fileName(), original, steps, settings.firstTimeout()));
    if (observed.timedOut()) {
      throw Refusal.nothingToReduce("The command did not end within --timeout.");
    }
    if (observed.succeeded()) {
      throw Refusal.nothingToReduce("The command succeeds, so there is no failure to reduce.");
    }
    Failure failure = Failure.of(observed.output(), observed.status());
    Expectation expectation =
        settings
            .match()
            .<Expectation>map(text -> new Expectation.Matches(text, failure))
            .orElse(new Expectation.SameFailure(failure));
    if (!expectation.isMetBy(observed)) {
      throw Refusal.nothingToReduce(
          "The command's output does not match --match; it fails with: " + failure.signature());
    }
    if (settings.match().isEmpty() && !failure.isTelling()) {
      throw Refusal.nothingToReduce(
          "The command ends with "
              + failure.signature()
              + " and no message that offcut knows; name its text with --match.");
    }
    return new CompileFailure(
        compiler,
        failure,
        new Reproducer(
            command.fileName(), steps, expectation, settings.timeoutAfter(observed.time())));
  }

  @Override
  public String testedName(String resultName) {
    return resultName;
  }

  @Override
  public Consumer<Source> keeper() {
    return source -> {};
  }
}
