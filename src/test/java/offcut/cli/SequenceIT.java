package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The search repeats itself: each case makes exactly the recorded tests, in their order, and ends
 * with the recorded bytes. So a refactoring that leaves these files as they are has not changed the
 * search. After a change that is meant to, {@code -Dgolden=write} records them anew.
 */
class SequenceIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private void assertSequence(String name, String line) throws Exception {
    Offcut.Run run = offcut.run("-o out --no-report --trace trace.json " + line);
    assertEquals(0, run.status(), run.err());

    StringBuilder sequence = new StringBuilder();
    for (JsonNode event : offcut.json("trace.json")) {
      JsonNode test = event.get("args");
      if (test.has("verdict")) {
        // Which check stops a program that reads an unset variable depends on what it happens to
        // read.
        String verdict = test.get("verdict").asText();
        boolean mayVary = line.contains("--run") && !verdict.equals("reproduces");
        sequence.append(
            "%s %s %s\n"
                .formatted(
                    event.get("name").asText(),
                    test.get("tokens"),
                    mayVary ? "rejected" : verdict));
      }
    }
    sequence.append("----\n").append(offcut.read("out/" + name.replaceFirst(".*\\.", "reduced.")));
    Path recorded = Path.of("src/test/resources/sequences", name + ".txt");
    if ("write".equals(System.getProperty("golden"))) {
      Files.writeString(recorded, sequence);
    }
    assertEquals(Files.readString(recorded), sequence.toString());
  }

  @Test
  void anInternalErrorBehindALargeHeader() throws Exception {
    offcut.write(
        "lib.h",
        IntStream.range(0, 400)
            .mapToObj(i -> "static int f%d(int x) { return x + %d; }\n".formatted(i, i))
            .collect(joining()));
    offcut.write(
        "a.c",
        "#include \"lib.h\"\n"
            + Offcut.ARRAY_REDUCTION.replace("[3]", "[SIZE]").replace("a * 2", "f7(a)"));
    assertSequence("gcc-ice.c", "-j 2 -- " + Offcut.GCC + " -DSIZE=3 -Wall a.c");
  }

  @Test
  void aBackEndErrorThroughTemplates() throws Exception {
    offcut.write(
        "a.hip",
        """
        #define DEVICE __attribute__((device))
        namespace units {
        template <class T> struct Ratio {
          T top, bottom;
          DEVICE T value() const { return top / bottom; }
        };
        }
        __attribute__((global)) void divide(const unsigned long *in, long *out, int n) {
          for (int i = 0; i < n; ++i)
            out[i] = units::Ratio<__int128>{n, in[i]}.value();
        }
        """);
    assertSequence(
        "back-end.hip",
        "-j 2 -- clang++-16 -O1 --offload-arch=gfx906 --cuda-device-only -nogpulib -nogpuinc -S a.hip");
  }

  @Test
  void aWrongValue() throws Exception {
    offcut.write(
        "a.c",
        RunIT.OPTIMISED
            + "int main(void) { int zero = 0; spare(); printf(\"%d\", optimised + zero); }\n");
    assertSequence(
        "wrong-value.c", "-j 2 " + RunIT.STATEMENTS + " --run ./a.out -- gcc-12 -O2 a.c");
  }

  @Test
  void anInternalErrorInFortran() throws Exception {
    Files.copy(Path.of("src/test/resources/sequences/sum.f90"), offcut.folder().resolve("a.f90"));
    assertSequence("fortran-ice.f90", "-j 2 -- gfortran-12 -O1 -fopenmp -S a.f90");
  }

  /** Each test sleeps for a random time, so they end in another order in each run. */
  @Test
  void aScriptOnManyJobs() throws Exception {
    offcut.write(
        "a.c",
        IntStream.range(0, 40)
            .mapToObj(i -> "int f%dx(int a) { return a + %d; }\n".formatted(i, i))
            .collect(joining()));
    offcut.script(
        "test.sh",
        "sleep 0.0$(shuf -i 0-4 -n 1)\ngrep -q f7x a.c && grep -q f21x a.c && grep -q 'a + 33' a.c");
    assertSequence("script.c", "-j 8 test.sh a.c");
  }
}
