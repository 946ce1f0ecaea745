package offcut.toolchain.family;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.message.Signature;

/**
 * The compilers that share one set of flags and messages.
 *
 * <p>Only {@link #recognises} must be written. The defaults suit a driver that follows GCC's
 * conventions, and about which nothing more is known.
 */
public interface CompilerFamily {
  /**
   * Whether the command's compiler is of this family.
   *
   * @param driverOutput what it prints under {@code -###}; empty where it has not been run. So
   *     {@link #withSourceFolders}, {@link #frontEndError} and the methods on variants are only
   *     asked of a family that is known by the command alone.
   */
  boolean recognises(Command command, String driverOutput);

  // Messages

  /** The signature of a crash. A {@link Signature.Message} stands for a back end's fatal error. */
  default Optional<Signature> crashIn(List<String> lines) {
    return Optional.empty();
  }

  /** Phrases that only a crash prints. */
  default List<String> crashMarkers() {
    return List.of();
  }

  /** Matches a line that completes a crash's signature, so that the test can be ended there. */
  default Optional<String> decisiveLine() {
    return Optional.empty();
  }

  /** Matches an error in the source, for a compiler that has no {@code -fsyntax-only}. */
  default Optional<Pattern> frontEndError() {
    return Optional.empty();
  }

  /** Reads a file that a crash left behind, if it is this family's. */
  default Optional<CrashDump> readDump(CrashDump.File file) {
    return Optional.empty();
  }

  /** The address of a search in the bug tracker, up to its query. */
  default Optional<String> trackerSearch() {
    return Optional.empty();
  }

  // Flags

  /** The same command, which finds the headers beside the user's source from any folder. */
  default Command withSourceFolders(Command command) {
    return UsualFlags.withSourceFolders(command);
  }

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

  /** Flags that make a test cheaper. */
  default List<String> quickFlags(boolean stopAtFirstError) {
    return List.of();
  }

  /**
   * The same compile, ending with the device's code, where the driver has no jobs to run singly.
   */
  default Optional<Command> deviceStagesOnly(Command command) {
    return Optional.empty();
  }

  /** What makes a compile cheaper for a source that uses little of the runtime. */
  default Optional<SmallPrelude> smallPrelude() {
    return Optional.empty();
  }

  /**
   * The attributes for which it always has a macro, as {@code __global__} stands for {@code
   * global}.
   */
  default List<String> attributesWithMacros() {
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

  /** Makes {@code -E} put headers in place of their includes, and expand no macro. */
  default String includesOnlyFlag() {
    return "-fdirectives-only";
  }

  /** Whether it takes clang's flags for writing LLVM IR. */
  default boolean emitsLlvmIr() {
    return false;
  }

  /** How to learn which lines have code on the device, and which of them use a symbol. */
  default Optional<DeviceCode.Query> deviceCode(Command command, DriverJobs driver) {
    return Optional.empty();
  }

  /** The same command, which ends with the device's assembly. */
  default Optional<Command> deviceAssembly(Command command, DriverJobs driver) {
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

  /**
   * Sets of flags that each make a test stricter or cheaper, and that a failure may not survive.
   */
  default List<List<String>> leanFlags(Command command, DriverJobs driver) {
    return List.of();
  }

  /** How to precompile the includes of a command that has these jobs. */
  default Optional<Precompilation.Recipe> precompilation(Command command, List<List<String>> jobs) {
    return Optional.empty();
  }

  /** How to free a command of the CUDA or ROCm toolkit on this machine. */
  default Portability portability(DriverJobs driver) {
    return Portability.NONE;
  }

  // Variants, for the report's table

  /** The flags that say how far to optimise. */
  default List<String> levels() {
    return UsualFlags.LEVELS;
  }

  /** The flag that turns fast math on, and the one that turns it off. */
  default List<String> fastMathFlags() {
    return List.of("-ffast-math", "-fno-fast-math");
  }

  /** The GPU architectures to try. IR is made for one vendor's. */
  default List<String> architectures(Command command) {
    return Targets.neighbours(command, command.takesDriverFlags());
  }

  default Command retarget(Command command, String architecture) {
    return Targets.retarget(command, architecture);
  }

  // Blame and workarounds

  default Blamer blamer() {
    return Blamer.BY_MESSAGES;
  }

  default Upstream upstream() {
    return Upstream.CLOSED;
  }

  /** Sets of flags that often get round a failure, the narrowest first. */
  default List<List<String>> remedies(Command command) {
    return List.of();
  }

  /** The attribute that keeps the optimiser out of one function of C or C++. */
  default String unoptimisedAttribute() {
    return "__attribute__((noinline))";
  }

  // References and guards, for a program that fails

  /** The builds that may serve as a reference, by what sets them apart, the likeliest first. */
  default Map<String, Command> references(Command failing) {
    return UsualFlags.references(failing, withoutOffload(failing));
  }

  /** The same build, whose OpenMP and OpenACC regions run on the host. */
  default Command withoutOffload(Command command) {
    return UsualFlags.withoutOffload(command, List.of());
  }

  /** The guards that share one build of the reference. */
  default List<Guard> buildGuards(Command reference) {
    return reference.hasCSource()
        ? UsualFlags.guards(UsualFlags.CLANG_WARNINGS, strictFlags(reference))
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
