package offcut.report;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts any text into Markdown so that it stays text, and takes private paths out of it. */
public final class Markdown {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\d ,.:;'\"()=+/-]*");
  private static final Pattern TICKS = Pattern.compile("`+");
  private static final CharMatcher CONTROL =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\n\t"));

  private Markdown() {}

  public static String block(String language, String text) {
    String fence = "`".repeat(Math.max(3, longestTicks(text) + 1));
    return fence
        + language
        + "\n"
        + CONTROL.replaceFrom(text.replace("\r\n", "\n"), '?').stripTrailing()
        + "\n"
        + fence;
  }

  public static String code(String text) {
    String line = CharMatcher.javaIsoControl().replaceFrom(text, ' ');
    String ticks = "`".repeat(longestTicks(line) + 1);
    String padding = line.contains("`") || line.isEmpty() ? " " : "";
    return ticks + padding + line + padding + ticks;
  }

  /** As it is where that is safe, and as code otherwise. */
  public static String text(String text) {
    return PLAIN.matcher(text).matches() && !text.contains("//") ? text : code(text);
  }

  /** A row of cells that are Markdown already. */
  public static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |"));
  }

  /** Leaves only the last name of each path in a home or temporary folder, or in one of these. */
  public static String withoutPrivatePaths(String text, List<Path> folders) {
    String roots =
        Stream.concat(
                Stream.concat(
                        folders.stream().map(Path::toString),
                        Stream.of("HOME", "TMPDIR")
                            .flatMap(name -> Stream.ofNullable(System.getenv(name))))
                    .filter(root -> root.matches("/[^/].*"))
                    .sorted(comparingInt(String::length).reversed())
                    .map(Pattern::quote),
                Stream.of("/(?:home|Users)/[\\w.-]+", "/root", "(?:/var)?/tmp"))
            .collect(joining("|"));
    return Pattern.compile(
            "(?<![\\w./-])(-[a-zA-Z]+)?(?:" + roots + ")(?![\\w.-])(?:/[^\\s'\"`:,()<>|]*)?")
        .matcher(text)
        .replaceAll(
            path ->
                Matcher.quoteReplacement(
                    Strings.nullToEmpty(path.group(1)) + lastName(path.group(), roots)));
  }

  private static String lastName(String path, String roots) {
    String below = path.replaceFirst(roots, "\0").replaceFirst(".*\0", "");
    return below.isEmpty() ? "." : below.substring(below.lastIndexOf('/') + 1);
  }

  private static int longestTicks(String text) {
    return TICKS.matcher(text).results().mapToInt(run -> run.end() - run.start()).max().orElse(0);
  }
}
