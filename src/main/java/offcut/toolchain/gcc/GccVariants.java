package offcut.toolchain.gcc;

import java.util.List;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.Variants;

/** The other ways in which GCC can build a source. */
final class GccVariants implements Variants {
  @Override
  public Command withoutOffload(Command command) {
    return UsualFlags.withoutOffload(command, List.of("-foffload=disable"));
  }

  @Override
  public String unoptimisedAttribute() {
    return "__attribute__((noinline, optimize(0)))";
  }

  @Override
  public List<List<String>> workarounds(Command command) {
    return Text.words(
            "-foffload-options=-latomic -foffload-options=-lm -foffload-options=-lgfortran -latomic -lm -fno-math-errno -ffp-contract=off -fno-strict-aliasing -fno-inline -g0 -foffload-options=-O1")
        .stream()
        .filter(flag -> command.links() || !flag.matches("-l.*|-foffload.*"))
        .map(List::of)
        .toList();
  }
}
