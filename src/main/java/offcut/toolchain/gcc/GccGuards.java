package offcut.toolchain.gcc;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.Guard;
import offcut.toolchain.family.Guards;
import offcut.toolchain.family.UsualFlags;

/** The sanitizers and the warnings with which GCC checks a program. */
public class GccGuards implements Guards {
  private static final String WARNINGS =
      "maybe-uninitialized builtin-declaration-mismatch return-local-addr";

  @Override
  public List<Guard> buildGuards(Command reference) {
    return UsualFlags.guards(WARNINGS, UsualFlags.strict(reference));
  }

  /** GCC finds most uninitialised uses only while it optimises. */
  @Override
  public Optional<Guard> optimiserGuard(Command reference) {
    String flags = "-O1 -Werror=uninitialized -Werror=maybe-uninitialized";
    Guard guard = Guard.of("the optimiser's warnings", flags);
    return reference.level().equals("-O0") ? Optional.of(guard) : Optional.empty();
  }
}
