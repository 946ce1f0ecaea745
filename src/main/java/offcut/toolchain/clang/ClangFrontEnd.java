package offcut.toolchain.clang;

import java.util.Optional;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.DeviceCode;
import offcut.toolchain.family.DriverJobs;

/** A {@code clang -cc1} job that is run with no driver, and so takes none of the driver's flags. */
public final class ClangFrontEnd implements CompilerFamily {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return command.isFrontEnd();
  }

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of(Clang.TRACKER);
  }

  @Override
  public boolean emitsLlvmIr() {
    return true;
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.of(DebugInfo.query(command, driver));
  }
}
