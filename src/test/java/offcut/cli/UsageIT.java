package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import offcut.lang.LanguageTable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input, and the commands that reduce nothing. {@link UsageTest} has most bad usage. */
class UsageIT {
  private static final String FINE = "int fine;\n";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("fine.c", FINE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      2 | There is no file gone.c            | -- gcc-12 -c gone.c
      2 | Unknown option                     | --fast -- gcc-12 -c fine.c
      2 | is not an empty folder             | -o . -- gcc-12 -c fine.c
      3 | The compile fails, so --run never starts | --run ./a.out -- gcc-12 fine.c
      3 | ends within --hang                 | --hang 60 -- gcc-12 -c fine.c
      3 | The command succeeds               | -- gcc-12 -c fine.c
      3 | on an empty file                   | -- gcc-12 -fno-such-flag -c fine.c
      3 | needs a file that cannot be found             | -- gcc-12 -c lost.c
      3 | does not match --match             | --match other -- gcc-12 -O1 -fopenacc -c crash.c
      3 | exits with status 1                | false fine.c
      3 | does not depend on the file        | true fine.c
      """)
  void badInputGetsOneSentence(int status, String cause, String line) throws Exception {
    offcut.write("crash.c", Offcut.ARRAY_REDUCTION);
    offcut.write("lost.c", "#include \"gone.h\"\n");
    Offcut.Run run = offcut.run(line);
    List<String> said = run.err().lines().filter(text -> !text.startsWith("Failure: ")).toList();
    assertEquals(status, run.status(), run.err());
    assertEquals(1, said.size(), run.err());
    assertTrue(said.get(0).startsWith("offcut: ") && said.get(0).contains(cause), run.err());
    assertEquals(FINE, offcut.read("fine.c"));
    assertFalse(Files.exists(offcut.folder().resolve("offcut-out")));
  }

  @Test
  void theStandardLibraryParses() throws Exception {
    offcut.write("all.cpp", "#include <bits/stdc++.h>\n");
    assertEquals(0, offcut.execute("clang++-19 -std=c++20 -E all.cpp -o all.ii").status());
    JsonNode stats = new ObjectMapper().readTree(offcut.run("parse --stats all.ii").out());
    assertTrue(stats.get("tokens").asInt() > 300_000, stats::toString);
    assertTrue(
        stats.get("opaque_tokens").asInt() < stats.get("tokens").asInt() / 50, stats::toString);
    assertTrue(stats.get("nodes").get("concept").asInt() > 0);
  }

  @Test
  void parsePrintsTheTree() throws Exception {
    assertEquals(
        "file\n  declaration ;\n    builtin_type int\n    declarator\n      name\n        part fine\n",
        offcut.run("parse fine.c").out());
  }

  @Test
  void listsItsPassesAndVersion() throws Exception {
    assertEquals(LanguageTable.passes().size(), offcut.run("--list-passes").out().lines().count());
    assertTrue(offcut.run("--version").out().matches("offcut \\d+\\.\\d+\\.\\d+\n"));
  }
}
