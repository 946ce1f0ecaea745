package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import offcut.exec.Folders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of awkward builds share. Their sources are in the folder p. */
abstract class Builds {
  /** Few passes, since these tests are about the command. */
  static final String QUICK = "-o out --no-report --only delete-unused ";

  /** A statement that aborts only where it is optimised. */
  static final String ABORT = "{ int k = 3; if (__builtin_constant_p(k)) __builtin_abort(); }";

  /** Crashes {@code gcc-12 -fopenacc}. */
  static final String CRASH =
      "void f(void) {\nint t[1];\n#pragma acc parallel reduction(+ : t)\n;\n}\n";

  static final String ICE = "internal compiler error";

  Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder.toRealPath());
  }

  /** The run has reduced this failure, and its script shows one with the user's tree gone. */
  void assertReduced(String signature, Offcut.Run run) throws Exception {
    assertEquals(0, run.status(), run.err());
    String found = offcut.json("out/report.json").get("signature").asText();
    assertTrue(found.contains(signature), found + "\n" + run.err());
    Folders.delete(offcut.folder().resolve("p"));
    Offcut.Run again = offcut.execute("out/repro.sh");
    String message = signature.replaceFirst(".* symbol: ", "");
    assertTrue(
        signature.equals("SIGABRT") ? again.status() == 134 : again.err().contains(message),
        again + offcut.read("out/repro.sh"));
  }

  static void assertRefused(int status, String phrase, Offcut.Run run) {
    assertTrue(run.status() == status && run.err().contains(phrase), run.toString());
  }
}
