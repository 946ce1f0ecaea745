package offcut.lang.fortran.syntax;

import static offcut.lang.fortran.syntax.SourceForm.FIXED_WIDTH;
import static offcut.lang.fortran.syntax.SourceForm.MARGIN;

import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Splits a text into statements: it drops comments, joins continued lines, and splits at each
 * semicolon. Every candidate is read to measure it, so the usual line costs no regular expression.
 */
final class LineReader {
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
  private static final int SENTINEL_LENGTH = "!$omp".length();
  private static final Pattern SENTINEL = Pattern.compile("(?i).\\$(omp|acc|cuf)");

  /**
   * Conditional code, such as {@code !$ call f}, and a vendor's directive, such as {@code !dir$}.
   */
  private static final Pattern READ_BY_COMPILERS =
      Pattern.compile("(?i).(\\$[\\s\\w&]|[a-z]{3}\\$|@(cuf|acc)\\s|\\s*offcut:)");

  private static final Pattern LINE_MARKER = Pattern.compile("#\\s*(line\\b|\\d)");

  /**
   * A statement with its lines joined and its comments gone.
   *
   * @param start where its first line starts, or its own part of that line
   * @param end the offset after its last byte, and after its line if it is the last on that
   * @param firstBreak where in the text its second line starts; 0 if it has none
   */
  record Logical(String text, int start, int end, int firstBreak) {}

  private final String text;
  private final SourceForm form;
  private final Consumer<Logical> reader;
  private final StringBuilder open = new StringBuilder();
  private int openStart;
  private int openEnd;
  private int openLines;
  private int firstBreak;
  private char quote;
  private boolean awaitsContinuation;

  /** Where the line that is being read starts, and where the next one does. */
  private int lineStart;

  private int nextLine;

  private LineReader(String text, SourceForm form, Consumer<Logical> reader) {
    this.text = text;
    this.form = form;
    this.reader = reader;
  }

  static void read(String text, SourceForm form, Consumer<Logical> reader) {
    LineReader lines = new LineReader(text, form, reader);
    while (lines.nextLine < text.length()) {
      lines.readLine();
    }
    lines.close();
  }

  private void readLine() {
    lineStart = nextLine;
    int newline = text.indexOf('\n', lineStart);
    nextLine = newline < 0 ? text.length() : newline + 1;
    int start = lineStart + (text.startsWith(BYTE_ORDER_MARK, lineStart) ? 3 : 0);
    int end = nextLine;
    while (end > start && (text.charAt(end - 1) == '\n' || text.charAt(end - 1) == '\r')) {
      end--;
    }
    int first = skipBlanks(start, end);
    if (first == end) {
      return;
    }
    char c = text.charAt(first);
    boolean isMark = form.isFixed() && first == start + MARGIN - 1;
    if (form == SourceForm.FLAT) {
      reader.accept(new Logical(text.substring(start, end), start, nextLine, 0));
    } else if (c == '#' && !isMark) {
      if (!startsWith(LINE_MARKER, first, end)) {
        keep(text.substring(first, end));
      }
    } else if ((c == '!' && !isMark)
        || (form.isFixed() && first == start && "cCdD*".indexOf(c) >= 0)) {
      readComment(first, end, !form.isFixed() || first == start);
    } else if (form.isFixed()) {
      readFixed(start, end);
    } else {
      add("", start, end, awaitsContinuation);
    }
  }

  private void readComment(int first, int end, boolean mayHaveSentinel) {
    int after = Math.min(end, first + SENTINEL_LENGTH);
    boolean isDirective =
        mayHaveSentinel
            && startsWith(SENTINEL, first, end)
            && (form.isFixed() || after == end || !Lexer.isOfWord(text.charAt(after)));
    if (!isDirective) {
      // Between continued lines, such a comment would split its statement.
      if (!awaitsContinuation && startsWith(READ_BY_COMPILERS, first, end) && mayHaveSentinel) {
        keep("!" + text.substring(first + 1, codeEnd(first, end)));
      }
      return;
    }
    String sentinel = "!" + text.substring(first + 1, after) + " ";
    if (form.isFixed()) {
      add(sentinel, Math.min(end, after + 1), codeEnd(first, end), isContinuation(after, end));
    } else {
      add(sentinel, after, end, awaitsContinuation);
    }
  }

  /** A tab in the margin stands for the rest of it, and a digit after that marks a continuation. */
  private void readFixed(int start, int end) {
    int margin = Math.min(end, start + MARGIN - 1);
    int label = start;
    while (label < margin && (text.charAt(label) == ' ' || Lexer.isDigit(text.charAt(label)))) {
      label++;
    }
    if (label < end && text.charAt(label) == '\t') {
      boolean continues = label + 1 < end && "123456789".indexOf(text.charAt(label + 1)) >= 0;
      int code = label + (continues ? 2 : 1);
      add(text.substring(start, label) + " ", code, codeEnd(code - MARGIN, end), continues);
    } else {
      add(
          text.substring(start, margin) + " ",
          Math.min(end, margin + 1),
          codeEnd(start, end),
          isContinuation(margin, end));
    }
  }

  private boolean isContinuation(int mark, int end) {
    return mark < end && " \t0".indexOf(text.charAt(mark)) < 0;
  }

  /** flang preprocesses into lines that suit both forms, with an ampersand in column 73. */
  private int codeEnd(int firstColumn, int end) {
    int last = firstColumn + FIXED_WIDTH;
    boolean endsThere =
        form == SourceForm.FIXED || (form.isFixed() && end == last + 1 && text.charAt(last) == '&');
    return endsThere ? Math.min(end, last) : end;
  }

  /** Takes a line as a statement that stays as it is. */
  private void keep(String line) {
    close();
    reader.accept(new Logical(line.stripTrailing(), lineStart, nextLine, 0));
  }

  /** Takes the code of a line. The lead, a label or a sentinel, counts only on a first line. */
  private void add(String lead, int from, int to, boolean continues) {
    int start = from;
    if (!continues || openLines == 0) {
      close();
      openStart = lineStart;
      open.append(lead);
    } else if (form == SourceForm.FREE) {
      int first = skipBlanks(from, to);
      boolean isGlued = first < to && text.charAt(first) == '&';
      start = isGlued ? first + 1 : from;
      open.append(isGlued || quote != 0 ? "" : " ");
    }
    firstBreak = openLines++ == 1 ? open.length() : firstBreak;
    int end = start;
    for (; end < to && (quote != 0 || text.charAt(end) != '!'); end++) {
      char c = text.charAt(end);
      if (c == ';' && quote == 0) {
        open.append(text, start, end);
        openEnd = end + 1;
        close();
        start = end + 1;
        openStart = start;
        openLines = 1;
      } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
        quote = c == quote ? 0 : c;
      }
    }
    int last = end - 1;
    while (last >= start && Lexer.isBlank(text.charAt(last))) {
      last--;
    }
    awaitsContinuation = form == SourceForm.FREE && last >= start && text.charAt(last) == '&';
    open.append(text, start, awaitsContinuation ? last : end);
    openEnd = nextLine;
  }

  private void close() {
    String statement = open.toString().stripLeading();
    if (!statement.isEmpty()) {
      int second = openLines > 1 ? firstBreak - (open.length() - statement.length()) : 0;
      reader.accept(new Logical(statement.stripTrailing(), openStart, openEnd, second));
    }
    open.setLength(0);
    openLines = 0;
    quote = 0;
    awaitsContinuation = false;
  }

  private int skipBlanks(int start, int end) {
    int first = start;
    while (first < end && Lexer.isBlank(text.charAt(first))) {
      first++;
    }
    return first;
  }

  private boolean startsWith(Pattern pattern, int start, int end) {
    return pattern.matcher(text).region(start, end).lookingAt();
  }
}
