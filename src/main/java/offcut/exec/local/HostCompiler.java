package offcut.exec.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import offcut.exec.Executables;

/** Builds one of offcut's own helpers, which are written in C, with a compiler of this machine. */
public final class HostCompiler {
  private HostCompiler() {}

  /**
   * Builds a program with a macro defined. Returns whether any of the C compilers on PATH could.
   */
  static boolean program(Path source, Path output, String macro)
      throws IOException, InterruptedException {
    return build(source, output, "-D" + macro);
  }

  /** The same for a library that is to be preloaded. */
  public static boolean library(Path source, Path output) throws IOException, InterruptedException {
    return build(source, output, "-shared", "-fPIC", "-ldl");
  }

  private static boolean build(Path source, Path output, String... flags)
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
