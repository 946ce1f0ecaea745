package offcut.lang.c.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.api.ProgramRuns;
import offcut.lang.c.names.Program;
import offcut.toolchain.message.RunMessages;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds each self-check with a real compiler, and runs it. */
class SelfCheckTest {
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
      public Optional<String> expectedOutput(Source source) {
        return Optional.of(expected);
      }

      @Override
      public double tolerance() {
        return tolerance;
      }
    };
  }
}
