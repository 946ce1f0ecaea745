package offcut.lang.fortran.syntax;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.lang.fortran.syntax.grammar.FortranLexer;

/**
 * The blanks between the words of a directive's name are optional, as in {@code !$omp enddo}. This
 * puts them where the grammar expects them.
 */
final class DirectiveBlanks {
  private static final Pattern NAME = Pattern.compile("(?s)(!\\$\\w+) *([\\w ]{1,80})(.*)");
  private static final Set<Integer> CONSTRUCT_WORDS =
      Set.of(
          FortranLexer.DIRECTIVE_WORD,
          FortranLexer.DIRECTIVE_OR_CLAUSE,
          FortranLexer.TARGET,
          FortranLexer.END,
          FortranLexer.DO,
          FortranLexer.DATA,
          FortranLexer.CRITICAL);

  private DirectiveBlanks() {}

  static String restore(String statement) {
    Matcher parts = NAME.matcher(statement);
    if (Lexer.isVerbatim(statement) || !parts.matches()) {
      return statement;
    }
    List<String> words =
        Lists.transform(
            Splitter.on(' ').splitToList(parts.group(2)), word -> split(word).orElse(word));
    return parts.group(1) + " " + String.join(" ", words) + parts.group(3);
  }

  /** Nothing unless all of it is words of constructs. The longest word comes first. */
  private static Optional<String> split(String text) {
    for (int end = text.length(); end > 1; end--) {
      String first = text.substring(0, end);
      if (isConstructWord(first)) {
        Optional<String> all =
            end == text.length()
                ? Optional.of(first)
                : split(text.substring(end)).map(rest -> first + " " + rest);
        if (all.isPresent()) {
          return all;
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isConstructWord(String word) {
    return CONSTRUCT_WORDS.contains(StatementParser.typeOf(word));
  }
}
