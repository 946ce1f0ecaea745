package offcut.toolchain.family;

import java.util.List;
import java.util.Optional;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.Precompilation;
import offcut.toolchain.job.SmallPrelude;

/**
 * What makes a test of this family cheaper, or stricter. A form is used only once it has reproduced
 * the failure.
 */
public interface FastTests {
  FastTests USUAL = new FastTests() {};

  /** Flags that make a test cheaper. */
  default List<String> quickFlags(boolean stopAtFirstError) {
    return List.of();
  }

  /** Flags that turn invalid code, which the compiler would let pass, into errors. */
  default List<String> strictFlags(Command command) {
    return List.of();
  }

  /** Those flags, and then any less strict ones for a source that does not pass them. */
  default List<List<String>> strictForms(Command command) {
    return List.of(strictFlags(command));
  }

  /**
   * Sets of flags that each make a test stricter or cheaper, and that a failure may not survive.
   */
  default List<List<String>> leanFlags(Command command, DriverJobs driver) {
    return List.of();
  }

  /**
   * The same compile, ending with the device's code, where the driver has no jobs to run singly.
   */
  default Optional<Command> deviceStagesOnly(Command command) {
    return Optional.empty();
  }

  /** The same command, which ends with the device's assembly. */
  default Optional<Command> deviceAssembly(Command command, DriverJobs driver) {
    return Optional.empty();
  }

  /** What makes a compile cheaper for a source that uses little of the runtime. */
  default Optional<SmallPrelude> smallPrelude() {
    return Optional.empty();
  }

  /** How to precompile the includes of a command that has these jobs. */
  default Optional<Precompilation.Recipe> precompilation(Command command, List<List<String>> jobs) {
    return Optional.empty();
  }
}
