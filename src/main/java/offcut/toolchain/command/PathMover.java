package offcut.toolchain.command;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;

/**
 * Rewrites the paths in a flag for a test's folder. What is read gets its absolute path, and what
 * is written loses its folder.
 *
 * @param folder where the flag was typed
 * @param finder gives the path of a file that is read: its own, or that of a copy if it is gone
 */
record PathMover(Path folder, UnaryOperator<Path> finder) {
  /** The options that a driver hands on in a list, as it does with {@code -Wl,-Map,a.map}. */
  static final OptionTable OF_TOOLS =
      OptionTable.read(List.of(Text.resource(PathMover.class, "tool-options.txt")));

  private static final Pattern VALUE_START = Pattern.compile("-[\\w-]+=");

  Path locate(String typed) {
    return finder.apply(folder.resolve(typed));
  }

  Flag move(Flag flag, Dialect dialect) {
    // A test writes its modules in its own folder, and only reads the user's.
    Flag own =
        flag.is(Role.MODULE_FOLDER)
            ? dialect
                .options()
                .flag(List.of(dialect.options().spell(Role.INCLUDE_FOLDER) + flag.value()))
            : flag;
    return dialect.quoted(move(own));
  }

  private Flag move(Flag flag) {
    String value = flag.value();
    return switch (flag.option().value()) {
      case TEXT -> flag;
      case INPUT -> flag.withValue(afterKey(value, this::ofInput));
      case OUTPUT -> flag.withValue(afterKey(value, PathMover::ofOutput));
      case LIST -> flag.withValue(ofList(value));
      case UNKNOWN -> flag.withValue(ofUnknown(value));
    };
  }

  /**
   * A value may be a key and a path, as the {@code -all=a.txt} of {@code -fopt-info-all=a.txt} is.
   */
  private String afterKey(String value, UnaryOperator<String> change) {
    int start = value.contains("=") && !Files.exists(locate(value)) ? value.indexOf('=') + 1 : 0;
    return value.substring(0, start) + change.apply(value.substring(start));
  }

  private String ofInput(String path) {
    return !path.isEmpty() && Files.exists(locate(path)) ? locate(path).toString() : path;
  }

  private static String ofOutput(String path) {
    return path.endsWith("/") ? "./" : SourceNames.withoutFolder(path);
  }

  private String ofList(String list) {
    return OF_TOOLS.split(Splitter.on(',').splitToList(list)).stream()
        .flatMap(item -> move(item).words().stream())
        .collect(joining(","));
  }

  /**
   * A path that exists is taken to be read; if it is written, the sandbox keeps the user's file
   * whole. A new name in a folder of the user's can only be written.
   */
  private String ofUnknown(String word) {
    Matcher start = VALUE_START.matcher(word);
    String key = start.lookingAt() ? start.group() : "";
    String path = word.substring(key.length());
    // A value such as that of -fvisibility=hidden is no path, whatever files there are.
    boolean mayBePath =
        key.isEmpty() || path.matches(".*[/.].*") || key.matches(".*(path|root|dir|toolchain)=");
    if (!mayBePath || path.isEmpty() || path.startsWith("-")) {
      return word;
    }
    boolean isNew =
        !Files.exists(locate(path))
            && !SourceNames.isBinary(path)
            && path.matches("[^/].*/[^/]+")
            && Files.isDirectory(folder.resolve(path).resolveSibling("."));
    return key + (isNew ? ofOutput(path) : ofInput(path));
  }
}
