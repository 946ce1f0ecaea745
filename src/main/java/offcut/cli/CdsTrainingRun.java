package offcut.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import offcut.exec.Folders;
import offcut.toolchain.job.View;

/**
 * Reduces a small program, so that the launcher can put the classes that a run loads into a class
 * data sharing (CDS) archive. Loading them from the jar takes longer than many small reductions.
 */
public final class CdsTrainingRun {
  static final String CODE =
      """
      namespace n { template <class T> struct S { typedef T U; U f; int g(int a) { return a + f; } }; }
      #define N 2
      int main() { n::S<int> s; int v[N] = {1};
      #pragma omp target map(to : v[0 : N])
        for (int i = 0; i < N; ++i) if (v[i]) s.g([&](int k) { return k; }(i)); }
      """;

  private static final String TEST =
      "#!/bin/sh\ngrep -q 'return k' \"$1\" && grep -q typedef \"$1\" && ! grep -q compile \"$1\"\n";

  /** Stands in for a compiler that fails on one line, and that preprocesses by copying. */
  private static final String COMPILER =
      """
      #!/bin/sh
      case " $* " in *" -E "*) exec cp program.cpp %s ;; esac
      ! grep -q 'return k' program.cpp || { echo 'program.cpp:5:1: error: training' >&2; exit 1; }
      """
          .formatted(View.PREPROCESSED);

  /** Makes a program large enough for the code at fault to be extracted. */
  private static final String PADDING = "int table[] = {" + "1, ".repeat(150) + "};\n";

  private CdsTrainingRun() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("offcut-training");
    try {
      String file = Files.writeString(folder.resolve("sample.cpp"), CODE).toString();
      String program = Files.writeString(folder.resolve("program.cpp"), CODE + PADDING).toString();
      String test = script(folder.resolve("test.sh"), TEST);
      String compiler = script(folder.resolve("c++"), COMPILER);
      Main.run(List.of("--help"));
      Main.run(List.of("parse", "--stats", file));
      Main.run(List.of("--out", folder.resolve("out").toString(), test, file));
      Main.run(
          List.of(
              "--out",
              folder.resolve("again").toString(),
              "--no-report",
              "--",
              compiler,
              "-c",
              program));
    } finally {
      Folders.delete(folder);
    }
  }

  private static String script(Path file, String text) throws IOException {
    Files.writeString(file, text);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
        .toString();
  }
}
