package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a run leaves when it is stopped at some point of its course. */
class StoppedRunIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  /** Writes a compiler that stalls where a condition holds, and that leaves a mark when it does. */
  private void stallingCompiler(String name, String real, String condition) throws Exception {
    offcut.script(
        name,
        "if "
            + condition
            + "; then : >"
            + offcut.folder()
            + "/marks/stalled; sleep 60; fi\nexec "
            + real
            + " \"$@\"");
    Files.createDirectory(offcut.folder().resolve("marks"));
  }

  private String reportOfStall(Process running) throws Exception {
    Path mark = offcut.folder().resolve("marks/stalled");
    Offcut.await(() -> Files.exists(mark));
    running.destroy();
    offcut.finish(running);
    Files.delete(mark);
    return offcut.read("out/report.md");
  }

  @Test
  void aRunThatIsStoppedInItsFirstTestLeavesTheUsersHeadersAndModules() throws Exception {
    offcut.write("src/m.f90", "module m\ninteger i\nend\n");
    offcut.write("inc/loop.h", "!$omp taskloop\n");
    offcut.write("src/a.F90", "use m\n#include \"../inc/loop.h\"\ndo i = 1, 2\nend do\nend\n");
    offcut.script(
        "flang-new", "[ -f " + offcut.folder() + "/slow ] && sleep 60\nexec flang-new-19 \"$@\"");
    offcut.shell("mkdir mods && flang-new-19 -c src/m.f90 -module-dir mods && : >slow");
    assertEquals(
        0,
        offcut
            .run("-o out --max-time 2 -- ./flang-new -fopenmp -Imods -Isrc -c src/a.F90")
            .status());
    offcut.shell("rm -r src inc mods slow");
    assertTrue(offcut.execute("out/repro.sh").err().contains("Taskloop"));
  }

  @Test
  void aRunThatIsStoppedAgainAfterAResumeKeepsTheOutputAndTheVersion() throws Exception {
    offcut.write(
        "a.c",
        "void absent(void);\nint unused;\nint main(void) {\n#pragma omp target\nabsent();\n}\n");
    stallingCompiler("gcc", "gcc-12", "grep -qs absent *.c && ! grep -qs unused *.c");
    reportOfStall(
        offcut.start(
            "-o out -j 1 --no-sandbox --only delete-unused -- ./gcc -fopenmp -foffload=disable a.c"));
    String report = reportOfStall(offcut.start("resume out"));
    assertTrue(
        report.matches(
            "(?s).*undefined reference to `absent.*## Version.*stopped before its end.*"),
        report);
  }

  @Test
  void theCommandFindsItsEmptiedSourcesAndHasItsSettings() throws Exception {
    offcut.write("a.f90", "module m\ninteger i\nend\n");
    offcut.write("b.f90", "use m\ninteger unused\n!$omp taskloop\ndo i = 1, 2\nend do\nend\n");
    stallingCompiler(
        "flang-new", "flang-new-19", "grep -qs taskloop *.f90 && ! grep -qs unused *.f90");
    String report =
        reportOfStall(
            offcut.startBehind(
                "env OMP_NUM_THREADS=3 OMP_TOOL_LIBRARIES=/secret",
                "-o out -j 1 --no-sandbox -- ./flang-new -fopenmp -c a.f90 b.f90"));
    assertTrue(
        report.contains("`reduced-2.f90` is empty")
            && report.contains("export OMP_NUM_THREADS=3")
            && !report.contains("secret"),
        report);
    offcut.shell(
        "python3 -m zipfile -e out/attachment.zip away && test -f away/reduced-2.f90 && test -f out/reduced-2.f90");
  }

  @Test
  void aResultThatHasLostTheDefinitionOfTheMissingSymbolIsNotShown() throws Exception {
    offcut.write(
        "a.c",
        "int absent(void);\nint main(void) {\nint unused;\n#pragma omp target\nabsent();\n}\n");
    offcut.write("b.c", "int absent(void) { return 1; }\n");
    stallingCompiler("gcc", "gcc-12", "grep -qs absent *.c && ! grep -qs unused *.c");
    reportOfStall(
        offcut.start(
            "-o out -j 1 --no-sandbox -- ./gcc -fopenmp -foffload-options=-misa=sm_75 a.c b.c"));
    offcut.shell("cd out && gcc-12 -fopenmp -foffload=disable reduced*.c");
    assertTrue(offcut.execute("out/repro.sh").err().contains("unresolved symbol absent"));
  }
}
