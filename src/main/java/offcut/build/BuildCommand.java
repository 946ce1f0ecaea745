package offcut.build;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.toolchain.command.Command;

/** A command of a build, and the folder that it runs in. */
public record BuildCommand(List<String> words, Path folder) {
  private static final Pattern COMPILER =
      Pattern.compile(
          "(?:.*[/-])?(?:gcc|g\\+\\+|cc|c\\+\\+|CC|clang(?:\\+\\+)?|flang(?:-new)?|gfortran|f95|ftn|nv(?:cc|c|c\\+\\+|fortran)|hipcc|amd(?:clang(?:\\+\\+)?|flang)"
              + "|cray(?:cc|CC|cxx|ftn)|icp?[xc]|ifx|ifort|dpcpp|mpi(?:i?cc|CC|cxx|c\\+\\+|icp?[xc]|f77|f90|fort)|llc|opt|s?ccache)(?:-[\\d.]+)?");

  /** The commands of a shell line, which may be joined by {@code &&} and may change the folder. */
  static List<BuildCommand> in(String line, Path start) {
    List<BuildCommand> commands = new ArrayList<>();
    Path folder = start;
    try {
      for (String part : Splitter.on("\0&&\0").split(String.join("\0", ShellWords.split(line)))) {
        List<String> words = Splitter.on('\0').splitToList(part);
        if (words.size() == 2 && words.get(0).equals("cd")) {
          folder = folder.resolve(words.get(1)).normalize();
        } else {
          commands.add(new BuildCommand(words, folder));
        }
      }
    } catch (OffcutException notPlainWords) {
      // A recipe with more of the shell's syntax in it is no compile or link.
    }
    return commands;
  }

  /** Whether its program has the name of a compiler, or of a cache before one. */
  public boolean runsCompiler() {
    return COMPILER.matcher(words.get(0)).matches();
  }

  /** Nothing unless it names a source. */
  Optional<Command> asCompile() {
    try {
      return Optional.of(Command.parse(words, folder));
    } catch (OffcutException noSource) {
      return Optional.empty();
    }
  }

  /** The compile of each object that it makes of a source, by the object's path. */
  Map<Path, Command> objects() {
    Map<Path, Command> objects = new LinkedHashMap<>();
    Command command =
        words.stream().anyMatch(word -> word.matches("-c|-dc|--compile|--device-c"))
            ? asCompile().orElse(null)
            : null;
    for (int i = 0; command != null && i < command.sources().size(); i++) {
      Path usual = folder.resolve(command.sources().get(i).replaceFirst("\\.[^.]*$", ".o"));
      objects.put(command.has(Command.OUTPUT) ? command.origin().output() : usual, command.only(i));
    }
    return objects;
  }
}
