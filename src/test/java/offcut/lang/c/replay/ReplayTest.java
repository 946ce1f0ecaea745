package offcut.lang.c.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.names.Program;
import offcut.lang.c.replay.ReplayProgram.Data;
import offcut.lang.c.replay.ReplayProgram.Form;
import offcut.lang.c.replay.ReplayProgram.Placement;
import offcut.lang.c.syntax.Node;
import offcut.toolchain.message.RunMessages;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records with a real compiler on the host, and runs each form of the replay. */
class ReplayTest {
  private static final String CLASSES =
      """
      #include <cstdio>
      #include <vector>
      #define BIAS 100
      struct Hit { short channel; double charge; };
      static int weigh(int x) { return 2 * x + BIAS; }
      static void unrelated() {}
      struct Detector {
        std::vector<Hit> hits{{1, 0.5}, {2, 1.5}, {3, 2.5}};
        long grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
        int score(int *spare) {
          int total = 7, *out = spare + 1;
          const Hit *h = hits.data();
          int n = hits.size();
      #pragma omp target parallel for map(to : h[0:n], grid) map(from : out[0:n]) map(total, spare[0:1]) reduction(+ : total) nowait
          for (int i = 0; i < n; ++i) {
            out[i] = weigh(h[i].channel) + this->grid[1][i];
            total += 2 * h[i].charge;
          }
          return total;
        }
      };
      int main() { int spare[8] = {}; unrelated(); return Detector().score(spare); }
      """;

  @TempDir Path folder;

  private String run(String compiler, String name, Source source, int times) throws Exception {
    Files.writeString(folder.resolve(name), source.text());
    Process shell =
        new ProcessBuilder("sh", "-c", compiler + " -w " + name + " && ./a.out".repeat(times))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertEquals(0, shell.waitFor(), output + source.text());
    return output;
  }

  private Optional<ReplayProgram> record(String compiler, String name, String text)
      throws Exception {
    Program program =
        new Program(Source.of(text), new Constraints(name.endsWith("pp"), true, true, true));
    Node region = Iterables.getLast(Regions.suspects(program));
    List<RegionInput> inputs = RegionInput.of(region, program);
    run(
        compiler,
        name,
        Recorder.withPrelude(program, new Recorder(program, region, inputs).instrumentation()),
        2);
    return RecordedInput.read(Files.readString(folder.resolve(Recorder.FILE)), inputs)
        .map(values -> new ReplayProgram(program, region, values));
  }

  @Test
  void membersAndElementsOfClassesBecomePlainArrays() throws Exception {
    ReplayProgram replay = record("g++-12", "a.cpp", CLASSES).orElseThrow();
    for (Placement placement : Placement.values()) {
      Source source = replay.write(new Form(placement, Data.RECORDED), replay.printingAll());
      assertEquals(
          "16\n106\n109\n112\n",
          run("g++-12 -fopenmp -foffload=disable", "b.cpp", source, 1),
          source.text());
      assertFalse(
          source.text().matches("(?s).*(vector|Detector|unrelated|spare|nowait|to :).*"),
          source.text());
    }
  }

  @Test
  void dataThatIsPresentIsCopiedAndMayBeAFormula() throws Exception {
    ReplayProgram replay =
        record(
                "gcc-12",
                "a.c",
                """
        static int sum(const int *p, int n) { int s = 0; while (n--) s += p[n]; return s; }
        int main(void) {
          int a[4] = {5, 6, 7, 8}, *p = a, s = 0, scratch = 0;
        #pragma acc data copyin(p[0:4])
        #pragma acc serial present(p[0:4]) copy(s)
          { scratch = sum(p, 4); s = scratch; }
        }
        """)
            .orElseThrow();
    Map<Data, String> sums =
        Map.of(
            Data.RECORDED,
            "26\n",
            Data.INDICES,
            "6\n",
            Data.CONSTANT,
            "32\n",
            Data.ONE_VALUE,
            "8\n");
    for (Data data : sums.keySet()) {
      Source source = replay.write(new Form(Placement.LOCALS, data), replay.printingAll());
      assertEquals(
          sums.get(data),
          run("gcc-12 -fopenacc -foffload=disable -c b.c && gcc-12", "b.c", source, 1),
          source.text());
      assertTrue(source.text().contains("serial copy(p) copy(s)"), source.text());
    }
  }

  @Test
  void aKernelsCheckReachesTheExitStatus() throws Exception {
    Source source =
        Source.of(
            "#include <stdio.h>\n__global__ void k(int x) { printf(\"%g\\n\", sinf(x)); }\nint main() { k<<<1, 1>>>(9); cudaDeviceSynchronize(); }\n");
    Source checked =
        source.apply(
            new SelfCheck(
                    new Program(source, new Constraints(true, true, true, true)),
                    wrongLine("got 0.412118", 0.01),
                    false)
                .edits("0.412118\n")
                .get(0));
    assertTrue(
        checked.text().contains("wrong = !(0.4079968 <= got && got <= 0.4162392)")
            && checked.text().contains("return status"),
        checked.text());
    run("nvcc -ptx", "a.cu", checked, 0);
  }

  @Test
  void aRegionThatTakesAWholeObjectIsNotReplayed() throws Exception {
    assertEquals(
        Optional.empty(),
        record(
            "gcc-12",
            "a.c",
            "struct S { int x; } s, t;\nint main(void) {\n#pragma omp target\ns = t;\n}\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int main() { printf("sum %d\\\\n", VALUE + 1); }                    | got 4    | got 5, expected 4
      void f() { printf("%f", VALUE / 7.0); } int main() { f(); }       | got 0.428571 | got 0.571429, expected 0.428571
      int main() { std::cout << "x " << VALUE << std::endl; }           | got 3    | got 4, expected 3
      """)
  void aSelfCheckPassesOnlyWithTheRightValue(String code, String expected, String complaint)
      throws Exception {
    Source source =
        Source.of(
            "#include <stdio.h>\n"
                + (code.contains("cout") ? "#include <iostream>\n" : "")
                + code.replace("\\\\", "\\"));
    Source checked =
        source.apply(
            new SelfCheck(
                    new Program(source, new Constraints(true, true, true, true)),
                    wrongLine(expected, 0),
                    false)
                .edits("")
                .get(0));
    assertTrue(RunMessages.isSelfCheck(run("g++-12 -DVALUE=3", "a.cpp", checked, 1)));
    String output =
        run("g++-12 -DVALUE=4 a.cpp && { ./a.out; [ $? = 1 ]; } && :", "a.cpp", checked, 0);
    assertTrue(output.contains(complaint), output);
  }

  @Test
  void aKernelsCheckCallsTheRuntimeOfItsCommand() throws Exception {
    Source source =
        Source.of(
            "__global__ void k() { printf(\"%d\", threadIdx.x); }\nint main() { k<<<1, 1>>>(); }\n");
    Program program = new Program(source, new Constraints(true, true, true, true));
    String checked =
        source.apply(new SelfCheck(program, wrongLine("got 3", 0), true).edits("3").get(0)).text();
    assertTrue(
        checked.contains("hipMemcpyFromSymbol(&status, HIP_SYMBOL(wrong)")
            && !checked.contains("cuda"),
        checked);
  }

  /** Runs in which the first line of any program is wrong, and should be this. */
  private static ProgramRuns wrongLine(String expected, double tolerance) {
    return new ProgramRuns() {
      @Override
      public Optional<String> record(Source instrumented, String file) {
        return Optional.empty();
      }

      @Override
      public Optional<WrongLine> firstWrongLine(Source source) {
        return Optional.of(new WrongLine(0, expected));
      }

      @Override
      public boolean isOfValue() {
        return true;
      }

      @Override
      public Optional<String> complaint() {
        return Optional.empty();
      }

      @Override
      public double tolerance() {
        return tolerance;
      }
    };
  }
}
