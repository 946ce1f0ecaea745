package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a report says of its result also holds of the user's own program, or it says otherwise. */
class ClaimsIT {
  private static final String WITH_LIBOMP = "clang-16 -O2 -fopenmp ";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private Offcut.Run reduce(String line) throws Exception {
    Offcut.Run run = offcut.run("-o out -j 2 " + line);
    assertEquals(0, run.status(), run.err());
    return run;
  }

  @Test
  void aSymbolThatOnlyTheHostDefinesKeepsItsDefinitionAndTheTitleHasItsName() throws Exception {
    offcut.write(
        "a.cpp",
        "#pragma omp declare target\nint rate(int);\n#pragma omp end declare target\nint main(int n, char **) {\n#pragma omp target\n  rate(n);\n}\n");
    offcut.write("b.cpp", "int rate(int n) { return n; }\n");
    String compiler = "g++-12 -fopenmp -foffload-options=-misa=sm_75 ";
    offcut.write(
        "Makefile", "app:\n\t" + compiler + "-c a.cpp b.cpp\n\t" + compiler + "a.o b.o -o app\n");
    reduce("--compilers g++-12 --only drop-parameter,delete-unused -- make");
    String report = offcut.read("out/report.md");
    assertTrue(report.contains("| `offload off` | **passes** |"), report);
    String symbol = offcut.execute("out/repro.sh").err().lines().findFirst().orElseThrow();
    assertTrue(report.lines().findFirst().orElseThrow().contains(symbol), report);
  }

  @Test
  void theLineOfAnErrorStaysThePlace() throws Exception {
    offcut.write(
        "a.cpp",
        "struct Extent { int nx, ny; };\nint f(Extent e, int *v) {\n  auto [nx, ny] = e;\n#pragma omp target\n  for (int c = 0; c < 9; ++c)\n    v[c] = c % nx;\n  return ny;\n}\n");
    reduce("--no-report -- clang++-19 -std=c++20 -fopenmp -c a.cpp");
    assertEquals(6, offcut.json("out/report.json").at("/location/line").asInt());
  }

  @Test
  void aTasksSectionOfAPointerIsNoRaceAndKeepsALength() throws Exception {
    offcut.write(
        "a.c",
        """
        static void visit(int n, long *sum) {
          if (!n) return;
        #pragma omp task in_reduction(+ : sum[0:1])
          sum[0] += n;
          visit(n / 2, sum);
          visit(n / 4, sum);
        }
        int main(void) {
          long total = 0;
        #pragma omp parallel num_threads(2)
        #pragma omp single
        #pragma omp taskgroup task_reduction(+ : total)
          visit(9, &total);
        }
        """);
    Offcut.Run run =
        reduce("--no-report --only value-to-constant --run ./a.out -- " + WITH_LIBOMP + "a.c");
    assertFalse(run.err().contains("data race"), run.err());
    offcut.shell("gcc-12 -fopenmp -fsyntax-only out/reduced.c");
  }

  /** Stands for a front end whose wrong code a small program survives by chance at -O0. */
  @Test
  void noOptionalPassIsBlamedWhereTheOriginalFailsWithoutAny() throws Exception {
    offcut.write(
        "a.c",
        """
        #include <stdio.h>
        int main(void) {
          int k = 3, padding, wrong = 0;
          wrong += __builtin_constant_p(k);
          printf("%d\\n", wrong > 0);
        }
        """);
    offcut.script(
        "bad-clang-19",
        """
        for word; do shift
          case $word in *.c) mkdir -p wrong; sed "/padding/s/wrong = 0/wrong = 1/" "$word" >"wrong/$word"; word=wrong/$word; esac
          set -- "$@" "$word"
        done
        exec clang-19 "$@"
        """);
    Offcut.Run run =
        offcut.run(
            "-o out -j 2 --only delete-unused --run ./a.out --reference",
            "gcc-12 a.c",
            "--",
            "./bad-clang-19",
            "-O2",
            "a.c");
    assertEquals(0, run.status(), run.err());
    String report = offcut.read("out/report.md");
    assertTrue(report.contains("| `-O0` | **passes**, but the original fails |"), report);
    assertEquals("", offcut.json("out/report.json").at("/blame/pass").asText());
  }

  @Test
  void anArrayOfVariableLengthIsThePlaceAndNotItsUse() throws Exception {
    offcut.write(
        "a.hip",
        "__attribute__((global)) void k(float *p, int *n) {\n  int w = *n;\n  float window[w];\n  for (int i = 0; i < w; i++)\n    window[n[i]] = p[i + 1];\n  *p = window[0];\n}\n");
    reduce(
        "--no-report -- clang++-19 -O2 --offload-arch=gfx90a --cuda-device-only -nogpulib -nogpuinc -S a.hip");
    assertEquals(3, offcut.json("out/report.json").at("/location/line").asInt());
  }

  @Test
  void anErrorOnADirectivesSecondLineIsNoOrdinaryOne() throws Exception {
    offcut.write(
        "a.c",
        "int *f(void);\nvoid g(int n) {\n#pragma omp target \\\n  map(to : f()[0:n])\n  ;\n}\n");
    reduce("--no-report --only delete-unused -- gcc-12 -fopenmp -c a.c");
  }

  @Test
  void aResultThatHasLostItsTargetRegionIsTheHosts() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n#pragma omp target\n  ;\n#pragma omp for collapse(2)\n  for (int i = 0; i < 5; i++)\n    for (int j = i; j != 5; ++j) puts(\"a\");\n}\n");
    Offcut.Run run =
        offcut.run(
            "-o out -j 2 --compilers clang-16 --only drop-directive --run",
            Stream.concat(
                    Stream.of(RunIT.ON_THE_HOST_DEVICE, "--"),
                    Offcut.words(RunIT.HOST_OFFLOAD + " a.c").stream())
                .toArray(String[]::new));
    assertEquals(0, run.status(), run.err());
    assertEquals("host", offcut.json("out/report.json").at("/blame/job").asText());
    assertTrue(
        run.err().contains("Leave out -fopenmp=libomp and the flags for offload"), run.err());
  }

  @Test
  void aResultOfSeveralStatementsNamesTheirFunctionAndNoneOfThem() throws Exception {
    offcut.write(
        "a.c",
        "double rate(double);\nvoid react(double *q, int c) {\n  q[1] = 0;\n#pragma omp target\n  {\n    __int128 key = (__int128)c * 6364136223846793005ULL;\n    double jitter = key;\n    q[c] += rate(jitter);\n  }\n}\n");
    reduce(
        "--no-report -- clang-19 -O2 -fopenmp --offload-arch=sm_70 --offload-device-only -nogpulib -nogpuinc -S a.c");
    assertEquals(2, offcut.json("out/report.json").at("/location/line").asInt());
  }

  @Test
  void aResultOfADevicesLinkHasAMainProgram() throws Exception {
    offcut.write("a.f90", "function sound(p)\n!$acc routine\nsound = p ** 0.37\nend\n");
    reduce(
        "--only delete-unused --compilers gfortran-12 -- gfortran-12 -fopenacc -foffload-options=-misa=sm_75 a.f90");
    offcut.shell(
        "gfortran-12 -fopenacc -foffload-options=-misa=sm_75 -foffload-options=-lm out/regression/reduced.f90");
    assertFalse(
        offcut.read("out/report.md").contains("fails differently"), offcut.read("out/report.md"));
  }
}
