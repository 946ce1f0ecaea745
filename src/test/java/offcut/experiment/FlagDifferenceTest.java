package offcut.experiment;

import static org.junit.jupiter.api.Assertions.assertEquals;

import offcut.core.Text;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import org.junit.jupiter.api.Test;

class FlagDifferenceTest {
  private static Command command(String line) {
    return FamilyTable.parse(Text.words(line));
  }

  @Test
  void onlyAnotherVendorsGpuNeedsMoreThanItsName() {
    Command own = command("clang++ --offload-arch=sm_60 -c a.cu");
    assertEquals("", FlagDifference.besides("sm_80", own, Targets.retarget(own, "sm_80").flags()));
    assertEquals(
        ", with `-x hip`",
        FlagDifference.besides("gfx906", own, Targets.retarget(own, "gfx906").flags()));
  }

  @Test
  void flagsThatHaveGoneAreNamedIfNoneIsNew() {
    Command own = command("gcc -fopenmp -foffload=nvptx-none -c a.c");
    assertEquals(
        ": leave out `-foffload=nvptx-none`",
        FlagDifference.of(own, command("gcc -fopenmp -c a.c").flags()));
    assertEquals(
        ": add `-foffload=disable`",
        FlagDifference.of(own, command("gcc -fopenmp -foffload=disable -c a.c").flags()));
  }
}
