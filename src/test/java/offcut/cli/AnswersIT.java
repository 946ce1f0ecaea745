package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.exec.Folders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The place and the workaround come first, and a stopped run can be used. */
class AnswersIT {
  private static final String QUICK = "-o out -j 2 --only delete-unused ";
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private String reportOf(String line) throws Exception {
    Offcut.Run run = offcut.run(line);
    assertEquals(0, run.status(), run.err());
    return offcut.read("out/report.md");
  }

  private void applyPatchOf(int workaround) throws Exception {
    String patch =
        offcut.json("out/report.json").at("/workarounds/" + workaround + "/patch").asText();
    offcut.shell("patch -p0 <out/" + patch);
  }

  @Test
  void aMissingLibraryIsNamedWhileTheReductionRunsAndAStopKeepsIt() throws Exception {
    offcut.write(
        "src/lib/root.h",
        "#include \"../../common/math.h\"\nstatic float root(float x) { return SQRT(x); }\n");
    offcut.write("common/math.h", "#define SQRT __builtin_sqrtf\n");
    offcut.write("src/lib/unread.h", "secret\n");
    offcut.write(
        "src/a.c",
        "/* Licence. */\n".repeat(200)
            + "#include <root.h>\nint main(int n, char **v) {\nfloat x = n;\n#pragma omp target map(x)\nx = root(x);\nreturn x;\n}\n");
    Process running =
        offcut.start(
            "-o out -j 2 -- gcc-12 -O2 -fopenmp -foffload-options=-misa=sm_75 -DCUSTOMER -Isrc -Isrc/lib src/a.c -lm");
    Offcut.await(
        () -> {
          try {
            return offcut.json("out/report.json").at("/location/line").isInt()
                && offcut.read("out/report.md").contains("-lm`");
          } catch (IOException notYet) {
            return false;
          }
        });
    running.destroy();
    Offcut.Run run = offcut.finish(running);
    assertTrue(
        run.err().contains("Workaround: Add -foffload-options=-lm.") && !run.err().contains("Done"),
        run.err());
    String report = offcut.read("out/report.md");
    for (String wanted :
        List.of(
            "stopped before its end",
            "-foffload-options=-lm",
            "unresolved symbol sqrtf",
            "12.2",
            "**In the original:**")) {
      assertTrue(report.contains(wanted), report);
    }
    assertFalse(report.matches("(?s).*(Licence|CUSTOMER|stand alone).*"), report);
    offcut.shell("rm -r src common && python3 -m zipfile -e out/attachment.zip away");
    assertTrue(offcut.execute("sh away/repro.sh").err().contains("unresolved symbol sqrtf"));
    assertFalse(
        offcut
            .snapshot("away")
            .toString()
            .matches("(?s).*(secret|CUSTOMER|" + offcut.folder() + ").*"));
  }

  @Test
  void aSimplerDirectiveIsAPatchThatKeepsTheUsersText() throws Exception {
    String text =
        "subroutine s(a)\r\n  real a(9)\r\n  !$omp target teams distribute parallel do ! Mine.\r\n  do i = 1, 9\r\n    a(i) = 2\r\n  end do\r\nend\r\n";
    offcut.write("my src/a.f90", text);
    assertEquals(0, offcut.run(QUICK + "-- flang-new-19 -fopenmp -c", "my src/a.f90").status());
    applyPatchOf(0);
    assertEquals(
        text.replace(
            "  !$omp target teams distribute parallel do ! Mine.",
            "! Mine.\r\n  !$omp target parallel do"),
        offcut.read("my src/a.f90"));
    assertTrue(offcut.read("out/report.md").contains("Leave out `-fopenmp`"));
  }

  @Test
  void anErrorOfTheHostsFrontEndNamesNoGpuAndLosesItsClause() throws Exception {
    offcut.write(
        "a.f90",
        "type t\nreal, allocatable :: e\nend type\ntype(t) v\n!$omp target map(v)\n!$omp end target\nend\n");
    String report =
        reportOf(
            QUICK
                + "-- gfortran-12 -fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_75 -c a.f90");
    assertFalse(report.matches("(?s).*(NVPTX|gfx|misa|## Since when|## Where it fails).*"), report);
    assertTrue(report.contains("**Meanwhile:** Remove the clause `map(v)` at `a.f90:5`"), report);
  }

  @Test
  void aNearbyChangeIsCarriedBackIntoTheUsersHeader() throws Exception {
    offcut.write(
        "inc/sum.h",
        "static void sum(int order, double *out) {\n  double terms[order];\n  terms[0] = out[1];\n  *out = terms[0];\n}\n");
    offcut.write(
        "a.c",
        "#include <sum.h>\nvoid run(int n, double *p) {\n#pragma omp target\nsum(n, p);\n}\n");
    String command =
        "clang-16 -Iinc -fopenmp --offload-arch=sm_70 --offload-device-only -nogpulib -nogpuinc -S a.c";
    String report = reportOf("-o out -j 2 --compilers clang-16 -- " + command);
    assertTrue(
        report.contains("large enough for your data, write `double terms[8];` at `sum.h:2`"),
        report);
    assertFalse(report.matches("(?s).*(fails .through|cuda-feature|## IR).*"), report);
    applyPatchOf(0);
    offcut.shell(command);
  }

  @Test
  void anOrdinaryMistakeGetsItsLineAndNoBugReport() throws Exception {
    offcut.write("a.c", "int f(void) {\n  int x = 1;\n  x++\n  return x;\n}\n");
    offcut.write("Makefile", "a.o: a.c\n\tgcc-12 -c a.c\n");
    offcut.write("b.f90", "implicit none\nreal x\nx = y\nend\n");
    for (String command : List.of("make", "gfortran-12 -c b.f90")) {
      Folders.delete(offcut.folder().resolve("out"));
      Offcut.Run run = offcut.run("-o out -- " + command);
      assertEquals(4, run.status(), run.err());
      assertTrue(run.out().matches("(?s).*An ordinary error.*\\.(c|f90):3: x.*"), run.out());
      assertFalse(Files.exists(offcut.folder().resolve("out/attachment.zip")));
    }
  }

  @Test
  void aGpuWithNoProcessorIsToldToNameOne() throws Exception {
    offcut.write(
        "a.c",
        "__attribute__((amdgpu_kernel)) void k(__attribute__((address_space(1))) int *q) { *q = 0; }\n");
    String report = reportOf(QUICK + "--compilers clang-19 -- clang-19 --target=amdgcn -S a.c");
    assertTrue(
        report.contains("the device's back end")
            && report.contains("**Meanwhile:** Name your GPU, as in `-mcpu=gfx90a`"),
        report);
    String ir = offcut.read("out/reduced.ll");
    assertTrue(
        ir.contains("-filetype=null")
            && !ir.matches("(?s).*(%\\d|undef|poison|null,|attributes).*"),
        ir);
  }

  @ParameterizedTest
  @CsvSource({"clang-22 -O2, 0", "clang-19 -O2, 70", "clang-19 -O2 -flto -fuse-ld=lld-19, 0"})
  void aPassOfTheBackEndIsCalledOne(String compiler, int functions) throws Exception {
    String others =
        IntStream.range(0, functions)
            .mapToObj(
                i -> "int a_function_with_a_long_name_" + i + "(int x) { return x * " + i + "; }\n")
            .collect(joining());
    offcut.write(
        "a.c",
        others
            + "void abort(void);\nvolatile long p, q;\nint main(void) {\n{ char a[100]; p = (long)a; }\n{ char b[100]; q = (long)b; }\nif (p == q) abort();\n}\n");
    offcut.write("private.txt", "secret");
    offcut.write("needed.txt", "input");
    Offcut.Run run =
        offcut.run(
            "-o out -j 2 --only drop-clause --deps private.txt --compilers "
                + Offcut.words(compiler).get(0)
                + " --run",
            Stream.concat(
                    Stream.of("./a.out <needed.txt >out.txt", "--"),
                    Offcut.words(compiler + " -I/var/lib a.c").stream())
                .toArray(String[]::new));
    assertEquals(0, run.status(), run.err());
    JsonNode blame = offcut.json("out/report.json").get("blame");
    assertEquals("back end", blame.get("stage").asText());
    assertFalse(blame.get("pass").asText().isEmpty());
    assertTrue(run.out().endsWith("read them before you post it: needed.txt.\n"), run.out());
    offcut.shell("python3 -m zipfile -e out/attachment.zip away");
    assertFalse(
        offcut
            .snapshot("away")
            .toString()
            .matches("(?s).*(secret|/var/lib|" + offcut.folder() + ").*"));
  }

  @Test
  void aLitTestRunsTheProgramThatItHasBuilt() throws Exception {
    offcut.write(
        "a.c",
        "// offcut: keep\nvoid abort(void);\nint main(void) {\n#if __clang_major__ < 20\nint k = 3;\nif (__builtin_constant_p(k)) abort();\n#endif\n}\n");

    Offcut.Run run =
        offcut.run(
            QUICK + "--compilers clang-22 --run",
            "./a.out >out.txt",
            "--",
            "clang-19",
            "-O2",
            "a.c");
    assertEquals(0, run.status(), run.err());
    assertTrue(
        offcut
            .read("out/report.md")
            .contains("fails with the tools of `clang-19`, and passes with"),
        offcut.read("out/report.md"));
    assertFalse(offcut.read("out/regression/lit.cfg.py").contains("execute_external"));
  }

  @Test
  void aResultDeclaresTheLaunchThatOtherVersionsNeed() throws Exception {
    offcut.write(
        "a.cu",
        "// offcut: keep\n__attribute__((global)) void k() {}\n#ifndef __CUDA_ARCH__\nstatic_assert(__clang_major__ > 16, \"too old\");\n#endif\n");
    String report =
        reportOf(
            QUICK
                + "--match too.o.d --compilers clang++-19 -- clang++-16 --offload-arch=sm_80 -nogpuinc -nogpulib --cuda-host-only -c a.cu");
    assertTrue(report.contains("| `clang++-19` | **passes** |"), report);
    assertTrue(offcut.read(".out").contains("is%3Aissue+too+old"), offcut.read(".out"));
  }

  @Test
  void aToolchainThatFailsOnEmptyFilesGetsAReport() throws Exception {
    offcut.write("a.cu", "__global__ void a() {}\n");
    offcut.write("b.cu", "__global__ void b() {}\n");
    String result =
        offcut.reduce("fatbinData", "-- nvcc -arch=sm_80 -Xcompiler -fPIC,-flto -shared a.cu b.cu");
    assertTrue(result.isBlank() && offcut.read("out/repro.sh").contains("-flto"), result);
  }

  @Test
  void aFunctionThatOnlyReachesAFaultAtFileScopeIsNotItsPlace() throws Exception {
    offcut.write(
        "a.cu",
        """
    struct Link { Link *to; int n; };
    __attribute__((device)) Link ring = {&ring, 1};
    __attribute__((device)) int follow(Link *at) { return at->to->n; }
    """);
    offcut.reduce(
        "Circular",
        "-- clang++-22 -O2 --offload-arch=sm_60 --offload-device-only -nogpulib -nogpuinc -S a.cu");
    assertEquals("", offcut.json("out/report.json").at("/location/function").asText());
  }

  @Test
  void aStatementIsABetterPlaceThanTheHeaderOfItsFunction() throws Exception {
    offcut.write(
        "a.c",
        "void release(int *lock) {\n#pragma omp target\n{\nlock[1]++;\n__atomic_store_n(lock, 1, __ATOMIC_RELEASE);\n}\n}\n");
    offcut.reduce(
        "AtomicStore",
        "-- clang-16 -O2 -fopenmp --offload-arch=sm_60 --offload-device-only -nogpulib -nogpuinc -S a.c");
    assertEquals(5, offcut.json("out/report.json").at("/location/line").asInt());
  }

  @Test
  void aGpuThatPtxasHasDroppedIsReplacedAndADevicesLinkGetsNoExplorerLink() throws Exception {
    offcut.write("a.c", "int main(void) {\n#pragma omp target\n;\n}\n");
    Offcut.Run run = offcut.run("-o out --only delete-unused -- gcc-12 -fopenmp a.c");
    assertEquals(0, run.status(), run.err());
    assertTrue(
        offcut
            .json("out/report.json")
            .at("/workarounds/0/description")
            .asText()
            .contains("-misa=sm_75"),
        run.err());
    assertTrue(offcut.json("out/report.json").get("compiler_explorer").isNull());
  }

  @Test
  void aSymbolThatOnlyTheDeviceLacksStaysMissingThere() throws Exception {
    offcut.write(
        "a.c", "int f(int);\nint main(void) {\n  int x = f(0);\n#pragma omp target\n  f(x);\n}\n");
    offcut.write("b.c", "int f(int x) { return x; }\n");
    Offcut.Run run =
        offcut.run(
            "-o out --no-report --only drop-directive,delete-statement -- gcc-12 -fopenmp -foffload-options=-misa=sm_75 a.c b.c");
    assertEquals(0, run.status(), run.err());
    assertTrue(offcut.read("out/reduced.c").contains("#pragma omp target"), run.out());
  }

  @Test
  void theHostKeepsTheLibraryThatTheDeviceLacks() throws Exception {
    offcut.write(
        "a.c",
        "double erfc(double);\nint main(int n, char **v) {\n#pragma omp target map(n)\nn = erfc(n);\n}\n");
    String report =
        reportOf(
            QUICK + "--compilers gcc-12 -- gcc-12 -fopenmp -foffload-options=-misa=sm_75 a.c -lm");
    assertTrue(report.contains("| `offload off` | **passes** |"), report);
  }

  @Test
  void relocatableCodeIsNoWorkaroundForAnErrorThatItOnlyPutsOff() throws Exception {
    offcut.write(
        "a.cu",
        "__global__ void k(int *p) {\n  __shared__ int t[20000];\n  t[*p] = 1;\n  *p = t[p[1]];\n}\n");
    String report = reportOf(QUICK + "-- nvcc -cubin a.cu");
    assertFalse(report.contains("-rdc"), report);
    assertFalse(report.contains("Remove `__"), report);
  }

  @Test
  void anErrorOfOneOfNvccsArchitecturesIsTheDevicesFrontEnds() throws Exception {
    offcut.write(
        "a.cu",
        "// offcut: keep\n__global__ void k(double *p) { atomicAdd(p, 1.0); __nanosleep(__reduce_add_sync(1, 1)); }\n");
    String report =
        reportOf(
            QUICK
                + "--match __reduce_add_sync --compilers nvcc -- nvcc -gencode arch=compute_80,code=sm_80 -gencode arch=compute_75,code=sm_75 -c a.cu");
    assertTrue(report.contains("**Where:** the device's front end, in `cicc`"), report);
  }

  @Test
  void theCountOfTokensIsThatOfTheFiles() throws Exception {
    offcut.write("m.f90", "module m\ninteger i\nend\n");
    offcut.write("a.f90", "use m\n!$omp taskloop\ndo i = 1, 2\nend do\nend\n");
    assertEquals(
        0, offcut.run(QUICK + "--no-report -- flang-new-19 -fopenmp -c m.f90 a.f90").status());
    JsonNode figures = offcut.json("out/report.json");
    assertEquals(tokensIn("m.f90") + tokensIn("a.f90"), figures.get("tokens_before").asInt());
    offcut.shell("cat out/reduced*.f90 >all.f90");
    assertEquals(tokensIn("all.f90"), figures.get("tokens").asInt());
  }

  private int tokensIn(String file) throws Exception {
    offcut.write("stats.json", offcut.run("parse --stats " + file).out());
    return offcut.json("stats.json").get("tokens").asInt();
  }
}
