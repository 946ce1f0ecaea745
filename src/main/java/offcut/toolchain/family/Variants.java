package offcut.toolchain.family;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.job.DriverJobs;

/**
 * The other ways to build a source: for the report's table, for workarounds, and as a program's
 * reference.
 */
public interface Variants {
  Variants USUAL = new Variants() {};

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

  /** Sets of flags that often get round a failure, the narrowest first. */
  default List<List<String>> workarounds(Command command) {
    return List.of();
  }

  /** Sets of flags that a failure's message points to, the likeliest first. */
  default List<List<String>> suggestedBy(String signature, Command command) {
    return UsualFlags.librariesFor(signature).stream()
        .filter(any -> command.links())
        .map(List::of)
        .toList();
  }

  /** The attribute that keeps the optimiser out of one function of C or C++. */
  default String unoptimisedAttribute() {
    return "__attribute__((noinline))";
  }

  /** The builds that may serve as a reference, by what sets them apart, the likeliest first. */
  default Map<String, Command> references(Command failing) {
    return UsualFlags.references(failing, withoutOffload(failing));
  }

  /** The same build, whose OpenMP and OpenACC regions run on the host. */
  default Command withoutOffload(Command command) {
    return UsualFlags.withoutOffload(command, List.of());
  }

  /** The name of a program without its version, if it is a tool that comes with each compiler. */
  default Optional<String> ownTool(String program) {
    return Optional.empty();
  }

  /** Whether these jobs leave code for a GPU as IR, so that its back end does not run. */
  default boolean stopsAtIr(DriverJobs driver) {
    return false;
  }

  /** How to run the back end of a command that stops at IR. */
  default Optional<BackEnd> backEnd(Command command, DriverJobs driver) {
    return Optional.empty();
  }

  /** A command that writes IR, and the tool and the arguments that then compile that. */
  record BackEnd(Command toIr, String tool, List<String> arguments) {}
}
