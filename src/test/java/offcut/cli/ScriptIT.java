package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.lang.c.syntax.Lexer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code offcut TEST FILE}, and how a run ends. */
class ScriptIT {
  private static final String WORDS = "int one;\nint needle = 2;\nint three;\n";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("a.c", WORDS);
  }

  @Test
  void aCrashIsReducedInPlaceToValidCode() throws Exception {
    offcut.write("sub/a.c", Offcut.ARRAY_REDUCTION);
    offcut.script(
        "test.sh",
        Offcut.GCC + " -w -Wfatal-errors \"$1\" 2>&1 | grep -q 'internal compiler error'");
    assertEquals(0, offcut.run("--n 2 test.sh sub/a.c").status());
    assertEquals(Offcut.ARRAY_REDUCTION, offcut.read("sub/a.c.orig"));
    assertEquals(offcut.read("sub/a.c"), offcut.read("offcut-out/reduced.c"));
    assertTrue(Lexer.size(offcut.read("sub/a.c")).tokens() <= 32);
    assertEquals(
        0,
        offcut
            .execute("gcc-12 -fsyntax-only -Werror=implicit -Werror=return-type sub/a.c")
            .status());
    assertEquals(0, offcut.execute("offcut-out/repro.sh").status());
  }

  @Test
  void aSecondRunLosesNothingOfTheFirst() throws Exception {
    offcut.script("test.sh", "grep -q needle a.c");
    assertEquals(0, offcut.run("./test.sh a.c").status());
    assertEquals("needle\n", offcut.read("a.c"));
    offcut.write("a.c", "long needle;");
    assertEquals(0, offcut.run("./test.sh a.c").status());
    assertEquals(WORDS, offcut.read("a.c.orig"));
    assertEquals("long needle;", offcut.read("a.c.orig.2"));
    assertEquals("needle\n", offcut.read("offcut-out-2/reduced.c"));
  }

  @Test
  void aSliceIsRepairedWithoutAWordFromTheCompiler() throws Exception {
    offcut.write(
        "a.c",
        IntStream.range(0, 400)
            .mapToObj(i -> "static int f" + i + "(int x) { return x + " + i + "; }\n")
            .collect(joining()));
    offcut.script("test.sh", "grep -q f123 a.c && gcc-12 -fsyntax-only -w a.c");
    assertEquals(0, offcut.run("--only slice test.sh a.c").status());
    assertEquals(
        List.of("f123"),
        Pattern.compile("f\\d+")
            .matcher(offcut.read("a.c"))
            .results()
            .map(MatchResult::group)
            .toList());
  }

  @Test
  void aGiganticFileIsCutInChunksFirst() throws Exception {
    offcut.write(
        "a.c",
        IntStream.range(0, 150_000)
            .mapToObj(i -> "int f" + i + "(int x) { return x + 1; }\n")
            .collect(joining()));
    offcut.script("test.sh", "grep -q f7777 a.c");
    assertEquals(0, offcut.run("test.sh a.c").status());
    assertTrue(offcut.read("a.c").matches("f7777\\d?\n"));
    assertTrue(offcut.read("offcut-out/report.json").contains("delete-chunk"));
  }

  @Test
  void aCandidateThatHangsIsRejected() throws Exception {
    offcut.script("test.sh", "grep -q needle a.c || exit 1\ngrep -q three a.c || sleep 600");
    assertEquals(0, offcut.run("--timeout 2 --only delete-unused test.sh a.c").status());
    assertEquals("int needle = 2;\nint three;\n", offcut.read("a.c"));
  }

  @Test
  void maxTimeEndsWithTheBestResultSoFar() throws Exception {
    offcut.script("test.sh", "grep -q needle a.c || exit 1\ngrep -q three a.c || sleep 600");
    Offcut.Run run = offcut.run("--timeout 900 --max-time 3 test.sh a.c");
    assertEquals(0, run.status());
    assertTrue(run.err().contains("Stopped at --max-time"), run.err());
    assertTrue(offcut.read("offcut-out/reduced.c").contains("needle"));
  }
}
