package offcut.lang.fortran.syntax;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Size;

/**
 * Finds the tokens of one statement. Any bytes make tokens, and none is an error. It is written by
 * hand since each candidate is lexed to measure it.
 */
public final class Lexer {
  private static final Pattern SENTINEL = Pattern.compile("(?i)!\\$(omp|acc|cuf)\\b");
  private static final Pattern FORMAT = Pattern.compile("(?is)(\\d+)\\s+(format\\s*\\(.*\\))\\s*");
  private static final List<String> OPERATORS =
      List.of("<<<", ">>>", "::", "=>", "**", "//", "==", "/=", "<=", ">=", "..");

  /** Is told of each token's bytes. */
  @FunctionalInterface
  interface Listener {
    void token(int start, int end);
  }

  private final String text;

  private Lexer(String text) {
    this.text = text;
  }

  /** The bytes are all but the blanks, so a comment and a continuation count, if only there. */
  public static Size size(String text, SourceForm form) {
    int[] tokens = {0};
    LineReader.read(
        text,
        form,
        line ->
            read(
                line.text(),
                (start, end) -> tokens[0] += line.text().charAt(start) == '&' ? 0 : 1));
    int bytes = 0;
    long spelling = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      bytes += c > ' ' ? 1 : 0;
      spelling += c > ' ' ? c : 0;
    }
    return new Size(tokens[0], bytes, spelling);
  }

  /** A line of the preprocessor, or a comment that some compiler reads, is a single token. */
  static boolean isVerbatim(String statement) {
    return statement.startsWith("#")
        || (statement.startsWith("!") && !SENTINEL.matcher(statement).lookingAt());
  }

  /** All of a format after its label is one token too. */
  static void read(String statement, Listener listener) {
    Lexer lexer = new Lexer(statement);
    if (isVerbatim(statement)) {
      listener.token(0, statement.stripTrailing().length());
      return;
    }
    if (isDigit(lexer.at(0))) {
      Matcher format = FORMAT.matcher(statement);
      if (format.matches()) {
        listener.token(0, format.end(1));
        listener.token(format.start(2), format.end(2));
        return;
      }
    }
    char previous = ' ';
    for (int start = 0; start < statement.length(); ) {
      if (isBlank(lexer.at(start))) {
        start++;
        continue;
      }
      int end =
          start == 0 && lexer.at(0) == '!' ? lexer.endOfWord(1) : lexer.endOfToken(start, previous);
      listener.token(start, end);
      previous = lexer.at(end - 1);
      start = end;
    }
  }

  private int endOfToken(int start, char previous) {
    char c = at(start);
    if (isLetter(c) || c == '_') {
      int end = endOfWord(start);
      boolean isPrefix = at(end - 1) == '_' || (end == start + 1 && "bozxBOZX".indexOf(c) >= 0);
      return isPrefix ? endOfString(end) : end;
    } else if (isDigit(c) || (c == '.' && isDigit(at(start + 1)))) {
      return endOfNumber(start, "(,/=".indexOf(previous) >= 0);
    } else if (c == '"' || c == '\'') {
      return Math.max(start + 1, endOfString(start));
    } else if (c == '.' && isLetter(at(start + 1)) && at(endOfWord(start + 1)) == '.') {
      return endOfKind(endOfWord(start + 1) + 1);
    } else if (c != '(' && c != ')' && c != ',') {
      for (String operator : OPERATORS) {
        if (text.startsWith(operator, start)) {
          return start + operator.length();
        }
      }
    }
    return start + 1;
  }

  /** Where a value may start, {@code 3Habc} is a Hollerith constant of three characters. */
  private int endOfNumber(int start, boolean startsValue) {
    int end = endOfDigits(start);
    if (startsValue && Ascii.toLowerCase(at(end)) == 'h' && end - start < 4) {
      return Math.min(text.length(), end + 1 + Integer.parseInt(text, start, end, 10));
    }
    // The point of 1.and.x is the operator's.
    if (at(end) == '.' && !(isLetter(at(end + 1)) && isLetter(at(end + 2)))) {
      end = endOfDigits(end + 1);
    }
    int exponent = end + (at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1);
    if ("edqEDQ".indexOf(at(end)) >= 0 && isDigit(at(exponent))) {
      end = endOfDigits(exponent);
    }
    end = endOfKind(end);
    return at(end - 1) == '_' ? endOfString(end) : end;
  }

  /** The start itself, if no string starts there or none that is closed. */
  private int endOfString(int start) {
    char quote = at(start);
    int end = start;
    while ((quote == '"' || quote == '\'') && at(end) == quote) {
      int close = text.indexOf(quote, end + 1);
      if (close < 0) {
        break;
      }
      end = close + 1;
    }
    return end;
  }

  private int endOfKind(int start) {
    return at(start) == '_' ? endOfWord(start) : start;
  }

  private int endOfWord(int start) {
    int end = start;
    while (isOfWord(at(end))) {
      end++;
    }
    return end;
  }

  private int endOfDigits(int start) {
    int end = start;
    while (isDigit(at(end))) {
      end++;
    }
    return end;
  }

  private char at(int offset) {
    return offset < text.length() ? text.charAt(offset) : '\n';
  }

  static boolean isLetter(char c) {
    return Ascii.isLowerCase(c) || Ascii.isUpperCase(c);
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isOfWord(char c) {
    return isLetter(c) || isDigit(c) || c == '_' || c == '$';
  }

  static boolean isBlank(char c) {
    return Character.isWhitespace(c);
  }
}
