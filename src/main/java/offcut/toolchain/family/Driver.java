package offcut.toolchain.family;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.View;
import offcut.toolchain.job.Workbench;

/**
 * How a family's driver is made to show its jobs, to preprocess, and to do without this machine.
 */
public interface Driver {
  Driver USUAL = new Driver() {};

  /**
   * The flags under which one command builds C++20 modules and then uses them.
   *
   * @param interfaces the name of each module's file, by the module's name
   */
  default List<String> moduleFlags(Map<String, String> interfaces) {
    return List.of();
  }

  /** Flags that shorten the notes on each warning, and that the driver must spell for its jobs. */
  default List<String> briefFlags() {
    return List.of();
  }

  /**
   * The attributes for which it always has a macro, as {@code __global__} stands for {@code
   * global}.
   */
  default List<String> attributesWithMacros() {
    return List.of();
  }

  /** Makes {@code -E} put headers in place of their includes, and expand no macro. */
  default String includesOnlyFlag() {
    return "-fdirectives-only";
  }

  /** How to learn which lines have code on the device, and which of them use a symbol. */
  default Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.empty();
  }

  /** The flag that lists the driver's jobs, where that is not {@code -###}. */
  default Optional<String> dryRunFlag() {
    return Optional.empty();
  }

  /** The views of a source, from the output of {@link #dryRunFlag}. */
  default List<View> viewsIn(String dryRun) {
    return List.of();
  }

  /**
   * The commands under which an expanded source does not clash with the headers that the driver
   * puts before it, the nearest to this command first.
   */
  default List<Command> withoutImplicitHeaders(Command command, DriverJobs driver) {
    return List.of();
  }

  /** The same build, which leaves the device's assembly or cubin, or prints what ptxas says. */
  default Command showingKernels(Command command) {
    return command;
  }

  /** How to free a command of the CUDA or ROCm toolkit on this machine. */
  default Portability portability(DriverJobs driver) {
    return Portability.NONE;
  }

  /** The variables that keep its crashes cheap. Every tool gets those of all families. */
  default Map<String, String> environment() {
    return Map.of();
  }

  /**
   * Whether a header belongs to its toolkit, and so to the system, however the command finds it.
   */
  default boolean ownsHeader(String path) {
    return false;
  }

  /** Forms of a command that are easier to reduce, if they fail as it does. The best is first. */
  default List<Command> plainerForms(Workbench bench) throws InterruptedException {
    return List.of();
  }

  /** The user's files that went into a precompiled header or module. None if it cannot tell. */
  default List<Path> inputsOf(Path precompiled, Workbench bench) throws InterruptedException {
    return List.of();
  }

  /** The passes that a command runs, where its flags can name any part of them. */
  default Optional<Pipeline> pipeline(Workbench bench) throws InterruptedException {
    return Optional.empty();
  }

  /** How it checks the host code of another family's source, if it can. */
  default Optional<Checker> checker() {
    return Optional.empty();
  }

  /** The names of its programs that can do so for Fortran. */
  default List<String> fortranCheckers() {
    return List.of();
  }

  /**
   * What a source without the toolkit's headers must declare, if this error says that it lacks it.
   */
  default Optional<String> declarationFor(String error) {
    return Optional.empty();
  }

  /**
   * Some passes, each known by a number.
   *
   * @param keeping gives the command that runs only these
   */
  record Pipeline(List<Integer> passes, Function<List<Integer>, Command> keeping) {}

  /**
   * A compiler that can give a second opinion.
   *
   * @param allErrors the flag under which it goes on after any number of errors
   * @param startsQuickly whether it starts in a fraction of the time of most GPU compilers
   */
  record Checker(String program, String allErrors, boolean startsQuickly) {}
}
