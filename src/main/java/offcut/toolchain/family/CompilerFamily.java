package offcut.toolchain.family;

import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.upstream.Upstream;

/**
 * The compilers that share one set of flags and messages. All that offcut knows of them is in the
 * family's folder, in these parts.
 *
 * <p>Only {@link #dialect} must be written. The usual parts suit a driver that follows GCC's
 * conventions, and about which nothing more is known.
 */
public interface CompilerFamily {
  /** The names of its programs, and their options. It must be the same object each time. */
  Dialect dialect();

  /**
   * Whether the command's compiler is of this family.
   *
   * @param driverOutput what it prints when it is asked for its jobs
   */
  default boolean recognises(Command command, String driverOutput) {
    return dialect().names(command.program());
  }

  default Driver driver() {
    return Driver.USUAL;
  }

  default Messages messages() {
    return Messages.USUAL;
  }

  default FastTests fastTests() {
    return FastTests.USUAL;
  }

  default Variants variants() {
    return Variants.USUAL;
  }

  default Checks checks() {
    return Checks.USUAL;
  }

  default Blamer blamer() {
    return Blamer.BY_MESSAGES;
  }

  default Upstream upstream() {
    return Upstream.CLOSED;
  }
}
