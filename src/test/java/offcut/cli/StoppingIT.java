package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import offcut.core.ShellWords;
import offcut.lang.c.syntax.Lexer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals, stray processes, resuming, and a machine that fails. */
class StoppingIT {
  private static final String WORDS = "int one;\nint needle = 2;\nint three;\n";
  private static final String NEEDLES = "grep -q f17x a.c && grep -q f53x a.c && grep -q f91x a.c";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("a.c", WORDS);
  }

  private static String functions() {
    return IntStream.range(0, 100)
        .mapToObj(i -> "int f" + i + "x(int a) { return a + " + i + "; }\n")
        .collect(joining());
  }

  private String path(String name) {
    return ShellWords.quote(offcut.folder().resolve(name).toString());
  }

  /** Starts a run whose tests, after the first few, wait with two stray grandchildren. */
  private Process startStuck() throws Exception {
    offcut.script(
        "test.sh",
        "grep -q needle a.c || exit 1\n{ grep -q three a.c || [ -e "
            + path("go")
            + " ]; } && exit\n"
            + "sleep 900 & echo $! >pids\nsetsid sleep 900 & echo $! >>pids\nmv pids "
            + path("pids")
            + "; wait");
    Process process = offcut.start("-j 1 -o out --timeout 900 test.sh a.c");
    Offcut.await(() -> Files.exists(offcut.folder().resolve("pids")));
    return process;
  }

  private void awaitNoTestsAndNoFolders() throws Exception {
    for (String pid : offcut.read("pids").lines().toList()) {
      Offcut.await(() -> !Offcut.isRunning(pid));
    }
    Offcut.await(() -> offcut.folder().resolve("tmp").toFile().list().length == 0);
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "HUP, 129", "INT, 130", "KILL, 137"})
  void aSignalLeavesNothingBehindAndTheRunGoesOnLater(String signal, int status) throws Exception {
    Process process = startStuck();
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
    Offcut.Run run = offcut.finish(process);
    assertEquals(status, run.status());
    assertEquals(!signal.equals("KILL"), run.err().contains("Go on with: offcut resume out"));
    awaitNoTestsAndNoFolders();
    offcut.write("go", "");
    assertEquals(0, offcut.run("resume out").status());
    assertEquals("needle", offcut.read("a.c").strip());
    assertEquals(WORDS, offcut.read("a.c.orig"));
  }

  @Test
  void aRunThatDiesWithItsWatchdogIsClearedByTheNextAndNoTwoShareAFolder() throws Exception {
    Process process = startStuck();
    Offcut second = new Offcut(Files.createDirectory(offcut.folder().resolve("second")));
    assertTrue(second.run("resume ../out").err().contains("is in use by another run"));
    process
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("verb"))
        .forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().waitFor();
    assertEquals(1, offcut.folder().resolve("tmp").toFile().list().length);
    offcut.write("go", "");
    assertEquals(0, offcut.run("resume out").status());
    awaitNoTestsAndNoFolders();
  }

  @Test
  void aTestThatReadsItsInputLeavesAProcessOrPrintsMuchDoesNoHarm() throws Exception {
    offcut.script(
        "test.sh",
        "cat\nsetsid sleep 900 & echo $! >>"
            + path("pids")
            + "\nmkdir -m 0 locked\ngrep -q three a.c && head -c 200000000 /dev/zero\ngrep -q needle a.c");
    Offcut.Run run =
        offcut.execute(
            "env OFFCUT_JAVA_OPTIONS=-Xmx150m",
            Offcut.LAUNCHER,
            "--no-report",
            "--only",
            "delete-unused",
            "test.sh",
            "a.c");
    assertEquals(0, run.status(), run.err());
    assertEquals("int needle = 2;\n", offcut.read("a.c"));
    awaitNoTestsAndNoFolders();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-o out test.sh a.c",
        "-o out --compilers gcc-12 -- " + Offcut.GCC + " b.c",
        "triage -o out --no-report s -- " + Offcut.GCC + " {}"
      })
  void killedAtRandomInstantsItStillComesToItsEnd(String line) throws Exception {
    offcut.write("a.c", functions());
    offcut.write("b.c", functions() + Offcut.ARRAY_REDUCTION);
    offcut.write("s/c.c", Offcut.ARRAY_REDUCTION);
    offcut.script("test.sh", NEEDLES + " && gcc-12 -fsyntax-only a.c");
    Random random = new Random(line.length());
    Process process = offcut.start(line);
    Offcut.await(() -> Files.exists(offcut.folder().resolve("out/manifest.json")));
    for (int kills = 0;
        kills < 4 && !process.waitFor(random.nextInt(1800), TimeUnit.MILLISECONDS);
        kills++) {
      process.destroyForcibly().waitFor();
      assertEquals(0, offcut.execute("./test.sh").status());
      if (Files.exists(offcut.folder().resolve("out/repro.sh"))) {
        assertEquals(line.contains("test.sh") ? 0 : 1, offcut.execute("out/repro.sh").status());
      }
      process = offcut.start("resume out");
    }
    Offcut.Run run = offcut.finish(process);
    assertEquals(0, run.status(), run.err());
    String result = offcut.read(offcut.find("out", "reduced.c"));
    assertTrue(Lexer.size(result).tokens() <= 32, result);
  }

  @Test
  void resumeRepeatsNothingGoesBackAndNoticesChanges() throws Exception {
    offcut.script("test.sh", "echo >>" + path("calls") + "; grep -q needle a.c");
    assertEquals(0, offcut.run("-j 1 -o out test.sh a.c").status());
    String calls = offcut.read("calls");
    assertEquals(0, offcut.run("resume out").status());
    assertEquals(calls, offcut.read("calls"));

    offcut.script("test.sh", "grep -q needle a.c && grep -q int a.c");
    offcut.write("a.c", "my own edit");
    Offcut.Run back = offcut.run("resume --back-to 1 out");
    assertTrue(back.err().contains("test.sh has changed"), back.err());
    assertEquals(List.of("int", "needle"), Offcut.words(offcut.read("a.c").strip()));
    assertEquals("my own edit", offcut.read("a.c.orig.2"));
    assertEquals(0, offcut.run("resume --back-to 0 out").status());
    assertEquals(2, offcut.run("resume --back-to 9999 out").status());

    offcut.script("test.sh", "exit 1");
    assertTrue(offcut.run("report out").err().contains("no longer fails, now that"));
    offcut.write(
        "out/manifest.json",
        offcut.read("out/manifest.json").replaceFirst("\"version\" : \\d+", "\"version\" : 99"));
    Offcut.Run newer = offcut.run("resume out");
    assertEquals(2, newer.status());
    assertTrue(newer.err().contains("written by a newer offcut"), newer.err());
  }

  @Test
  void aFullDiskStopsTheRunWithItsResultWhole() throws Exception {
    offcut.script(
        "test.sh",
        "grep -q three a.c || [ ! -s a.c ] || cat /dev/zero >>../../../filler\ngrep -q needle a.c");
    offcut.script(
        "small.sh", "mount -t tmpfs -o size=1m none tmp && exec \"$1\" -j 1 -o out test.sh a.c");
    Offcut.Run run = offcut.execute("unshare -rm ./small.sh", Offcut.LAUNCHER);
    assertEquals(1, run.status(), run.err());
    assertTrue(
        run.err().contains("No space left") && run.err().contains("offcut resume out"), run.err());
    assertTrue(offcut.read("a.c").contains("needle") && offcut.read("a.c").contains("three"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"CC a.c", "CC a.c 2>/dev/null", "! CC --not a.c 2>/dev/null"})
  void aCompilerThatVanishesIsNoVerdict(String test) throws Exception {
    offcut.script(
        "cc",
        "grep -q three a.c || ! grep -q needle a.c || rm \"$0\"\nif [ $1 = --not ]; then ! grep -q needle a.c; else grep -q needle a.c; fi");
    offcut.script("test.sh", test.replace("CC", path("cc")));
    Offcut.Run run = offcut.run("-j 1 -o out test.sh a.c");
    assertEquals(1, run.status(), run.err());
    assertTrue(run.err().matches("(?s).*(not found|is gone).*offcut resume out.*"), run.err());
    assertTrue(offcut.read("a.c").contains("needle"));
  }
}
