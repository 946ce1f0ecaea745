package offcut.toolchain;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.Test;

/** The rows of the report's table. */
class VariantTest {
  @Test
  void rowsComeInOrderUnderTheirStoredNames() {
    Command command = FamilyTable.parse(Text.words("cc --offload-arch=sm_70 -c a.cu"));
    assertEquals(
        "opt -O0, opt -O1, opt -O2, opt -O3, flag -ffast-math, flag -fno-fast-math, arch sm_60, "
            + "arch sm_70, arch sm_75, arch gfx906, compiler cc, compiler other",
        Variant.all(Compilers.of(command), List.of("other", "cc")).stream()
            .map(row -> row.vary().words() + " " + row.value())
            .collect(joining(", ")));
  }
}
