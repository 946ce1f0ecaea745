package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.stream.Stream;
import offcut.core.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --worse} reduces a gap between two builds. */
class WorseIT {
  private static final String QUICK = "-o out -j 2 --only delete-unused --worse ";
  private static final String AMD =
      " --offload-arch=gfx90a --cuda-device-only -nogpulib -nogpuinc -c k.hip";
  private static final String KERNELS =
      """
      __attribute__((global)) void small(int *out) { *out = 1; }
      __attribute__((global)) void large(int *out, int i) {
        volatile int scratch[SIZE];
        scratch[i] = i;
        *out = scratch[*out];
      }
      """;
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private Offcut.Run compare(String measure, String reference, String failing) throws Exception {
    return offcut.run(
        QUICK + measure + " --reference",
        Stream.concat(Stream.of(reference, "--"), Text.words(failing).stream())
            .toArray(String[]::new));
  }

  @Test
  void theKernelWithTheLargestGapStaysAndEachScriptKnowsTheGap() throws Exception {
    offcut.write("k.hip", "#define SIZE (__clang_major__ == 19 ? 400 : 100)\n" + KERNELS);
    Offcut.Run run = compare("stack", "clang++-16 -O2" + AMD, "clang++-19 -O2" + AMD);
    assertEquals(0, run.status(), run.err());
    JsonNode measure = offcut.json("out/report.json").get("measure");
    assertEquals(
        "stack large", measure.get("name").asText() + " " + measure.get("kernel").asText());
    assertEquals(1200, measure.get("value").asInt() - measure.get("reference").asInt(), 16);
    assertEquals("front end", offcut.json("out/report.json").at("/blame/stage").asText());
    assertFalse(offcut.read("out/reduced.hip").contains("small"));
    assertTrue(
        offcut.read("out/report.md").contains("| `clang++-22` |"), offcut.read("out/report.md"));
    assertEquals(1, offcut.run("check out").status());
    assertEquals(0, offcut.run("check out --compiler clang++-22").status());
    assertEquals(1, offcut.execute("out/repro.sh").status());
    assertEquals(1, offcut.execute("sh out/regression/test.sh clang++-19").status());
    assertEquals(0, offcut.execute("sh out/regression/test.sh clang++-16").status());
  }

  @Test
  void aBuildThatIsNoWorseEndsWithBothFigures() throws Exception {
    offcut.write("k.cu", KERNELS);
    Offcut.Run run = compare("stack --by 2", "nvcc -DSIZE=100 -c k.cu", "nvcc -DSIZE=110 -c k.cu");
    assertEquals(3, run.status(), run.err());
    assertTrue(run.err().contains("stack of large: 440 bytes, against 400 bytes"), run.err());
  }

  @Test
  void thePassAtWhichTwoBuildsPartIsNamed() throws Exception {
    offcut.write(
        "k.hip",
        "__attribute__((global)) void k(volatile int *p) {\n  for (int i = 0; i < 12; ++i) p[i] = i;\n}\n");
    Offcut.Run run =
        compare("code-size", "clang++-19 -O2 -fno-unroll-loops" + AMD, "clang++-19 -O2" + AMD);
    assertEquals(0, run.status(), run.err());
    JsonNode blame = offcut.json("out/report.json").get("blame");
    assertEquals(
        "optimiser LoopFullUnrollPass",
        blame.get("stage").asText() + " " + blame.get("pass").asText());
  }
}
