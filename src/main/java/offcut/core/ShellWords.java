package offcut.core;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a command line into words and back, by the quoting rules of a POSIX shell. */
public final class ShellWords {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern ASSIGNMENT = Pattern.compile("\\s*\\w+=");
  private static final Pattern ITEM = Pattern.compile("(?:\"[^\"]*+\"|[^,])++");
  private static final Pattern INERT = Pattern.compile("'[^']*+'|\"[^\"$`\\\\]*+\"|\\\\.");
  private static final CharMatcher SHELL_SYNTAX = CharMatcher.anyOf("|&;<>()$`*?[~#\n");

  private ShellWords() {}

  /** Removes quotes, and expands nothing. */
  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean inWord = false;
    char quote = 0;
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '\\' && i + 1 < line.length() && escapes(quote, line.charAt(i + 1))) {
        if (line.charAt(++i) != '\n') {
          word.append(line.charAt(i));
          inWord = true;
        }
      } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : 0;
        inWord = true;
      } else if (quote != 0 || " \t\r\n".indexOf(c) < 0) {
        word.append(c);
        inWord = true;
      } else if (inWord) {
        words.add(word.toString());
        word.setLength(0);
        inWord = false;
      }
    }
    OffcutException.require(
        quote == 0, "A quote is not closed in: " + Ascii.truncate(line, 200, "..."));
    if (inWord) {
      words.add(word.toString());
    }
    return words;
  }

  /** The arguments that run a command of the user's, through a shell only if it needs one. */
  public static List<String> toRun(String line) {
    boolean hasSyntax = SHELL_SYNTAX.matchesAnyOf(INERT.matcher(line).replaceAll(""));
    boolean needsShell = hasSyntax || ASSIGNMENT.matcher(line).lookingAt();
    return needsShell ? inShell(line) : split(line);
  }

  public static String join(List<String> words) {
    String line = words.stream().map(ShellWords::quote).collect(joining(" "));
    // A first word with an equals sign would set a variable.
    return ASSIGNMENT.matcher(line).lookingAt() ? "''" + line : line;
  }

  public static String quote(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private static boolean escapes(char quote, char next) {
    return quote == 0 || (quote == '"' && "\"\\$`\n".indexOf(next) >= 0);
  }

  /** The items of a list. A comma between double quotes belongs to its item. */
  public static List<String> items(String list) {
    return ITEM.matcher(list)
        .results()
        .map(MatchResult::group)
        .map(item -> item.replace("\"", ""))
        .toList();
  }

  /** The arguments that have a shell run a script, in which the other words are $1 and so on. */
  public static List<String> inShell(String script, String... words) {
    Stream<String> name = Stream.of("sh").filter(any -> words.length > 0);
    return Streams.concat(Stream.of("sh", "-c", script), name, Stream.of(words)).toList();
  }
}
