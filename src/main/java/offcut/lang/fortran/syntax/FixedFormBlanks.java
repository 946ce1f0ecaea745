package offcut.lang.fortran.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Text;

/**
 * In fixed form blanks mean nothing, so {@code DO10I=1,5} starts a loop and {@code CALL F O O}
 * calls {@code FOO}. This puts them where the grammar expects them, in a statement that it would
 * otherwise misread.
 */
final class FixedFormBlanks {
  private static final String TYPE = "integer|real|complex|logical|character|doubleprecision";
  private static final Pattern LABEL = Pattern.compile("[\\d ]*");

  /** Blanks count in a directive, a Hollerith constant and a format. */
  private static final Pattern HAS_TEXT =
      Pattern.compile("(?is)[!#].*|.*[(,/=]\\s*\\d+h.*|[\\d ]+format\\s*\\(.*");

  private static final Pattern STRING_OR_BLANK = Pattern.compile("('[^']*+'|\"[^\"]*+\")|\\s");
  private static final Pattern INNERMOST_GROUP =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\([^()'\"]*+\\)");

  /** Each group of a form is a word of its own. */
  private static final List<Pattern> FORMS =
      Stream.of(
              "(recursive|pure|elemental|)((?:"
                  + TYPE
                  + ")(?:\\*\\d+)?|)(function)(\\w+\\([\\w,]*\\).*)",
              "(recursive|pure|elemental|)(subroutine)(.+)",
              "(implicit|)((?:" + TYPE + ")(?:\\*\\d+)?)(.+)",
              "(end)(subroutine|function|program|module|do|if)(\\w*)",
              "(end)",
              "(do)(\\d*)(while\\(.*)",
              "(implicit|call|goto|program|module|use|dimension|common|data|external|intrinsic|save|entry|print|read|stop|return|continue)(.*)")
          .map(form -> Pattern.compile(form, Pattern.CASE_INSENSITIVE))
          .toList();

  private static final Pattern LOOP = Pattern.compile("(?i)(do)(\\d*)(,?[a-z]\\w*=.*)");

  private FixedFormBlanks() {}

  static String restore(String statement) {
    if (isUnderstood(statement) || HAS_TEXT.matcher(statement).matches()) {
      return statement;
    }
    String label = Text.find(LABEL, statement).orElseThrow().group();
    String squeezed = STRING_OR_BLANK.matcher(statement.substring(label.length())).replaceAll("$1");
    String outline = withoutGroups(squeezed);
    boolean hasEquals = outline.contains("=") && !outline.contains("::");
    Optional<String> words =
        hasEquals && !outline.matches("[^=]*=.*,.*")
            ? Optional.of(squeezed)
            : split(squeezed, hasEquals ? List.of(LOOP) : FORMS);
    return words.map(text -> (label.replace(" ", "") + " " + text).strip()).orElse(statement);
  }

  private static Optional<String> split(String squeezed, List<Pattern> forms) {
    return forms.stream()
        .map(form -> form.matcher(squeezed))
        .filter(Matcher::matches)
        .map(
            found ->
                IntStream.rangeClosed(1, found.groupCount())
                    .mapToObj(found::group)
                    .collect(joining(" ")))
        .findFirst();
  }

  /** The grammar reads a statement that it does not know as a word and a run of expressions. */
  private static boolean isUnderstood(String statement) {
    List<String> tokens = new ArrayList<>();
    Lexer.read(statement, (start, end) -> tokens.add(statement.substring(start, end)));
    Phrase tree = StatementParser.parse(tokens);
    return !tree.is("opaque") && tree.all("other").findAny().isEmpty();
  }

  private static String withoutGroups(String text) {
    String outline = text;
    for (int depth = 0; depth < 50 && INNERMOST_GROUP.matcher(outline).find(); depth++) {
      outline = INNERMOST_GROUP.matcher(outline).replaceAll("");
    }
    return outline;
  }
}
