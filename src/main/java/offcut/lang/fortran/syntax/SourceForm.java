package offcut.lang.fortran.syntax;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Text;

/** How statements are laid out in lines. A file's extension or its compiler's flags decide it. */
public enum SourceForm {
  FREE,
  FIXED;

  private static final int FIXED_WIDTH = 72;
  private static final int FREE_WIDTH = 100;
  private static final int CODE_COLUMN = 6;
  private static final Pattern FREE_SENTINEL =
      Pattern.compile("(?i)\\s*(!\\$(?:omp|acc))(?:\\s*&|\\b)(.*)");
  private static final Pattern FIXED_SENTINEL =
      Pattern.compile("(?i)[!c*](\\$(?:omp|acc))(.?)(.*)");
  private static final Pattern TAB_FORM = Pattern.compile("([ \\d]{0,5})\\t([1-9]?)(.*)");

  /**
   * A statement with its lines joined and its comments gone.
   *
   * @param end the offset after its last byte, and after its line if it is the last on that
   */
  record Logical(String text, int end) {}

  /**
   * The code on one line.
   *
   * @param sentinel that of a directive, or nothing
   * @param offset where the code starts in the line
   */
  private record Line(String sentinel, String code, int offset, boolean continuesEarlier) {}

  /**
   * A line of the preprocessor, or one that is compiled only with OpenMP, is a statement that stays
   * as it is.
   */
  static boolean isVerbatim(String statement) {
    return statement.matches("(?is)#.*|[!c*]\\$\\s.*|!(dir|gcc)\\$.*");
  }

  List<Logical> split(String text) {
    Joiner joiner = new Joiner(this);
    for (int start = 0; start < text.length(); ) {
      int newline = text.indexOf('\n', start);
      int end = newline < 0 ? text.length() : newline + 1;
      String line =
          Text.withoutByteOrderMark(
              CharMatcher.anyOf("\r\n").trimTrailingFrom(text.substring(start, end)));
      String trimmed = this == FREE || line.strip().startsWith("#") ? line.strip() : line;
      if (isVerbatim(trimmed)
          && !(this == FREE && trimmed.matches("(?is)[c*].*"))
          && !(this == FIXED && line.indexOf('#') == CODE_COLUMN - 1)) {
        joiner.verbatim(trimmed, end);
      } else {
        int at = start;
        (this == FREE ? free(line) : fixed(line)).ifPresent(code -> joiner.add(code, at, end));
      }
      start = end;
    }
    return joiner.finish();
  }

  private static Optional<Line> free(String line) {
    Matcher directive = FREE_SENTINEL.matcher(line);
    if (directive.matches()) {
      return Optional.of(
          new Line(directive.group(1), directive.group(2), directive.start(2), false));
    }
    return line.isBlank() || line.strip().startsWith("!")
        ? Optional.empty()
        : Optional.of(new Line("", line, 0, false));
  }

  private static Optional<Line> fixed(String whole) {
    // What stands after column 72 is code only under a flag, and else a sequence number.
    String line =
        whole.length() > FIXED_WIDTH && whole.substring(FIXED_WIDTH).matches("[A-Za-z ]*\\d+\\s*")
            ? whole.substring(0, FIXED_WIDTH)
            : whole;
    Matcher directive = FIXED_SENTINEL.matcher(line);
    if (directive.matches()) {
      return Optional.of(
          new Line(
              "!" + directive.group(1),
              directive.group(3),
              directive.start(3),
              !directive.group(2).matches("[\\s0]?")));
    }
    if (line.isBlank()
        || line.matches("(?is)[cd*].*")
        || (line.strip().startsWith("!") && line.indexOf('!') != CODE_COLUMN - 1)) {
      return Optional.empty();
    }
    Matcher tabbed = TAB_FORM.matcher(line);
    if (tabbed.matches()) {
      return Optional.of(
          tabbed.group(2).isEmpty()
              ? new Line("", line, 0, false)
              : new Line("", tabbed.group(3), tabbed.start(3), true));
    }
    boolean continues =
        line.length() >= CODE_COLUMN && " 0".indexOf(line.charAt(CODE_COLUMN - 1)) < 0;
    String first =
        line.length() < CODE_COLUMN
            ? line
            : line.substring(0, CODE_COLUMN - 1) + " " + line.substring(CODE_COLUMN);
    return Optional.of(
        continues
            ? new Line("", line.substring(CODE_COLUMN), CODE_COLUMN, true)
            : new Line("", first, 0, false));
  }

  /** Joins the code of continued lines, and splits it at each semicolon that is in no string. */
  private static final class Joiner {
    private final SourceForm form;
    private final List<Logical> statements = new ArrayList<>();
    private final StringBuilder open = new StringBuilder();
    private int openEnd;
    private char quote;
    private boolean isContinued;

    Joiner(SourceForm form) {
      this.form = form;
    }

    void verbatim(String line, int end) {
      close();
      statements.add(new Logical(line, end));
    }

    void add(Line line, int start, int end) {
      String code = line.code;
      int offset = start + line.offset;
      if (!isContinued && !line.continuesEarlier) {
        close();
        open.append(line.sentinel.isEmpty() ? "" : line.sentinel + " ");
      } else if (form == FREE && code.strip().startsWith("&")) {
        offset += code.indexOf('&') + 1;
        code = code.substring(code.indexOf('&') + 1);
      }
      for (int i = 0; i < code.length() && (quote != 0 || code.charAt(i) != '!'); i++) {
        char c = code.charAt(i);
        if (c == ';' && quote == 0) {
          openEnd = Math.min(end, offset + i + 1);
          close();
        } else {
          quote = c == quote ? 0 : quote == 0 && (c == '"' || c == '\'') ? c : quote;
          open.append(c);
        }
      }
      int last = CharMatcher.whitespace().negate().lastIndexIn(open);
      isContinued = form == FREE && last >= 0 && open.charAt(last) == '&';
      if (isContinued) {
        open.setLength(last);
      }
      openEnd = end;
    }

    private void close() {
      if (!open.toString().isBlank()) {
        String text = open.toString().strip();
        statements.add(new Logical(form == FIXED ? FixedFormBlanks.restore(text) : text, openEnd));
      }
      open.setLength(0);
      quote = 0;
      isContinued = false;
    }

    List<Logical> finish() {
      close();
      return statements;
    }
  }

  /** The lines of one statement. Its pieces each end with the blank, if any, that follows them. */
  String lines(String label, String sentinel, List<String> pieces, int depth) {
    String indent = "  ".repeat(Math.min(depth, 12));
    boolean isDirective = !sentinel.isEmpty();
    String first =
        this == FIXED
            ? (isDirective ? sentinel + " " : Strings.padEnd(label, CODE_COLUMN, ' ') + indent)
            : indent + (isDirective ? sentinel + " " : label.isEmpty() ? "" : label + " ");
    String next =
        this == FIXED
            ? (isDirective ? sentinel : "     ") + "&"
            : indent + (isDirective ? sentinel : "  ") + "&";
    int width = this == FIXED ? FIXED_WIDTH : FREE_WIDTH;
    StringBuilder out = new StringBuilder();
    StringBuilder line = new StringBuilder(first);
    for (String piece : pieces) {
      // A string that is longer than a line goes on in the next, right after the mark.
      for (String rest = piece; !rest.isEmpty(); ) {
        boolean breaks = line.length() + rest.stripTrailing().length() > width;
        int taken =
            !breaks
                ? rest.length()
                : rest.length() + next.length() <= width ? 0 : Math.max(0, width - line.length());
        line.append(rest, 0, taken);
        rest = rest.substring(taken);
        if (breaks) {
          out.append(line).append(this == FREE ? "&\n" : "\n");
          line = new StringBuilder(next);
        }
      }
    }
    return out + line.toString().stripTrailing() + "\n";
  }

  /** The lines of a statement that is given as text. The sentinel is a directive's, or empty. */
  public String lines(String sentinel, String statement) {
    return lines("", sentinel, Splitter.onPattern("(?<=[ ,])").splitToList(statement), 0);
  }
}
