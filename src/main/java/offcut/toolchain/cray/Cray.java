package offcut.toolchain.cray;

import java.util.Optional;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.ClangDialect;
import offcut.toolchain.clang.ClangDriver;
import offcut.toolchain.clang.LlvmProject;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.Driver;
import offcut.toolchain.upstream.Upstream;

/**
 * Cray's clang, also behind {@code cc} and {@code CC}. Those wrappers may run any compiler, so only
 * the driver's own words tell. They take the GPU from the loaded modules, and not from a flag.
 */
public final class Cray extends Clang {
  private static final Dialect DIALECT = new ClangDialect("cray(cc|CC|cxx|ftn)");

  @Override
  public boolean recognises(Command command, String driverOutput) {
    return (DIALECT.names(command.program()) && command.hasCSource())
        || driverOutput.contains("Cray clang version");
  }

  @Override
  public Driver driver() {
    return ClangDriver.WITH_OWN_TOOLKIT;
  }

  /** Its faults go to the site's support, and have no public tracker. */
  @Override
  public Upstream upstream() {
    return new LlvmProject(Optional.empty(), true);
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }
}
