package offcut.pipeline;

import java.io.IOException;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Runner;
import offcut.store.SourceFiles;
import offcut.syntax.LineMarkers;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;

/** A compiler command that fails, with no test script. The user's files are only read. */
public record CompileSubject(Command command) implements Subject {
  @Override
  public Source read() {
    return LineMarkers.read(
        Bundle.of(command.sources())
            .join(command.origin().sources().stream().map(SourceFiles::read).toList()));
  }

  @Override
  public boolean isC() {
    return command.isC();
  }

  @Override
  public String resultName() {
    return Subject.resultNameFor(command.fileName());
  }

  @Override
  public Confirmed confirm(Source original, Runner runner, Settings settings, Progress progress)
      throws IOException, InterruptedException {
    Executables.requireCompiler(command.program());
    Compiler compiler = Compiler.ask(command, runner, settings.firstTimeout());
    return new CompileFailure(compiler, new Witness(compiler, original, settings, progress).see());
  }
}
