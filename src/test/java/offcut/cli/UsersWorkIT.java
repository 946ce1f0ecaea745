package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import offcut.store.Trace;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nothing of the user's is overwritten or disclosed, and a stopped run still answers. */
class UsersWorkIT {
  private static final String WORDS = "int one;\nint needle = 2;\nint three;\n";
  private static final String QUICK = "-o out --only delete-unused ";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("a.c", WORDS);
  }

  private Offcut.Run succeed(Offcut.Run run) {
    assertEquals(0, run.status(), run.err());
    return run;
  }

  @Test
  void anEditThatIsSavedDuringTheRunIsKeptAndTheOwnerStays() throws Exception {
    Path file = offcut.folder().resolve("a.c");
    boolean isRoot = Files.getAttribute(file, "unix:uid").equals(0);
    Object owner =
        Files.getAttribute(isRoot ? Files.setAttribute(file, "unix:uid", 4321) : file, "unix:uid");
    offcut.script(
        "test.sh",
        "grep -q needle a.c || exit\ngrep -q one a.c || ! mkdir %1$s.once || echo 'int mine;' >>%1$s"
            .formatted(file));

    succeed(offcut.run(QUICK + "-j 1 --no-report test.sh a.c"));

    assertTrue(offcut.read("a.c.orig.2").contains("int mine;"));
    assertEquals(
        List.of(WORDS, "int needle = 2;\n"), List.of(offcut.read("a.c.orig"), offcut.read("a.c")));
    assertEquals(owner, Files.getAttribute(file, "unix:uid"));
  }

  @Test
  void aTraceReplacesOnlyATrace() throws Exception {
    Offcut.Run refused = offcut.run("--trace a.c -- gcc-12 -c a.c");
    assertEquals(2, refused.status(), refused.err());
    assertEquals(WORDS, offcut.read("a.c"));

    try (Trace earlier = new Trace(offcut.folder().resolve("t.json"))) {
      earlier.add("pass", 1, "rejected", 0, 0, "worker");
    }
    new Trace(offcut.folder().resolve("t.json")).close();
    assertEquals("[]", offcut.read("t.json"));
  }

  @Test
  void onlyTheVariablesThatTheFailureNeedsAreTold() throws Exception {
    offcut.script("cc", "[ \"$OMP_BUG\" = on ] || exit 0\nexec gcc-12 \"$@\"");
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);

    succeed(
        offcut.execute(
            "env CUDA_API_TOKEN=secret CUDA_HOME=/secret/cuda CUDA_VISIBLE_DEVICES=3 OMP_BUG=on "
                + Offcut.LAUNCHER
                + " "
                + QUICK
                + "--compilers ./cc -- ./cc -fopenacc -S a.c"));

    for (String name : List.of("out/repro.sh", "out/report.md")) {
      assertEquals(
          List.of("export OMP_BUG=on"),
          offcut.read(name).lines().filter(line -> line.startsWith("export")).toList());
    }
    assertEquals(1, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aPrivatePathIsHiddenInTheResultAndTheReport() throws Exception {
    offcut.write("Secret Project/h.h", "_Static_assert(0, __FILE__);\n");
    offcut.write("a.c", "#include <h.h>\n");

    Offcut.Run run =
        succeed(
            offcut.run(
                QUICK + "--compilers gcc-12 -- gcc-12 -c a.c",
                "-I" + offcut.folder() + "/Secret Project"));

    String told =
        offcut.read("out/reduced.c")
            + offcut.read("out/report.md")
            + offcut.read("out/report.json")
            + run.out();
    assertTrue(told.contains("h.h") && !told.contains("Secret") && !told.contains("Project"), told);
  }

  /** The compiler stalls once a function is gone, so the run is stopped in the middle. */
  private Process startStalling(String options, String source) throws Exception {
    offcut.script(
        "cc",
        "[ ! -e %1$s/stall ] || [ ! -s a.c ] || grep -q unrelated a.c || { touch %1$s/stalled; sleep 600; }\nexec gcc-12 \"$@\""
            .formatted(offcut.folder())
            .replace("exec gcc", "case \"$*\" in *'-###'*) exit ;; esac\nexec gcc"));
    offcut.write("stall", "");
    offcut.write("a.c", source);
    return offcut.start(
        "-j 1 -o out --allow-write . --timeout 900 --compilers ./cc "
            + options
            + " -- ./cc -fopenacc -S a.c");
  }

  @Test
  void aSignalLeavesAFormattedResultAndAReport() throws Exception {
    Process process =
        startStalling(
            "--only delete-unused",
            Offcut.ARRAY_REDUCTION.replace(
                "int unrelated(int a) {", "\n\n\nint   unrelated(int a){"));
    Offcut.await(() -> Files.exists(offcut.folder().resolve("stalled")));

    process.destroy();

    assertEquals(143, offcut.finish(process).status());
    assertTrue(
        offcut.read("out/reduced.c").startsWith("int unrelated(int a) {\n"),
        offcut.read("out/reduced.c"));
    assertTrue(offcut.read("out/report.md").contains("was stopped before its end"));
  }

  @Test
  void aStoppedRunNeverShowsMoreThanItsInput() throws Exception {
    String source = Offcut.LARGE_HEADERS + Offcut.ARRAY_REDUCTION;
    Process process = startStalling("--only delete-unused", source);
    Offcut.await(() -> Files.exists(offcut.folder().resolve("stalled")));

    process.destroy();

    String said = offcut.finish(process).err();
    assertTrue(said.contains("tokens with its headers, and your input has"), said);
    assertEquals(source, offcut.read("out/reduced.c"));
    assertEquals(
        offcut.json("out/report.json").get("tokens_before"),
        offcut.json("out/report.json").get("tokens"));
    Files.delete(offcut.folder().resolve("stall"));
    assertTrue(offcut.execute("out/repro.sh").err().contains("internal compiler error"));
    succeed(offcut.run("resume out"));
    assertFalse(offcut.read("out/reduced.c").matches("(?s).*(#include|unrelated).*"));
  }

  @Test
  void maxTimeEndsEvenTheFirstTest() throws Exception {
    offcut.script("test.sh", "[ -e " + offcut.folder() + "/go ] || sleep 600\ngrep -q needle a.c");

    Offcut.Run run = succeed(offcut.run(QUICK + "--max-time 0.5 test.sh a.c"));

    assertTrue(
        run.err().contains("not confirmed") && run.err().contains("offcut resume out"), run.err());
    assertEquals(WORDS, offcut.read("out/reduced.c"));
    offcut.write("go", "");
    succeed(offcut.run("resume out"));
    assertEquals("int needle = 2;\n", offcut.read("a.c"));
  }

  @Test
  void sourcesAreDroppedBeforeTheirHeadersAreExpanded() throws Exception {
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    for (String name : List.of("b", "c", "d")) {
      offcut.write(name + ".c", Offcut.LARGE_HEADERS + "int " + name + ";\n");
    }

    offcut.reduce(
        "internal compiler error",
        "--only delete-unused --trace t.json -- gcc-12 -fopenacc -c b.c a.c c.c d.c");

    assertTrue(
        offcut.json("t.json").findValues("tokens").stream()
            .allMatch(tokens -> tokens.asInt() < 300));
  }

  @Test
  void aDatabaseEntryThatCannotRunHereIsPassedOver() throws Exception {
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    offcut.write(
        "compile_commands.json",
        """
        [{"directory": "%1$s", "file": "a.c", "command": "no-such-cc -c a.c"},
         {"directory": "%1$s/gone", "file": "../a.c", "command": "gcc-12 -c ../a.c"},
         {"directory": "%1$s", "file": "a.c", "command": "gcc-12 -fopenacc -c a.c"}]
        """
            .formatted(offcut.folder()));

    assertFalse(
        offcut
            .reduce("internal compiler error", "--only delete-unused -p . a.c")
            .contains("unrelated"));
  }

  @Test
  void aScriptFindsAFileWhereCReduceOrCVisePutsIt() throws Exception {
    offcut.write("src/b.c", WORDS);
    offcut.script("test.sh", "grep -q needle b.c && grep -q needle src/b.c");

    succeed(offcut.run(QUICK + "--no-report test.sh src/b.c"));

    assertEquals("int needle = 2;\n", offcut.read("src/b.c"));
    succeed(offcut.execute("out/repro.sh"));
  }

  @Test
  void aNameInAnotherEncodingIsSaidToBe() throws Exception {
    offcut.script(
        "go.sh",
        "f=$(printf 'caf\\351.c'); cp a.c \"$f\"; LC_ALL=C \"$1\" -- gcc-12 -c \"$f\"; status=$?; rm \"$f\"; exit $status");

    Offcut.Run run = offcut.execute("./go.sh", Offcut.LAUNCHER);

    assertEquals(2, run.status());
    assertTrue(run.err().contains("not in this locale's encoding"), run.err());
  }
}
