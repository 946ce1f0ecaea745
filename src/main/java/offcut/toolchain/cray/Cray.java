package offcut.toolchain.cray;

import java.util.Optional;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.Portability;

/**
 * Cray's clang, also behind {@code cc} and {@code CC}. Those wrappers may run any compiler, so only
 * the driver's own words tell. They take the GPU from the loaded modules, and not from a flag.
 */
public final class Cray extends Clang {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return SourceNames.withoutFolder(command.program()).matches("cray(cc|CC|cxx)")
        || driverOutput.contains("Cray clang version");
  }

  /** Its faults go to the site's support, and have no public tracker. */
  @Override
  public Optional<String> trackerSearch() {
    return Optional.empty();
  }

  @Override
  public Portability portability(DriverJobs driver) {
    return Portability.NONE;
  }
}
