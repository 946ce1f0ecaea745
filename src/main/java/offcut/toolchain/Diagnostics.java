package offcut.toolchain;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the ordinary errors in a compiler's output. */
public final class Diagnostics {
  private static final Pattern ERROR =
      Pattern.compile("^(?:\\S.*?[: ])??(?:fatal )?error(?: #[\\w-]+)? *: (.*)");
  private static final Pattern ERROR_LINE = Pattern.compile(":(\\d{1,9}):\\d+: (?:fatal )?error: ");
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*[mK]");

  /** What drivers add to say that an earlier tool failed. */
  private static final Pattern AFTERWORD =
      Pattern.compile(
          "command failed|returned \\d+ exit status|^unable to execute command|^lto-wrapper failed|^too many errors|^error in backend");

  private static final Pattern QUOTED = Pattern.compile("(?<!\\w)'([^']*+)'");
  private static final Pattern LAST_NAME = Pattern.compile("(operator\\W+?|\\w+)(?:\\(.*)?$");
  private static final String UNDEFINED_NOTE = "note: undefined ";
  private static final int MOST_LINES = 40;
  private static final int LONGEST_LINE = 2000;

  private Diagnostics() {}

  /** The lines of some output as text, without colours or typographic quotes. */
  static List<String> lines(String output) {
    String text =
        new String(output.getBytes(ISO_8859_1), UTF_8).replace('‘', '\'').replace('’', '\'');
    return COLOUR.matcher(text).replaceAll("").lines().toList();
  }

  /** The message of each error, in order. */
  static List<String> errors(List<String> lines) {
    return lines.stream()
        .filter(
            line ->
                line.contains("error")
                    && !line.contains("internal compiler error")
                    && !line.contains(": warning: ")
                    && !line.contains(": note: "))
        .map(ERROR::matcher)
        .filter(Matcher::find)
        .map(error -> error.group(1).strip())
        .filter(message -> !AFTERWORD.matcher(message).find())
        .toList();
  }

  /** A message without the names that it quotes. */
  static String kindOf(String message) {
    return Masks.apply(QUOTED.matcher(message).replaceAll("'…'"));
  }

  /** The first few lines that say why a compile failed; empty if it met no ordinary error. */
  public static String essentials(String output) {
    return output
        .lines()
        .filter(line -> line.contains(UNDEFINED_NOTE) || !errors(List.of(line)).isEmpty())
        .limit(MOST_LINES)
        .map(line -> Ascii.truncate(line, LONGEST_LINE, ""))
        .collect(joining("\n"));
  }

  /** The name that each error is about, without its scope and template arguments. */
  public static Set<String> quotedNames(String output) {
    List<String> lines = lines(output);
    return Stream.concat(
            errors(lines).stream(), lines.stream().filter(line -> line.contains(UNDEFINED_NOTE)))
        .flatMap(message -> QUOTED.matcher(message).results().limit(1))
        .flatMap(
            quoted ->
                LAST_NAME.matcher(withoutTemplateArguments(quoted.group(1))).results().limit(1))
        .map(name -> name.group(1))
        .collect(toImmutableSet());
  }

  /** The numbers of the lines on which there are errors. */
  public static Set<Integer> errorLines(String output) {
    return ERROR_LINE
        .matcher(output)
        .results()
        .map(error -> Integer.valueOf(error.group(1)))
        .collect(toImmutableSet());
  }

  private static String withoutTemplateArguments(String name) {
    String shorter = name.replaceAll("(?<!operator)<[^<>]*>| \\[with .*", "");
    return shorter.equals(name) ? name : withoutTemplateArguments(shorter);
  }
}
