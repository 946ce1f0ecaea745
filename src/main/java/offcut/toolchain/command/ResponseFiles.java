package offcut.toolchain.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static offcut.core.OffcutException.require;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import offcut.core.OffcutException;
import offcut.core.ShellWords;

/** Puts the words of each response file in the place of the argument that names it. */
record ResponseFiles(OptionTable options, Function<String, Path> locate) {
  private static final int MOST_NESTED = 20;

  List<String> expand(List<String> arguments) {
    return expand(arguments, 0);
  }

  private List<String> expand(List<String> words, int depth) {
    require(depth <= MOST_NESTED, "The command's response files name one another in a circle.");
    List<String> expanded = new ArrayList<>();
    for (Flag flag : options.split(words)) {
      if (flag.name().startsWith("@")) {
        expanded.addAll(expand(read(locate.apply(flag.name().substring(1)), "'\""), depth + 1));
      } else if (flag.is(Role.RESPONSE_FILE)) {
        // In a file that an option names, a single quote is a character like any other.
        for (String file : ShellWords.items(flag.value())) {
          expanded.addAll(expand(read(locate.apply(file), "\""), depth + 1));
        }
      } else {
        expanded.addAll(flag.words());
      }
    }
    return expanded;
  }

  private static List<String> read(Path file, String quotes) {
    try {
      String text = new String(Files.readAllBytes(file), UTF_8);
      String nul = "The response file " + file + " holds NUL bytes; save it as UTF-8.";
      require(!text.contains("\0"), nul);
      return wordsOf(text.replaceFirst("^\uFEFF", ""), quotes);
    } catch (IOException failure) {
      throw OffcutException.badInput("Cannot read the response file " + file, failure);
    }
  }

  /** Unlike in a shell, a backslash escapes within any quotes, and a quote may stay open. */
  private static List<String> wordsOf(String file, String quotes) {
    // A backslash between two lines of words is no word.
    String text = file.replaceAll("(?<=\\s)\\\\\\r?\\n", "").stripTrailing();
    List<String> words = new ArrayList<>();
    for (int i = 0; i < text.length(); i++) {
      if (Character.isWhitespace(text.charAt(i))) {
        continue;
      }
      StringBuilder word = new StringBuilder();
      char quote = 0;
      for (; i < text.length() && (quote != 0 || !Character.isWhitespace(text.charAt(i))); i++) {
        char c = text.charAt(i);
        if (c == '\\' && i + 1 < text.length()) {
          word.append(text.charAt(++i));
        } else if (quote == 0 ? quotes.indexOf(c) >= 0 : c == quote) {
          quote = quote == 0 ? c : 0;
        } else {
          word.append(c);
        }
      }
      words.add(word.toString());
    }
    return words;
  }
}
