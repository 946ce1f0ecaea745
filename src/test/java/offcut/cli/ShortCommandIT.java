package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the result's command keeps of the user's, where the failure's message alone does not decide.
 */
class ShortCommandIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  @Test
  void aFailureOfNvlinkDoesNotBecomeOneOfPtxas() throws Exception {
    offcut.write("a.cu", "__device__ int drag(int);\n__global__ void fly() { drag(0); }\n");
    offcut.reduce("nvlink", "--only delete-unused -- nvcc -arch=sm_80 -rdc=true -dlink a.cu");
  }

  @Test
  void aMissingSymbolKeepsItsCallAsThePlaceAndNoLibraryThatTheHostDoesWithout() throws Exception {
    offcut.write(
        "a.c",
        """
        long sysconf(int);
        void step(long *c, int n) {
        #pragma omp target teams distribute parallel for map(tofrom: c[0:n])
          for (int i = 0; i < n; i++) {
            c[i] -= n;
            c[i] = sysconf(c[i]);
          }
        }
        int main(void) {}
        """);
    offcut.reduce(
        "unresolved symbol sysconf",
        "-- gcc-12 -O2 -fopenmp -foffload-options=-misa=sm_75 a.c -lm");
    assertEquals(6, offcut.json("out/report.json").at("/location/line").asInt());
    assertFalse(offcut.read("out/repro.sh").contains("-lm"), offcut.read("out/repro.sh"));
  }

  @Test
  void aProgramWithNoTargetRegionIsNotMadeToOffload() throws Exception {
    offcut.write("a.c", "int main(void) {\n#ifdef __OPTIMIZE__\n__builtin_abort();\n#endif\n}\n");
    assertEquals(
        0,
        offcut
            .run("-o out --no-report --only delete-unused --run ./a.out -- gcc-12 -O2 a.c")
            .status());
    String script = offcut.read("out/repro.sh");
    assertTrue(script.contains("\n./a.out") && !script.contains("OMP_TARGET_OFFLOAD"), script);
  }
}
