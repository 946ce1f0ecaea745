package offcut.toolchain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.ClangFrontEnd;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.gcc.Gcc;
import offcut.toolchain.nvcc.Nvcc;
import offcut.toolchain.nvhpc.Nvhpc;
import org.junit.jupiter.api.Test;

/** Recognising a compiler's family. */
class FamilyTableTest {
  private static final String CLANG =
      """
      Debian clang version 19.1.7
      Target: x86_64-pc-linux-gnu
       "/usr/lib/llvm-19/bin/clang" "-cc1" "-resource-dir" "/usr/lib/llvm-19/lib/clang/19" "a.c"
      """;

  private static final String GCC =
      """
      Using built-in specs.
      COLLECT_GCC=cc
      Target: x86_64-linux-gnu
       /usr/lib/gcc/x86_64-linux-gnu/12/cc1 -quiet a.c "-mtune=generic" -o /tmp/ccA1.s
      """;

  private static Compiler ask(String line, String output) throws InterruptedException {
    Runner runner =
        request -> {
          assertTrue(request.steps().get(0).lines().get(0).contains("-###"));
          Outcome outcome = new Outcome(Outcome.Ending.ITSELF, 0, "", output, Duration.ZERO, 0);
          return new Observation(List.of(outcome), Optional.empty());
        };
    return Compiler.ask(FamilyTable.parse(Text.words(line)), runner, Duration.ofSeconds(1));
  }

  @Test
  void clangIsKnownByItsOutputWhateverItsName() throws InterruptedException {
    Compiler compiler = ask("gcc -c a.c", CLANG);
    assertEquals(Clang.class, compiler.family().getClass());
    assertEquals(Optional.of("19"), compiler.driver().majorVersion());
  }

  @Test
  void gccIsKnownByItsOutput() throws InterruptedException {
    Compiler compiler = ask("cc -c a.c", GCC);
    assertEquals(Gcc.class, compiler.family().getClass());
    assertEquals("-mtune=generic", compiler.driver().jobs().get(0).get(3));
  }

  @Test
  void nvccIsKnownByItsNameWhateverItsHostCompilerPrints() throws InterruptedException {
    assertEquals(Nvcc.class, ask("/opt/cuda/bin/nvcc -c a.cu", GCC).family().getClass());
  }

  @Test
  void nvhpcIsKnownByItsName() throws InterruptedException {
    assertEquals(Nvhpc.class, ask("/opt/bin/nvc++ -c a.cpp", "").family().getClass());
  }

  @Test
  void aFrontEndJobIsKnownByItsFlag() throws InterruptedException {
    assertEquals(ClangFrontEnd.class, ask("clang -cc1 a.c", CLANG).family().getClass());
  }

  @Test
  void anyOtherCompilerGetsNoFamilysFlags() throws InterruptedException {
    CompilerFamily family = ask("tcc -c a.c", "tcc: error: invalid option -- '-###'\n").family();
    assertFalse(FamilyTable.ALL.contains(family));
    assertEquals(List.of(), family.fastTests().quickFlags(true));
  }
}
