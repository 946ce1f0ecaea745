package offcut.pipeline;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import offcut.core.Source;
import offcut.exec.Executables;
import offcut.exec.Runner;
import offcut.toolchain.Command;

/** A compiler command that fails, with no test script. The user's file is only read. */
public record CompileSubject(Command command) implements Subject {
  @Override
  public Path file() {
    return command.source();
  }

  @Override
  public Confirmed confirm(Source original, Runner runner, Settings settings, Progress progress)
      throws IOException, InterruptedException {
    Executables.requireCompiler(command.program());
    Compiler compiler = Compiler.ask(command, runner, settings.firstTimeout());
    return new CompileFailure(compiler, new Witness(compiler, original, settings, progress).see());
  }

  @Override
  public Consumer<Source> keeper() {
    return source -> {};
  }
}
