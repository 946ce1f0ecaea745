package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.syntax.Lexer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource({"TERM, 143", "KILL, 137"})
  void aSignalLeavesNoTestRunning(String signal, int status) throws Exception {
    Path pid = offcut.folder().resolve("pid");
    offcut.script(
        "test.sh",
        "grep -q needle a.c || exit 1\ngrep -q three a.c && exit\nsleep 900 & echo $! >pid && mv pid '"
            + pid
            + "'; wait");
    Process process = offcut.start("-j 1 --timeout 900 test.sh a.c");
    while (!Files.exists(pid) && process.isAlive()) {
      Thread.sleep(50);
    }
    Path commandLine = Path.of("/proc", Files.readString(pid).strip(), "cmdline");
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
    assertEquals(status, offcut.finish(process).status());
    for (int waits = 0; waits < 600 && isRunning(commandLine); waits++) {
      Thread.sleep(100);
    }
    assertFalse(isRunning(commandLine));
    assertTrue(offcut.read("a.c").contains("needle"));
  }

  /** A process that is dead but not yet reaped has no command line. */
  private static boolean isRunning(Path commandLine) {
    try {
      return Files.readAllBytes(commandLine).length > 0;
    } catch (IOException gone) {
      return false;
    }
  }
}
