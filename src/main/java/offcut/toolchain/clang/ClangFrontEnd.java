package offcut.toolchain.clang;

import java.util.Optional;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.upstream.Upstream;

/** A {@code clang -cc1} job that is run with no driver, and so takes none of the driver's flags. */
public final class ClangFrontEnd implements CompilerFamily {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return command.has(Role.FRONT_END);
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Dialect dialect() {
    return Clang.DIALECT;
  }

  @Override
  public Driver driver() {
    return new Driver() {
      @Override
      public Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
        return Optional.of(DebugInfo.query(command, driver));
      }
    };
  }

  @Override
  public Upstream upstream() {
    return new LlvmProject(Optional.of(LlvmProject.TRACKER), true);
  }
}
