package offcut.lang.fortran.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Span;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.marker.LineMap;

/**
 * Takes a source through the preprocessor for a replay, which must know each kind and constant as
 * the compiler does. A conditional that may set two builds apart is hidden meanwhile, so the text
 * still means to each build what the original does.
 */
public final class ReplayText {
  private static final String LINE = "!offcut-line ";
  private static final Pattern LINE_COMMENT = Pattern.compile("(?m)^" + LINE + "(\\d+)$");
  private static final String HIDDEN = "!offcut-hidden ";
  private static final Pattern HIDDEN_COMMENT = Pattern.compile("(?m)^" + HIDDEN + "(\\d+)$");
  private static final Pattern OF_THE_COMPILER = Pattern.compile("\\b(_OPEN(ACC|MP)|__\\w+__)\\b");

  private final List<String> hidden = new ArrayList<>();
  private final String marked;

  public ReplayText(String text, SourceForm form) {
    FortranFile file = new FortranFile(Source.of(text).verbatim(), form);
    LineMap lines = new LineMap(text, "");
    List<Statement> statements = file.statements();
    List<Edit> edits = new ArrayList<>();
    int keptUntil = -1;
    for (int i = 0; i < statements.size(); i++) {
      Statement statement = statements.get(i);
      int start = text.lastIndexOf('\n', statement.codeStart() - 1) + 1;
      if (i > keptUntil && opens(statement)) {
        List<Statement> group = groupAt(statements, i);
        keptUntil = isKept(group) ? i + group.size() - 1 : -1;
      }
      if (i <= keptUntil && statement.word(0).startsWith("#")) {
        edits.add(Edit.replace(Span.of(start, statement.end()), HIDDEN + hidden.size() + "\n"));
        hidden.add(text.substring(start, statement.end()));
      } else if (start >= statement.start()) {
        edits.add(Edit.insert(start, LINE + lines.at(start).line() + "\n"));
      }
    }
    marked = file.source().apply(Edit.all(edits.stream())).text();
  }

  private static boolean opens(Statement statement) {
    return statement.word(0).matches("(?s)#\\s*if.*");
  }

  private static List<Statement> groupAt(List<Statement> statements, int first) {
    int end = first;
    int depth = 0;
    do {
      Statement next = statements.get(end++);
      depth += opens(next) ? 1 : next.word(0).matches("(?s)#\\s*endif.*") ? -1 : 0;
    } while (depth > 0 && end < statements.size());
    return statements.subList(first, end);
  }

  /** A conditional is kept if it asks how the file is compiled. */
  private static boolean isKept(List<Statement> group) {
    return group.stream()
        .filter(it -> it.word(0).matches("(?s)#\\s*(el)?if.*"))
        .anyMatch(it -> OF_THE_COMPILER.matcher(it.tokens().get(0)).find());
  }

  /** The text for the preprocessor, with each statement's line in a comment before it. */
  public String marked() {
    return marked;
  }

  public String restored(String preprocessed) {
    return HIDDEN_COMMENT
        .matcher(preprocessed)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    hidden.get(Integer.parseInt(found.group(1))).stripTrailing()));
  }

  /** The user's line of the statement at an offset, or that of the include which has brought it. */
  static int lineAt(String text, int offset) {
    Matcher comment = LINE_COMMENT.matcher(text);
    return comment.find(Math.max(0, text.lastIndexOf(LINE, offset)))
        ? Integer.parseInt(comment.group(1))
        : 0;
  }
}
