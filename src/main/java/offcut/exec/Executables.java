package offcut.exec;

import static java.util.Comparator.comparingInt;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.OffcutException;

/** Finds programs as a shell would. */
public final class Executables {
  private Executables() {}

  /** The absolute path of a program, with symbolic links left alone: drivers read their name. */
  public static Optional<Path> find(String name) {
    return (name.contains("/") ? Stream.of(Path.of("")) : searchPath())
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst();
  }

  /** The program of this name, or else the newest one that is named {@code name-VERSION}. */
  public static Optional<Path> findAnyVersion(String name) {
    return Lists.reverse(versionsOf(name)).stream().flatMap(one -> find(one).stream()).findFirst();
  }

  /** The names on PATH for versions of a program: oldest first, and the one with no number last. */
  public static List<String> versionsOf(String name) {
    String stem = name.replaceFirst("-\\d+(\\.\\d+)*$", "");
    Stream<String> numbered =
        searchPath()
            .flatMap(folder -> Folders.namesIn(folder).stream())
            .filter(Pattern.compile(Pattern.quote(stem) + "-\\d{1,3}").asMatchPredicate())
            .distinct()
            .sorted(comparingInt(String::length).thenComparing(text -> text));
    return Stream.concat(numbered, Stream.of(stem)).toList();
  }

  /** A program's name without its folder and its version. */
  public static String stemOf(String program) {
    return program.replaceAll(".*/|-[\\d.]+$", "");
  }

  /** The name on PATH that a reader would know a tool by, such as {@code llc-19}, or its path. */
  public static String usualName(String path, String stem) {
    Optional<Path> file = realPath(path);
    List<String> names = file.isPresent() ? versionsOf(stem) : List.of();
    return names.stream().filter(name -> realPath(name).equals(file)).findFirst().orElse(path);
  }

  /** A program's name in a form that means the same from any folder. */
  public static String absolute(String name) {
    return name.contains("/") ? Path.of(name).toAbsolutePath().toString() : name;
  }

  /** The file that a program is, behind any symbolic links. */
  public static Optional<Path> realPath(String name) {
    try {
      Optional<Path> found = find(name);
      return found.isPresent() ? Optional.of(found.get().toRealPath()) : found;
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  private static Stream<Path> searchPath() {
    return Splitter.on(':').splitToStream(System.getenv().getOrDefault("PATH", "")).map(Path::of);
  }

  public static void requireCompiler(String name) {
    String where = name.contains("/") ? "." : " on PATH.";
    OffcutException.require(find(name).isPresent(), "Cannot find the compiler " + name + where);
  }
}
