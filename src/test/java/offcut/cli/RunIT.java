package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures after the compile, with OpenMP offload to the host in place of a device. */
class RunIT {
  static final String HOST_OFFLOAD =
      "clang-16 -O2 -fopenmp=libomp -fopenmp-targets=x86_64-pc-linux-gnu -L/usr/lib/llvm-16/lib -Wl,-rpath,/usr/lib/llvm-16/lib";

  /** The runtime loads its device plug-ins by name, whatever the program's run path is. */
  static final String ON_THE_HOST_DEVICE = "env LD_LIBRARY_PATH=/usr/lib/llvm-16/lib ./a.out";

  static final String STATEMENTS = "--only delete-unused,delete-statement,drop-initializer";

  /** Stands for a compiler that gets a program wrong only when it optimises. */
  static final String OPTIMISED =
      """
      int printf(const char *, ...);
      void abort(void);
      int spare(void) { return 3; }
      #ifdef __OPTIMIZE__
      int optimised = 1;
      #else
      int optimised = 0;
      #endif
      """;

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  /** Options and the command are split at spaces; each of {@code whole} stays one argument. */
  private Offcut.Run attempt(String options, String command, String... whole) throws Exception {
    List<String> rest = new ArrayList<>(List.of(whole));
    rest.addAll(Offcut.words("-- " + command));
    return offcut.run(options, rest.toArray(String[]::new));
  }

  private Offcut.Run reduce(String options, String run, String command) throws Exception {
    Offcut.Run done = attempt("--no-report -o out " + options, command, "--run", run);
    assertEquals(0, done.status(), done.err());
    return done;
  }

  @Test
  void aWrongValueKeepsItsConstructAndItsMappings() throws Exception {
    offcut.write(
        "a.c",
        """
        #include <stdio.h>
        int spare(void) { return 3; }
        int main(void) {
          int found = 0, mark[4] = {0, 1, 0, 0};
        #pragma omp target map(to : mark) map(from : found)
          {
            int at = -1;
        #pragma omp parallel for num_threads(2) lastprivate(conditional : at)
            for (int i = 0; i < 4; ++i)
              if (mark[i])
                at = i;
            found = at;
          }
          printf("%d\\n", found);
        }
        """);
    Offcut.Run run =
        attempt(
            "--no-report -o out --only delete-unused,delete-statement,drop-clause,simplify-clause",
            HOST_OFFLOAD + " a.c",
            "--run",
            ON_THE_HOST_DEVICE,
            "--reference",
            "gcc-12 -fopenmp -foffload=disable a.c");
    assertEquals(0, run.status(), run.err());
    assertTrue(run.err().contains("Failure: the program's output differs"), run.err());
    String result = offcut.read("out/reduced.c");
    for (String kept : List.of("conditional : at", "target map(", "found = at")) {
      assertTrue(result.contains(kept), result);
    }
    assertFalse(result.contains("spare"), result);
    assertFalse(run.err().contains("runs on the host"), run.err());
    assertTrue(result.contains("#include <stdio.h>"), result);
    assertEquals(1, offcut.execute("out/repro.sh").status());
    assertEquals(
        1,
        offcut
            .read("out/repro.sh")
            .lines()
            .filter(line -> line.contains("OMP_TARGET_OFFLOAD=mandatory"))
            .count());
  }

  /** Without vector registers, GCC 12 vectorises the high half of a product wrongly. */
  @Test
  void aProgramWithVectorsEndsAsOneLoopThatChecksItself() throws Exception {
    offcut.write(
        "a.cpp",
        """
        #include <cstdio>
        #include <vector>
        struct Mixer {
          std::vector<unsigned short> sample, gain, scaled;
          explicit Mixer(int n) : sample(n), gain(n, 30000), scaled(n) {
            for (int i = 0; i < n; ++i) sample.at(i) = 900 * i + 7;
          }
          __attribute__((noinline)) void amplify() {
            unsigned short *__restrict out = scaled.data(), *__restrict a = sample.data(), *__restrict b = gain.data();
            for (int i = 0; i < 64; i++) out[i] = (unsigned)a[i] * b[i] >> 16;
          }
          long checksum() const {
            long sum = 0;
            for (auto value : scaled) sum = (sum * 31 + value) % 1000003;
            return sum;
          }
        };
        int main() { Mixer mixer(64); mixer.amplify(); std::printf("%ld\\n", mixer.checksum()); }
        """);
    reduce("--only replay-region,self-check", "./a.out", "g++-12 -O3 -mgeneral-regs-only a.cpp");
    String result = offcut.read("out/reduced.cpp");
    assertFalse(result.matches("(?s).*(vector|std::|Mixer).*"), result);
    assertEquals(
        0, offcut.execute("g++-12 -O3 -mgeneral-regs-only out/reduced.cpp -o bad").status());
    assertEquals(0, offcut.execute("g++-12 out/reduced.cpp -o good").status());
    Offcut.Run bad = offcut.execute("./bad");
    assertTrue(bad.status() == 1 && bad.out().matches("got \\d+, expected \\d+\n"), bad.toString());
    assertEquals(0, offcut.execute("./good").status());
    assertEquals(1, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aMissingDeviceIsNotTakenForTheFailure() throws Exception {
    offcut.write(
        "a.c", "int main(void) {\nint x = 1;\n#pragma omp target map(x)\nx--;\nreturn x;\n}\n");
    Offcut.Run run =
        attempt(
            "", HOST_OFFLOAD + " a.c", "--run", "env OMP_DEFAULT_DEVICE=99 " + ON_THE_HOST_DEVICE);
    assertEquals(3, run.status(), run.err());
    assertTrue(run.err().contains("OpenMP finds no device"), run.err());
  }

  @Test
  void anAbortGetsAReferenceAndKeepsItsCheck() throws Exception {
    offcut.write(
        "a.c",
        OPTIMISED
            + "int main(void) { int zero = 0; printf(\"hello\"); if (optimised + zero) abort(); }\n");
    Offcut.Run run =
        reduce(STATEMENTS + ",hoist-statement", "build/app", "gcc-12 -O2 a.c -o build/app");
    assertTrue(
        run.err().contains("Reference: the same command with -O0") && run.err().contains("SIGABRT"),
        run.err());
    String result = offcut.read("out/reduced.c");
    assertTrue(
        result.contains("if (optimised + zero)")
            && result.contains("zero = 0")
            && !result.contains("hello"),
        result);
    assertEquals(134, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aSelfCheckIsKnownByItsMessage() throws Exception {
    offcut.write(
        "a.c",
        OPTIMISED
            + """
        int main(void) {
          if (optimised) { printf("sum is wrong by %d\\n", 17); return 1; }
          if (optimised) { printf("product is wrong\\n"); return 1; }
        }
        """);
    assertTrue(
        reduce(STATEMENTS, "./a.out", "gcc-12 -O2 a.c")
            .err()
            .contains("check fails: sum is wrong by 17"));
    String result = offcut.read("out/reduced.c");
    assertTrue(result.contains("sum is") && !result.contains("product"), result);
  }

  @Test
  void toleranceAndNoiseDoNotCountAsDifferences() throws Exception {
    offcut.write(
        "a.c",
        OPTIMISED
            + """
        int getpid(void);
        int main(void) {
          printf("far %f\\n", 1 + optimised * 0.5);
          printf("near %f\\n", 1 + optimised * 0.001);
          printf("process %d\\n", getpid() * 7919 % 1000);
        }
        """);
    reduce(STATEMENTS + " --tolerance 0.002", "./a.out", "gcc-12 -O2 a.c");
    String result = offcut.read("out/reduced.c");
    assertTrue(
        result.contains("far") && !result.contains("near") && !result.contains("process"), result);
  }

  @Test
  void aProgramThatFailsInEveryBuildIsReducedByItsSignature() throws Exception {
    offcut.write("limit.txt", "1");
    offcut.write(
        "a.c",
        "#include <assert.h>\n#include <stdio.h>\nint spare;\nint main(void) { assert(getchar() != '1'); }\n");
    Offcut.Run run =
        reduce("--anyway --only slice,delete-unused", "./a.out <limit.txt", "gcc-12 a.c");
    assertTrue(run.err().contains("Assertion `getchar() != '1'' failed"), run.err());
    assertEquals("program", offcut.json("out/report.json").at("/verdict/fault").asText());
    assertFalse(offcut.read("out/reduced.c").contains("spare"));
    assertEquals(134, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aProgramsHangKeepsItsLoopCondition() throws Exception {
    offcut.write(
        "a.c", OPTIMISED + "int main(void) { for (volatile int on = optimised; on;) ; }\n");
    reduce("--hang 0.5 --only delete-unused,value-to-constant", "./a.out", "gcc-12 -O2 a.c");
    String result = offcut.read("out/reduced.c");
    assertTrue(result.contains("on = optimised; on;") && !result.contains("spare"), result);
    assertEquals(124, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aCompilersHangIsReduced() throws Exception {
    offcut.write(
        "a.c",
        "int spare;\n#pragma omp declare target\nvoid *self = &self;\n#pragma omp end declare target\n");
    Offcut.Run run =
        offcut.run(
            "--no-report -o out --hang 1 --only delete-unused -- clang-19 -fopenmp -fsyntax-only a.c");
    assertEquals(0, run.status(), run.err());
    assertFalse(offcut.read("out/reduced.c").contains("spare"));
    assertEquals(124, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aBackEndInASecondStepIsReduced() throws Exception {
    offcut.write(
        "a.c", "int spare;\nvoid f(__int128 *p) {\n#pragma omp target\n  p[0] /= p[1];\n}\n");
    Offcut.Run run =
        reduce(
            "--only delete-unused",
            "llc-16 device.ll",
            "clang-16 -O1 -fopenmp --offload-arch=gfx906 --offload-device-only -nogpulib -nogpuinc -S -o device.ll a.c");
    assertTrue(run.err().contains("Failure: unsupported libcall legalization"), run.err());
    assertFalse(offcut.read("out/reduced.c").contains("spare"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a.c  | gcc-12                                        | undefined symbol: lost
      a.c  | clang-19 -fuse-ld=lld                         | undefined symbol: lost
      a.c  | clang-16 -fopenmp=libomp -fopenmp-targets=x86_64-pc-linux-gnu -L/usr/lib/llvm-16/lib | undefined symbol: lost
      a.c  | gcc-12 -DHOST -fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_75 | undefined symbol: lost
      a.cu | nvcc -c                                       | undefined symbol: _Z4losti
      a.cu | nvcc -rdc=true                                | undefined symbol: _Z4losti
      """)
  void aLinkErrorIsKnownByItsSymbol(String file, String command, String signature)
      throws Exception {
    offcut.write(
        "a.c", "int spare;\nint lost(int);\nint main(void) {\n#pragma omp target\n  lost(1);\n}\n");
    offcut.write(
        "a.cu",
        "int spare;\n__device__ int lost(int);\n__global__ void k() { lost(1); }\nint main() { k<<<1, 1>>>(); }\n");
    offcut.write("host.c", "int lost(int x) { return x; }\n");
    assertEquals(0, offcut.execute("gcc-12 -c host.c").status());
    Offcut.Run run =
        offcut.run(
            "--no-report -o out --only delete-unused -- "
                + command.replace("-DHOST", "host.o")
                + " "
                + file);
    assertTrue(run.err().contains("Failure: " + signature + "\n"), run.err());
    assertFalse(offcut.read("out/" + file.replace("a.", "reduced.")).contains("spare"));
  }

  @Test
  void programsTakeTurnsUnderRunJobs() throws Exception {
    String lock = offcut.folder().resolve("lock").toString();
    offcut.script(
        "alone",
        "mkdir "
            + lock
            + " || touch "
            + lock
            + ".clash\nsleep 0.1; rmdir "
            + lock
            + "\nexec ./a.out");
    offcut.write(
        "a.c", OPTIMISED + "int a, b, c; int main(void) { a++; b++; c++; return optimised; }\n");
    reduce(
        "-j 4 --run-jobs 1 --timeout 60 --only delete-statement,drop-initializer",
        "./alone",
        "gcc-12 -O2 a.c");
    assertFalse(Files.exists(Path.of(lock + ".clash")));
  }
}
