package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests that fail only at times. They count their runs, so that chance decides nothing. */
class FlakyIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("a.c", "int one;\nint needle;\nint often;\nint two;\nint three;\n");
  }

  private void test(String lines) throws IOException {
    String count = offcut.folder().resolve("count").toString();
    offcut.script(
        "test.sh",
        "grep -q needle a.c || exit 1\necho >>"
            + count
            + "\nrun=$(wc -l <"
            + count
            + ")\n"
            + lines);
  }

  private String reduce(String options) throws Exception {
    Offcut.Run run = offcut.run("-j 1 --only delete-unused " + options + " test.sh a.c");
    assertEquals(0, run.status(), run.err());
    return run.err();
  }

  @Test
  void aFailureInOneRunOfThreeIsReducedWhole() throws Exception {
    test("[ $((run % 3)) = 0 ]");
    assertTrue(reduce("").contains("flaky"));
    assertEquals("int needle;\n", offcut.read("a.c"));
  }

  @Test
  void itDoesNotDriftToARarerFailure() throws Exception {
    test("if grep -q often a.c; then [ $((run % 2)) = 0 ]; else [ $((run % 9)) = 0 ]; fi");
    reduce("");
    assertEquals("int needle;\nint often;\n", offcut.read("a.c"));
  }

  @Test
  void aSteadyFailureThatTurnsFlakyIsGoneBackFrom() throws Exception {
    String rare = offcut.folder().resolve("rare").toString();
    test("grep -q often a.c || { echo >>" + rare + "; [ $(wc -l <" + rare + ") -le 3 ]; }");
    assertTrue(reduce("").contains("going back"));
    assertEquals("int needle;\nint often;\n", offcut.read("a.c"));
  }

  @Test
  void repeatSaysHowManyRunsACandidateGets() throws Exception {
    test("[ $((run % 5)) = 0 ]");
    assertEquals(3, offcut.run("--repeat 2 test.sh a.c").status());
    reduce("--repeat 5");
    assertEquals("int needle;\n", offcut.read("a.c"));
  }

  @Test
  void aProgramThatIsFlakyOnlyBesideTheExperimentsPassesNoneByLuck() throws Exception {
    offcut.write(
        "b.c",
        "// offcut: keep\nvoid abort(void);\nint main(void) {\nint k = 3;\nif (__builtin_constant_p(k)) abort();\n}\n");
    String run =
        "cd "
            + offcut.folder()
            + " && grep -qs 'phase.*reporting' out/manifest.json && echo >>count && [ $(($(wc -l <count) % 2)) = 0 ]";
    offcut.script("run.sh", "if (" + run + "); then exit 0; fi\nexec ./a.out");
    Offcut.Run ended =
        offcut.run(
            "-o out -j 1 --no-sandbox --only delete-unused --compilers clang-19 --run ./run.sh -- clang-19 -O2 b.c");
    assertTrue(ended.err().contains("withdrawn"), ended.err());
    String report = offcut.read("out/report.md");
    assertTrue(
        report.contains("about 50% of runs")
            && report.contains("| `-O2` | fails |")
            && report.contains("| `-O3` | fails |")
            && report.contains("Compile with `-O0`"),
        report);
  }
}
