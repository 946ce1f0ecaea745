package offcut.pipeline;

import java.io.IOException;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Runner;
import offcut.syntax.LineMarkers;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;

/** A compiler command that fails, with no test script. The user's file is only read. */
public record CompileSubject(Command command) implements Subject {
  @Override
  public Source read() {
    return LineMarkers.read(SourceFiles.read(command.source()));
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
