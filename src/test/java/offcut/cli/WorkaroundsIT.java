package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A workaround leaves a program that the user can go on with, and says what it costs. */
class WorkaroundsIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private JsonNode workaroundsOf(String line) throws Exception {
    Offcut.Run run = offcut.run("-o out -j 2 " + line);
    assertEquals(0, run.status(), run.err());
    return offcut.json("out/report.json").get("workarounds");
  }

  @Test
  void aReductionGoesOnlyWithItsRegionWhichThenRunsOnTheHost() throws Exception {
    offcut.write(
        "a.c",
        "int bins[4];\nvoid count(int n) {\n#pragma acc parallel loop reduction(+ : bins)\n  for (int i = 0; i < n; i++) bins[i % 4]++;\n}\n");
    String found = workaroundsOf("-- gcc-12 -fopenacc -c a.c").toString();
    assertFalse(found.contains("Remove `reduction"), found);
    assertTrue(found.contains("That code then runs on the host"), found);
  }

  @Test
  void aSizeThatOutgrowsALimitIsHalved() throws Exception {
    offcut.write(
        "a.cu",
        "// offcut: keep\n__global__ void k(int *p) { __shared__ int t[TILE * TILE]; t[*p] = 1; *p = t[p[1]]; }\n");
    assertEquals(
        "Put `-DTILE=64` in the place of `-DTILE=128`",
        workaroundsOf("--only delete-unused -- nvcc -DTILE=128 -cubin a.cu")
            .at("/0/description")
            .asText());
  }

  @Test
  void aLinkIsTriedAtTheHighestLevelAndKeepsItsOutput() throws Exception {
    offcut.write(
        "a.cpp",
        "int main(int n, char **) {\n#pragma omp target map(n)\n{ int *p = new int[2]; p[0] = n; n = p[0] + 1; delete[] p; }\nreturn n;\n}\n");
    String flags = "g++-12 -fopenmp -foffload-options=-misa=sm_75 ";
    offcut.write("Makefile", "app:\n\t" + flags + "-c a.cpp\n\t" + flags + "a.o -o app\n");
    JsonNode first = workaroundsOf("--only delete-unused -- make").get(0);
    assertTrue(first.get("description").asText().startsWith("Compile with"), first.toString());
    assertTrue(first.get("command").toString().contains("\"-o\",\"app\""), first.toString());
  }

  @Test
  void aHeaderBelowTheCommandsFolderHoldsThePlaceAndKeepsItsFloatingPoint() throws Exception {
    offcut.write(
        "include/wide.h",
        "__attribute__((device)) inline double narrow(__int128 v) {\n  return (double)v;\n}\n");
    offcut.write(
        "src/a.cu",
        "#include <wide.h>\n__attribute__((device)) void k(double *p, __int128 *v) {\n  *p = narrow(*v);\n}\n");
    String found =
        workaroundsOf(
                "--compilers clang++-19 -- clang++-19 -Iinclude --offload-arch=sm_75 --offload-device-only -nogpulib -nogpuinc -S src/a.cu")
            .toString();
    assertEquals("wide.h", offcut.json("out/report.json").at("/location/file").asText());
    assertFalse(found.contains("(int)"), found);
    assertFalse(
        offcut.read("out/report.md").matches("(?s).*\\| `double narrow.*"),
        offcut.read("out/report.md"));
  }

  @Test
  void aLoopThatCannotLoseItsClauseLosesItsDirective() throws Exception {
    String loop = "do i = 1, 9\n  a(k) = i\n  k = k + 2\nend do\n";
    offcut.write(
        "a.f90",
        "real a(19)\nk = 1\n!$omp parallel do linear(k:2)\n"
            + loop
            + "!$omp end parallel do\nend\n");
    JsonNode first = workaroundsOf("--only delete-unused -- flang-new-19 -fopenmp -c a.f90").get(0);
    offcut.shell("patch -p0 <out/" + first.get("patch").asText());
    assertEquals("real a(19)\nk = 1\n" + loop + "end\n", offcut.read("a.f90"));
  }

  @Test
  void aContinuationLineGoesWithItsLastClause() throws Exception {
    String head = "type t\nreal, allocatable :: e\nend type\ntype(t) v\n!$omp target device(0)";
    offcut.write("a.f90", head + " &\n!$omp map(v)\n!$omp end target\nend\n");
    JsonNode first = workaroundsOf("--only delete-unused -- gfortran-12 -fopenmp -c a.f90").get(0);
    offcut.shell("patch -p0 <out/" + first.get("patch").asText());
    assertEquals(head + "\n!$omp end target\nend\n", offcut.read("a.f90"));
  }

  @Test
  void aMapperIsNotRemoved() throws Exception {
    offcut.write(
        "a.c",
        "struct field { int n, *data; };\n#pragma omp declare mapper(struct field f) map(f, f.data[0:f.n])\n");
    String found = workaroundsOf("--only drop-clause -- gcc-12 -fopenmp -c a.c").toString();
    assertFalse(found.contains("Remove `#pragma"), found);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gcc-12 -fopenmp|c|double twice(double);\\nint main(int n, char **v) {\\n#pragma omp target map(n)\\nn = twice(n);\\nreturn n;\\n}|double twice(double x) { return 2 * x; }",
        "g++-12 -fopenacc|cpp|#pragma acc routine seq\\nint twice(int);\\nint main(int n, char **) {\\n#pragma acc serial copy(n)\\nn = twice(n);\\nreturn n;\\n}|int twice(int x) { return 2 * x; }",
        "gfortran-12 -fopenmp|f90|!$omp target map(n)\\ncall twice(n)\\n!$omp end target\\nend|subroutine twice(n)\\nimplicit none\\ninteger n\\nn = 2 * n\\nend"
      })
  void aFunctionThatOnlyTheHostHasIsCompiledForTheDevice(
      String compiler, String type, String caller, String callee) throws Exception {
    offcut.write("a." + type, caller.translateEscapes() + "\n");
    offcut.write("b." + type, callee.translateEscapes() + "\n");
    String command =
        compiler + " -foffload=nvptx-none -foffload-options=-misa=sm_75 a." + type + " b." + type;
    Offcut.Run run = offcut.run("-o out -j 1 --no-report --only drop-clause -- " + command);
    assertTrue(run.err().contains("Workaround: Compile twice for the device too"), run.err());
    offcut.shell(
        "patch -p0 <out/"
            + offcut.json("out/report.json").at("/workarounds/0/patch").asText()
            + " && "
            + command);
  }

  @Test
  void fortranGetsBothLibrariesOfItsIntrinsics() throws Exception {
    offcut.write(
        "a.f90",
        "real(8) x\nread *, x\n!$acc serial copy(x)\nx = erfc_scaled(x) + bessel_j0(x)\n!$acc end serial\nprint *, x\nend\n");
    Offcut.Run run =
        offcut.run(
            "-o out -j 1 --no-report --only drop-clause -- gfortran-12 -fopenacc -foffload=nvptx-none -foffload-options=-misa=sm_75 a.f90");
    assertTrue(
        run.err().contains("Workaround: Add -foffload-options=-lgfortran -foffload-options=-lm."),
        run.err());
  }

  @Test
  void aWorkaroundThatOnlyPutsOffAMathFunctionSaysSo() throws Exception {
    offcut.write(
        "a.hip", "__attribute__((global)) void k(double *w) { *w = __builtin_exp(*w); }\n");
    Offcut.Run run =
        offcut.run(
            "-o out --only drop-clause --compilers clang++-19 -- clang++-19 -O2 --offload-arch=gfx90a --cuda-device-only -nogpulib -nogpuinc -S a.hip");
    assertEquals(0, run.status(), run.err());
    String report = offcut.read("out/report.md");
    assertTrue(report.matches("(?s).*optnone[^\n]*leave the math function to a link.*"), report);
  }
}
