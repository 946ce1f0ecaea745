package offcut.exec;

import static java.util.Comparator.comparingInt;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Refusal;

/** Finds programs as a shell would. */
public final class Executables {
  private Executables() {}

  /** The absolute path of a program, with symbolic links left alone: drivers read their name. */
  public static Optional<Path> find(String name) {
    Stream<Path> candidates =
        name.contains("/")
            ? Stream.of(Path.of(name))
            : searchPath().map(folder -> folder.resolve(name));
    return candidates
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .map(Path::toAbsolutePath)
        .findFirst();
  }

  /** The program of this name, or else the newest one that is named {@code name-VERSION}. */
  public static Optional<Path> findAnyVersion(String name) {
    return find(name)
        .or(
            () ->
                named(Pattern.compile(Pattern.quote(name) + "-\\d{1,3}"))
                    .max(comparingInt(file -> Integer.parseInt(file.substring(name.length() + 1))))
                    .flatMap(Executables::find));
  }

  /** The names of this form on PATH. */
  public static Stream<String> named(Pattern form) {
    return searchPath()
        .flatMap(folder -> Stream.ofNullable(folder.toFile().list()).flatMap(Arrays::stream))
        .filter(form.asMatchPredicate())
        .distinct();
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
    if (find(name).isEmpty()) {
      throw Refusal.badInput(
          "Cannot find the compiler " + name + (name.contains("/") ? "." : " on PATH."));
    }
  }
}
