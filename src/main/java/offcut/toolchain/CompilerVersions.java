package offcut.toolchain;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** Finds a compiler's other versions. */
public final class CompilerVersions {
  private CompilerVersions() {}

  /** One name on PATH for each version of the command's compiler, its own among them. */
  public static List<String> versionsOf(Command command) {
    Map<Path, String> byFile = new LinkedHashMap<>();
    for (String name : Executables.versionsOf(SourceNames.withoutFolder(command.program()))) {
      Executables.realPath(name).ifPresent(file -> byFile.putIfAbsent(file, name));
    }
    Executables.realPath(command.program()).ifPresent(file -> byFile.put(file, command.program()));
    return List.copyOf(byFile.values());
  }
}
