package offcut.toolchain;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Folders;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;

/** Looks for the sources of what a command reads in compiled form, such as modules. */
public final class NearbySources {
  /** Starts a Fortran module or submodule. Its group is the name. */
  public static final Pattern FORTRAN_MODULE =
      Pattern.compile("(?dim)^\\s*(?:module\\s+|submodule\\s*\\(.*\\)\\s*)(\\w+)\\s*(?:[!;].*)?$");

  /**
   * Uses a Fortran module, or starts a submodule. Its group is the name of the module or the
   * parent.
   */
  public static final Pattern FORTRAN_USE =
      Pattern.compile(
          "(?dim)^\\s*(?:use\\b\\s*(?:,\\s*non_intrinsic\\s*)?(?:::)?|submodule\\s*\\((?:.*:)?)\\s*(\\w+)");

  private static final int MOST_FILES = 20_000;

  private NearbySources() {}

  /** The folders in which a command looks for headers and modules. */
  public static Stream<Path> searched(Command command) {
    return command.values(Role.INCLUDE_FOLDER).map(Path::of);
  }

  private static List<Path> inDatabase(Path folder, Predicate<String> isWanted) {
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .filter(above -> Files.isRegularFile(above.resolve("compile_commands.json")))
        .limit(1)
        .flatMap(build -> CompilationDatabase.read(build).entries().stream())
        .map(CompilationDatabase.Entry::file)
        .filter(
            file -> isWanted.test(String.valueOf(file.getFileName())) && Files.isRegularFile(file))
        .toList();
  }

  /**
   * Those of a compilation database, and then the nearest first: the sources' folders, the
   * command's, and the projects that those are in.
   */
  public static List<Path> of(Command command, Predicate<String> isWanted) {
    Queue<Path> folders = new ArrayDeque<>();
    command
        .origin()
        .sources()
        .forEach(source -> folders.add(requireNonNull(source.normalize().getParent())));
    folders.add(command.origin().folder());
    searched(command).filter(folder -> !SourceNames.isOfTheSystem(folder)).forEach(folders::add);
    for (Path start : List.copyOf(folders)) {
      Stream.iterate(start.getParent(), Objects::nonNull, Path::getParent)
          .limit(3)
          .filter(
              above ->
                  Stream.of(".git", "CMakeLists.txt", "Makefile", "meson.build", "fpm.toml")
                      .anyMatch(name -> Files.exists(above.resolve(name))))
          .forEach(folders::add);
    }
    Set<Path> seen = new HashSet<>();
    List<Path> found = new ArrayList<>(inDatabase(command.origin().folder(), isWanted));
    while (!folders.isEmpty() && seen.size() < MOST_FILES) {
      Path folder = folders.remove();
      // An earlier result of offcut's is no source of the user's.
      List<String> names =
          Files.exists(folder.resolve("repro.sh")) ? List.of() : Folders.namesIn(folder);
      for (Path path :
          names.stream()
              .sorted()
              .filter(name -> !name.startsWith("."))
              .map(folder::resolve)
              .filter(seen::add)
              .toList()) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
          folders.add(path);
        } else if (isWanted.test(String.valueOf(path.getFileName()))
            && Files.isRegularFile(path)
            && Files.isReadable(path)) {
          found.add(path);
        }
      }
    }
    return found;
  }
}
