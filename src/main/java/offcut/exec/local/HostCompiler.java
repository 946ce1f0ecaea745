package offcut.exec.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import offcut.exec.Executables;

/** Builds one of offcut's own helpers, which are written in C, with a compiler of this machine. */
public final class HostCompiler {
  private HostCompiler() {}

  /** Returns whether any of the C compilers on PATH has made the output. */
  public static boolean build(Path source, Path output, String... flags)
      throws IOException, InterruptedException {
    for (Path compiler :
        Stream.of("gcc", "cc", "clang")
            .flatMap(name -> Executables.findAnyVersion(name).stream())
            .toList()) {
      ProcessBuilder compile =
          new ProcessBuilder(compiler.toString(), source.toString(), "-o", output.toString());
      compile.command().addAll(List.of(flags));
      compile.environment().put("TMPDIR", String.valueOf(output.getParent()));
      if (compile
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0) {
        return true;
      }
    }
    return false;
  }
}
