package offcut.toolchain;

import static java.util.Comparator.comparingInt;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Executables;

/** Finds a compiler's other versions and names. */
public final class Compilers {

  private Compilers() {}

  /** One name on PATH for each version of the command's compiler, its own among them. */
  public static List<String> versionsOf(Command command) {
    Map<Path, String> byFile = new LinkedHashMap<>();
    for (String name : namesLike(Relocation.withoutFolder(command.program()))) {
      Executables.realPath(name).ifPresent(file -> byFile.putIfAbsent(file, name));
    }
    Executables.realPath(command.program()).ifPresent(file -> byFile.put(file, command.program()));
    return List.copyOf(byFile.values());
  }

  /** The name on PATH that a reader would know a tool by, such as {@code llc-19}, or its path. */
  public static String usualName(String path, String stem) {
    Optional<Path> file = Executables.realPath(path);
    return namesLike(stem).stream()
        .filter(name -> file.isPresent() && Executables.realPath(name).equals(file))
        .findFirst()
        .orElse(path);
  }

  /** A C driver does not link C++, nor does a C++ driver read C, so its twin stands in for it. */
  static String inPlaceOf(Command command, String other) {
    String own = Relocation.withoutFolder(command.program());
    String name = Relocation.withoutFolder(other);
    String twin =
        own.contains("++")
            ? name.replaceFirst("clang(?!\\+)", "clang++").replaceFirst("gcc", "g++")
            : command.language() == Language.C
                ? name.replace("clang++", "clang").replace("g++", "gcc")
                : name;
    String beside = other.substring(0, other.length() - name.length()) + twin;
    String chosen = Executables.find(beside).isPresent() ? beside : other;
    return chosen.contains("/") ? Path.of(chosen).toAbsolutePath().toString() : chosen;
  }

  /** Oldest first, and the name without a version last. */
  private static List<String> namesLike(String name) {
    String stem = name.replaceFirst("-\\d+(\\.\\d+)*$", "");
    return Stream.concat(
            Executables.named(Pattern.compile(Pattern.quote(stem) + "-\\d{1,3}"))
                .sorted(comparingInt(String::length).thenComparing(text -> text)),
            Stream.of(stem))
        .toList();
  }
}
