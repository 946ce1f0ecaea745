package offcut.toolchain.nvcc;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.Variants;
import offcut.toolchain.message.Diagnostics;

/** The other ways in which nvcc can build a source. */
final class NvccVariants implements Variants {
  /** Device code is optimised at every -O level, and only -G stops that. */
  @Override
  public List<String> levels() {
    return Stream.concat(Stream.of("-G"), UsualFlags.LEVELS.stream()).toList();
  }

  @Override
  public List<String> fastMathFlags() {
    return List.of("--use_fast_math", "without --use_fast_math");
  }

  @Override
  public List<String> architectures(Command command) {
    return Targets.neighbours(command, false);
  }

  @Override
  public Command retarget(Command command, String architecture) {
    return command.dropping(Targets::namesGpu).plus("-arch=" + architecture);
  }

  /** nvcc's -O level is only the host's, so -G comes first. */
  @Override
  public Map<String, Command> references(Command failing) {
    Map<String, Command> builds = new LinkedHashMap<>();
    builds.put("-G, which does not optimise device code", failing.plus("-G"));
    builds.putAll(Variants.super.references(failing));
    return builds;
  }

  @Override
  public List<List<String>> workarounds(Command command) {
    return List.of(List.of("-fmad=false"));
  }

  /** Relocatable code only puts most other errors off until the link. */
  @Override
  public List<List<String>> suggestedBy(String signature, Command command) {
    List<List<String>> sets = new ArrayList<>(Variants.super.suggestedBy(signature, command));
    if (signature.startsWith(Diagnostics.UNDEFINED_SYMBOL) && !command.has(Role.RELOCATABLE)) {
      sets.add(List.of("-rdc=true"));
    }
    return sets;
  }

  static List<Command> forEachArchitecture(Command command) {
    return Targets.architectures(command).stream()
        .map(name -> new NvccVariants().retarget(command, name))
        .toList();
  }
}
