package offcut.toolchain;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.oracle.Runs;
import offcut.toolchain.blame.Blame;
import offcut.toolchain.blame.Trials;
import offcut.toolchain.clang.LlvmBlamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.gcc.GccBlamer;
import offcut.toolchain.nvcc.Nvcc;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each family finds its pass in what a fake compiler prints, and by the flags that make it pass.
 */
class BlamersTest {
  /**
   * The function gives what a command line prints, and the predicate says which flags make it pass.
   */
  private record Fake(
      Command command, String output, Function<String, String> prints, Predicate<String> passes)
      implements Trials {

    @Override
    public boolean runsOnDevice() {
      return false;
    }

    @Override
    public Optional<List<String>> laterTool() {
      return Optional.empty();
    }

    @Override
    public List<Boolean> passWithEach(List<List<String>> flagSets) {
      return flagSets.stream().map(flags -> passes.test(String.join(" ", flags))).toList();
    }

    @Override
    public Observation run(List<List<String>> lines, Optional<String> wanted) {
      String text = prints.apply(String.join(" ", lines.get(0)));
      return new Observation(
          List.of(Runs.fails(text.isEmpty() ? 0 : 1, text)), wanted.map(any -> text));
    }

    @Override
    public List<List<String>> jobs(List<String> flags) {
      return List.of();
    }
  }

  private static Command command(String line) {
    return FamilyTable.parse(Text.words(line));
  }

  @ParameterizedTest
  @CsvSource({
    "during RTL pass: expand, BACK_END, rtl-expand",
    "during GIMPLE pass: omplower, LOWERING, tree-omplower",
    "during GIMPLE pass: vect, OPTIMISER, tree-vect (the loop vectoriser)",
    "no pass is named, LOWERING, gimplifier"
  })
  void gccNamesItsPassInItsMessage(String output, Blame.Stage stage, String pass) throws Exception {
    assertEquals(
        Blame.of(false, stage, pass),
        new GccBlamer()
            .ofCompile(new Fake(command("gcc -c a.c"), output, line -> "", flags -> false)));
  }

  @Test
  void gccsFlagsAreHalvedAndTheirPassIsFound() throws Exception {
    Function<String, String> prints =
        line ->
            line.contains("--help")
                ? line.contains("-O0")
                    ? ""
                    : "  -fone [enabled]\n  -ftwo [enabled]\n  -fthree [enabled]\n"
                : " tree-early : ON\n" + (line.contains("-fno-two") ? "" : " tree-late : ON\n");
    Blame blame =
        new GccBlamer()
            .bisect(
                new Fake(
                    command("gcc -O2 a.c"),
                    "",
                    prints,
                    flags -> flags.matches(".*(-fno-two|-fdisable-tree-late).*")))
            .orElseThrow();
    assertEquals("tree-late", blame.pass());
    assertEquals(List.of(List.of("-fno-two")), blame.fixingFlags());
  }

  @Test
  void llvmsPassIsTheLastToAnnounceItselfBeforeTheError() throws Exception {
    String listing =
        "Executing Pass 'Early' on Function 'f'\nExecuting Pass 'Selection' on Function 'f'\nerror: no\nExecuting Pass 'Late' on Function 'f'\n";
    assertEquals(
        Blame.of(true, Blame.Stage.BACK_END, "Selection"),
        new LlvmBlamer()
            .ofCompile(
                new Fake(
                    command("llc -mcpu=sm_60 a.ll"),
                    "",
                    line -> line.contains("-debug-pass") ? listing : "",
                    flags -> false)));
  }

  @Test
  void llvmsLimitIsBisectedToTheFirstPassThatFails() throws Exception {
    String listing =
        IntStream.rangeClosed(1, 20)
            .mapToObj(i -> "BISECT: running pass (" + i + ") Pass" + i + " on f\n")
            .collect(joining());
    Fake trials =
        new Fake(
            command("opt -O2 a.ll"),
            "",
            line -> listing,
            flags -> Integer.parseInt(flags.replaceAll("\\D", "")) < 13);
    assertEquals(
        Optional.of(Blame.of(false, Blame.Stage.OPTIMISER, "Pass13")),
        new LlvmBlamer().bisect(trials));
  }

  @ParameterizedTest
  @CsvSource({
    "\"$CICC_PATH/cicc\" a.ii, cicc died due to signal 11, true, BACK_END, cicc",
    "\"$CICC_PATH/cicc\" a.ii, a.cu(3): error: no, true, FRONT_END, cicc",
    "cudafe++ a.ii, a.cu(3): error: no, false, FRONT_END, cudafe++",
    "gcc -D__CUDA_ARCH__=800 -E a.cu, a.cu:1:2: error: no, true, FRONT_END, ''",
    "gcc -D__CUDA_ARCH__=800 -c a.cpp, a.cu:1:2: error: no, false, FRONT_END, ''",
    "gcc -c a.cpp, during RTL pass: expand, false, BACK_END, ''"
  })
  void nvccsLastJobIsTheOneThatFails(
      String job, String output, boolean onDevice, Blame.Stage stage, String pass)
      throws Exception {
    Function<String, String> prints =
        line -> "#$ ptxas a.ptx\n#$ " + job + "\n" + output + "\n#$ rm a.ii\n";
    assertEquals(
        Blame.of(onDevice, stage, pass),
        new Nvcc()
            .blamer()
            .ofCompile(new Fake(command("nvcc -c a.cu"), output, prints, flags -> false)));
  }

  @Test
  void nvccsLaterToolIsLoweredFirst() throws Exception {
    Fake trials =
        new Fake(
            command("nvcc a.cu"),
            "",
            line -> "",
            flags -> flags.matches("-Xptxas -O[01]|-Xcicc.*"));
    Blame blame = new Nvcc().blamer().bisect(trials).orElseThrow();
    assertEquals("ptxas at -O2", blame.pass());
    assertEquals(List.of(List.of("-Xptxas", "-O1")), blame.fixingFlags());
  }
}
