package offcut.toolchain.command;

import static java.util.stream.Collectors.joining;
import static offcut.core.OffcutException.require;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;

/**
 * What stands before a compiler, as in {@code env A=1 ccache nvcc}. A compiler cache is dropped.
 *
 * @param settings the words for {@code env}: assignments, {@code -i} and {@code -uNAME}
 * @param folder where the compiler runs, which {@code env -C} changes
 * @param rest the compiler and its arguments
 */
record EnvPrefix(List<String> settings, Path folder, List<String> rest) {
  private static final Pattern WRAPPER =
      Pattern.compile("(.*/)?(env|" + CommandParser.CACHES + ")|--");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)(\\w+)=(.*)");
  private static final Pattern OPTION = Pattern.compile("(?s)(-u|--unset|-C|--chdir)(?:=?(.+))?");
  private static final Pattern HOLDS_PATHS = Pattern.compile("\\w*(PATH|DIR|HOME|ROOT|CCBIN)");
  private static final List<String> SEARCH_PATHS =
      Text.words("CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH");

  static EnvPrefix of(List<String> typed, Path typedIn) {
    List<String> settings = new ArrayList<>();
    // The user's own search paths would be lost in a test's folder if they are relative.
    for (String name : SEARCH_PATHS) {
      String paths = System.getenv().getOrDefault(name, "");
      if (Splitter.on(':')
          .omitEmptyStrings()
          .splitToStream(paths)
          .anyMatch(path -> !path.startsWith("/"))) {
        settings.add(name + "=" + paths);
      }
    }
    Path folder = typedIn;
    int at = 0;
    for (; at < typed.size() - 1; at++) {
      String word = typed.get(at);
      Matcher option = OPTION.matcher(word);
      if (ASSIGNMENT.matcher(word).matches()) {
        settings.add(word);
      } else if (word.matches("-i?|--ignore-environment")) {
        settings.clear();
        settings.add("-i");
      } else if (option.matches()) {
        String value = option.group(2) == null ? typed.get(++at) : option.group(2);
        if (option.group(1).matches("-u|--unset")) {
          settings.removeIf(setting -> setting.startsWith(value + "="));
          settings.add(0, "-u" + value);
        } else {
          folder = folder.resolve(value).normalize();
        }
      } else if (!WRAPPER.matcher(word).matches()
          && !(word.matches("nice|nohup|time") && !typed.get(at + 1).startsWith("-"))) {
        break;
      }
    }
    require(at < typed.size(), "The command names no compiler.");
    String first = typed.get(at);
    require(
        !first.startsWith("-"),
        "offcut does not know " + first + " before the compiler; of env it takes -i, -u and -C.");
    return new EnvPrefix(settings, folder, typed.subList(at, typed.size()));
  }

  /** The settings as flags of the command, so that those which it does not need can be dropped. */
  List<Flag> flags() {
    return settings.stream().map(setting -> Flag.setting(relocated(setting))).toList();
  }

  /** The compiler by a name that finds it from any folder, and with offcut's own PATH. */
  String program() {
    String name = rest.get(0);
    if (name.contains("/")) {
      return folder.resolve(name).toString();
    }
    String path =
        settings.stream().filter(it -> it.startsWith("PATH=")).reduce("", (one, next) -> next);
    return Splitter.on(':')
        .omitEmptyStrings()
        .splitToStream(path.replaceFirst("PATH=", ""))
        .map(place -> folder.resolve(place).resolve(name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .map(Path::toString)
        .findFirst()
        .orElse(name);
  }

  private String relocated(String setting) {
    Matcher variable = ASSIGNMENT.matcher(setting);
    if (!variable.matches() || !HOLDS_PATHS.matcher(variable.group(1)).matches()) {
      return setting;
    }
    return Splitter.on(':')
        .splitToStream(variable.group(2))
        .map(path -> path.isEmpty() || !Files.exists(folder.resolve(path)) ? path : absolute(path))
        .collect(joining(":", variable.group(1) + "=", ""));
  }

  private String absolute(String path) {
    return folder.resolve(path).toString();
  }
}
