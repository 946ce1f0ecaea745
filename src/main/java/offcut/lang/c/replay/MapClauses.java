package offcut.lang.c.replay;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes every mapping copy both ways, for a region that has lost the data region around it. */
final class MapClauses {
  private static final Pattern DIRECTIVE =
      Pattern.compile("#[ \\t]*pragma[ \\t]+(?:omp|acc)\\b(?:\\\\\\r?\\n|[^\\n])*+");
  private static final Pattern ENTERS = Pattern.compile("\\b(?:target_)?enter[\\s_]+data\\b");
  private static final Pattern NOT_A_REGION =
      Pattern.compile("\\b(?:(?:target_)?exit[\\s_]+data|declare(?:_target|_mapper)?)\\b");
  private static final String MAP = "(\\bmap\\s*\\([\\w\\s,]*?)\\b(?:to|from|alloc)(\\s*:)";

  /** A clause with the modifier {@code zero} is left, since a copy would change what is read. */
  private static final String COPY =
      "\\b(?:p|present_or_)?(?:copyin|copyout|create)(\\s*\\()(?![\\w\\s,]*\\bzero\\b[\\w\\s,]*:(?!:))";

  /** {@code copy} does not take this modifier. It may be one of a list. */
  private static final String READONLY =
      "(\\bcopy\\s*\\()(?:\\s*readonly\\s*:(?!:)\\s*|([\\w\\s,]*?)(?:\\breadonly\\s*,|,\\s*readonly\\b)(?=[\\w\\s,]*:(?!:)))";

  private MapClauses() {}

  static String widen(String source) {
    Matcher directives = DIRECTIVE.matcher(source);
    return directives.replaceAll(line -> Matcher.quoteReplacement(widenLine(line.group())));
  }

  private static String widenLine(String line) {
    if (NOT_A_REGION.matcher(line).find()) {
      return line;
    }
    boolean enters = ENTERS.matcher(line).find();
    String widened = line.replaceAll(MAP, enters ? "$1to$2" : "$1tofrom$2");
    String copied =
        widened.replaceAll(COPY, enters ? "copyin$1" : "copy$1").replaceAll(READONLY, "$1$2");
    return line.matches("(?s)#\\s*pragma\\s+acc.*") ? copied : widened;
  }
}
