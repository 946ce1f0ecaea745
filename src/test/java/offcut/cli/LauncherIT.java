package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs tests through launchers that, like ssh, pass on neither folder nor environment. */
class LauncherIT {
  private static final String ELSEWHERE = "cd / && exec env -i PATH=\"$PATH\" LAUNCHED=1 \"$@\"";

  private Offcut offcut;

  @BeforeEach
  void writeTheCase(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
  }

  @Test
  void aLaunchersOwnFailureIsNoVerdict() throws Exception {
    offcut.script(
        "launch",
        """
        log=$(dirname "$0")/log
        echo "$2" >>"$log"
        [ $(($(wc -l <"$log") % 4)) != 1 ] || { echo 'internal compiler error: Segmentation fault' >&2; exit 1; }
        """
            + ELSEWHERE);
    Files.createDirectory(offcut.folder().resolve("shared space"));
    String result =
        offcut.reduce(
            "internal compiler error",
            "-j 1 --only delete-unused --launcher ./launch --work-dir",
            "shared space",
            "--",
            "gcc-12",
            "-O1",
            "-fopenacc",
            "-S",
            "a.c");
    assertFalse(result.contains("unrelated"), result);
    assertTrue(offcut.read("log").lines().allMatch(script -> script.contains("/shared space/")));
    assertEquals(Map.of(), offcut.snapshot("shared space"));
  }

  @Test
  void aLauncherThatNeverWorksIsNamedAndTheRunResumesWithAnother() throws Exception {
    offcut.script("broken", "echo 'no route to the node' >&2; exit 255");
    Offcut.Run run =
        offcut.run(
            "-o out --no-report --only delete-unused --launcher ./broken -- "
                + Offcut.GCC
                + " a.c");
    assertEquals(1, run.status());
    assertTrue(run.err().contains("no route to the node"), run.err());
    assertTrue(run.err().contains("offcut resume out"), run.err());
    assertEquals(0, offcut.run("resume --launcher env out").status());
    assertFalse(offcut.read("out/reduced.c").contains("unrelated"));
  }

  @Test
  void onlyTheProgramIsLaunchedIfAsked() throws Exception {
    offcut.write(
        "b.c",
        """
        char *getenv(const char *);
        int unrelated;
        int main(void) { return getenv("LAUNCHED") ? 7 : 0; }
        """);
    offcut.script("launch", "cat \"$2\" >>\"$(dirname \"$0\")/log\"\n" + ELSEWHERE);
    Offcut.Run run =
        offcut.run(
            "-o out --anyway --no-report --only delete-unused --launcher ./launch --launch run --run ./a.out -- gcc-12 b.c");
    assertEquals(0, run.status(), run.err());
    assertFalse(offcut.read("out/reduced.c").contains("unrelated"));
    assertTrue(offcut.read("out/reduced.c").contains("LAUNCHED"));
    assertFalse(offcut.read("log").contains("gcc-12"));
  }

  @Test
  void aLaunchedProgramIsConfinedAndGetsTheRuntimesVariablesButNotOurGpus() throws Exception {
    offcut.write("box/data", "mine");
    offcut.write("b.c", "int main(void) { return 7; }\n");
    offcut.script("launch", "cd / && exec env -i PATH=\"$PATH\" CUDA_VISIBLE_DEVICES=3 \"$@\"");
    Path log = Files.createDirectory(offcut.folder().resolve("open")).resolve("log");
    String line =
        "echo $ACC_A $GOMP_B $HIP_C $CUDA_VISIBLE_DEVICES$HIP_VISIBLE_DEVICES >>%s; rm %s; ./a.out"
            .formatted(log, offcut.folder().resolve("box/data"));
    Offcut.Run run =
        offcut.execute(
            "env ACC_A=a GOMP_B=b HIP_C=c CUDA_VISIBLE_DEVICES=0 HIP_VISIBLE_DEVICES=0",
            "sh",
            "-c",
            "\"$0\" -o out --anyway --no-report --only delete-unused --launcher ./launch --allow-write open --run \"$1\" -- gcc-12 b.c",
            Offcut.LAUNCHER,
            line);
    assertEquals(0, run.status(), run.err());
    // The second line is from the test that shows that the failure needs none of the variables.
    assertEquals(List.of("a b c 3", "3"), offcut.read("open/log").lines().distinct().toList());
    assertEquals(Map.of("data", "mine"), offcut.snapshot("box"));
  }

  @Test
  void aWorkFolderThatCannotBeMadeIsNamed() throws Exception {
    Offcut.Run run = offcut.run("--work-dir a.c/x -- " + Offcut.GCC + " a.c");
    assertNotEquals(0, run.status());
    assertTrue(run.err().contains("a.c/x"), run.err());
  }
}
