package offcut.toolchain.gcc;

import java.util.ArrayList;
import java.util.List;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.Variants;
import offcut.toolchain.message.Diagnostics;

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
            "-fno-math-errno -ffp-contract=off -fno-strict-aliasing -fno-inline -g0 -foffload-options=-O1")
        .stream()
        .filter(flag -> command.links() || !flag.matches("-foffload.*"))
        .map(List::of)
        .toList();
  }

  /** The device's link gets none of the host's libraries. */
  @Override
  public List<List<String>> suggestedBy(String signature, Command command) {
    List<List<String>> sets = new ArrayList<>();
    if (signature.contains("is not defined for option 'gpu-name'")) {
      // A new ptxas has dropped the old GPU that GCC compiles for by default.
      sets.add(List.of("-foffload-options=nvptx-none=-misa=sm_75"));
    }
    for (List<String> ofHost : Variants.super.suggestedBy(signature, command)) {
      String ofDevice = "-foffload-options=" + ofHost.get(0);
      sets.addAll(
          command.has(Role.OPENMP, Role.OPENACC)
              ? List.of(List.of(ofDevice), ofHost, List.of(ofDevice, ofHost.get(0)))
              : List.of(ofHost));
    }
    if (command.links()
        && signature.startsWith(Diagnostics.UNDEFINED_SYMBOL)
        && command.has(Role.OPENMP, Role.OPENACC)
        && command.sources().stream().anyMatch(SourceNames::isFortran)) {
      // Fortran's intrinsics are spread over two libraries, and a link names only one missing
      // symbol.
      sets.add(List.of("-foffload-options=-lgfortran", "-foffload-options=-lm"));
    }
    return sets;
  }
}
