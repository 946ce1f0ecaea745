package offcut.toolchain.family;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.command.Command;

/** The checks that keep a program's reduction from slipping to a bug of the program's own. */
public interface Guards {
  Guards USUAL = new Guards() {};

  /** The guards that share one build of the reference. */
  default List<Guard> buildGuards(Command reference) {
    return reference.hasCSource()
        ? UsualFlags.guards(UsualFlags.CLANG_WARNINGS, List.of())
        : List.of();
  }

  /** A guard that changes how the reference is optimised, and so may bring the failure back. */
  default Optional<Guard> optimiserGuard(Command reference) {
    return Optional.empty();
  }

  /** The guards that watch device code, each in a run of its own. The most telling is first. */
  default List<Guard> deviceGuards(Command command) {
    return ComputeSanitizer.guardsFor(command);
  }
}
