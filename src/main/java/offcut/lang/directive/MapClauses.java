package offcut.lang.directive;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes mappings copy both ways, so that no data can be missing on either side. */
public final class MapClauses {
  private static final Pattern DIRECTIVE =
      Pattern.compile("#[ \\t]*pragma[ \\t]+(?:omp|acc)\\b(?:\\\\\\r?\\n|[^\\n])*+");
  private static final Pattern CONTINUED =
      Pattern.compile("(?:[^\\n]*[&\\\\][ \\t\\r]*\\n)*[^\\n]*");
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

  /** {@link #selfContained} for all directives of a source in C or C++. */
  public static String selfContainedIn(String source) {
    Matcher directives = DIRECTIVE.matcher(source);
    return directives.replaceAll(line -> Matcher.quoteReplacement(selfContained(line.group())));
  }

  /** A directive that also copies what it took to be on the device already. */
  public static String selfContained(String directive) {
    return widenLine(directive)
        .replaceAll("\\b(present|deviceptr|no_create)\\s*\\(", "copy(")
        .replaceAll("\\b(is_device_ptr|has_device_addr)\\s*\\(", "map(")
        .replaceAll("\\bmap\\s*\\((\\s*present\\s*,)?\\s*tofrom\\s*:\\s*", "map(");
  }

  /** In the directive that starts on one line of a source, which may be Fortran. */
  public static String widenAt(String source, int line) {
    int start = 0;
    for (int i = 1; i < line; i++) {
      start = source.indexOf('\n', start) + 1;
    }
    Matcher directive = CONTINUED.matcher(source).region(start, source.length());
    if (!directive.lookingAt()) {
      return source;
    }
    boolean isOfC = directive.group().strip().startsWith("#");
    String text = isOfC ? directive.group() : Ascii.toLowerCase(directive.group());
    return source.substring(0, start) + widenLine(text) + source.substring(directive.end());
  }

  private static String widenLine(String line) {
    if (NOT_A_REGION.matcher(line).find()) {
      return line;
    }
    boolean enters = ENTERS.matcher(line).find();
    String widened = line.replaceAll(MAP, enters ? "$1to$2" : "$1tofrom$2");
    String copied =
        widened.replaceAll(COPY, enters ? "copyin$1" : "copy$1").replaceAll(READONLY, "$1$2");
    return line.matches("(?s)\\s*(#\\s*pragma\\s+|[!c*]\\$)acc.*") ? copied : widened;
  }
}
