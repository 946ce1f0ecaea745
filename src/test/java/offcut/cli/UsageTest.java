package offcut.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad usage that is rejected before any compiler or test runs, so it needs no JVM of its own. */
class UsageTest {
  private static final String FINE = "int fine;\n";

  /** In both columns, ~ is a folder that holds fine.c. The compiler is never run. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      There is no file ~/gone.c              | -- true -c ~/gone.c
      Cannot find the compiler no-such-cc    | -- no-such-cc -c ~/fine.c
      names no source file                   | -- gcc-12 --version
      Cannot read the response file          | -- true @~/gone.rsp ~/fine.c
      There is no compile_commands.json      | -p ~ ~/fine.c
      -p takes a build folder and then one   | -p ~ ~/fine.c ~/fine.c
      which --deps names                     | --deps ~/gone.h -- true -c ~/fine.c
      whole compiler command after it        | ~/fine.c --
      Unknown option                         | --fast -- true -c ~/fine.c
      --jobs must be at least 1              | -j 0 -- true -c ~/fine.c
      --run-jobs must be at least 1          | --run-jobs 0 -- true -c ~/fine.c
      --timeout must be a positive number    | --timeout 0 -- true -c ~/fine.c
      --match is not a regular expression    | --match ( -- true -c ~/fine.c
      --match needs a compiler command       | --match a true ~/fine.c
      There is no pass nope                  | --skip nope -- true -c ~/fine.c
      is not an empty folder                 | -o ~ -- true -c ~/fine.c
      There is no test script ~/gone.sh      | ~/gone.sh ~/fine.c
      There is no test script ~/gone.sh      | --deps ~/fine.c ~/gone.sh ~/fine.c
      is not executable                      | ~/fine.c ~/fine.c
      need --run                             | --reference true -- true ~/fine.c
      need a compiler command after --       | --hang 1 true ~/fine.c
      Cannot find the program of --launcher  | --launcher nowhere -- true ~/fine.c
      --launch needs --launcher              | --launch all -- true ~/fine.c
      --launch run needs --run               | --launcher env --launch run -- true ~/fine.c
      There is no file ~/gone.c              | parse ~/gone.c
      needs {}                               | triage -o ~/out ~ -- true
      --reference-build needs --ctest        | triage -o ~/out --reference-build ~ ~
      """)
  void badUsageGetsOneSentence(String cause, String line, @TempDir Path folder) throws IOException {
    Path source = Files.writeString(folder.resolve("fine.c"), FINE);
    String whole = line.matches("(parse|triage) .*") ? line : "-o ~/out " + line;
    List<String> words = new ArrayList<>(Offcut.words(whole));
    words.replaceAll(word -> word.replace("~", folder.toString()));

    String message = errorOf(words, 2);

    assertEquals(1, message.lines().count(), message);
    assertTrue(message.startsWith("offcut: "), message);
    assertTrue(message.contains(cause.replace("~", folder.toString())), message);
    assertEquals(FINE, Files.readString(source));
    assertFalse(Files.exists(folder.resolve("out")));
  }

  @Test
  void aMistakeInCheckAbortsABisection() {
    assertTrue(errorOf(List.of("check"), 128).contains("OUT"));
  }

  private static String errorOf(List<String> words, int status) {
    PrintStream original = System.err;
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      assertEquals(status, Main.run(words), () -> err.toString(UTF_8));
    } finally {
      System.setErr(original);
    }
    return err.toString(UTF_8);
  }
}
