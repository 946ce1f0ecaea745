package offcut.lang.c.include;

import java.util.regex.Pattern;

/**
 * Repairs the output of clang's {@code -frewrite-includes}, which replaces the condition of each
 * {@code #if} and {@code #elif} by its value in one view, and leaves the original above it.
 */
final class RewrittenIncludes {
  private static final String DISABLED = " /\\* disabled by -frewrite-includes \\*/\\r?\\n";

  /** An {@code #elif} has an {@code #if 0} of its own before it. */
  private static final Pattern EVALUATED =
      Pattern.compile(
          ("#if 0" + DISABLED + "(?:#if 0\\r?\\n(?!#endif))?")
              + "((?s:.*?))"
              + ("#endif\\r?\\n#endif" + DISABLED)
              + "#(?:el)?if [01] /\\* evaluated by -frewrite-includes \\*/\\r?\\n");

  private static final Pattern HAS_INCLUDE = Pattern.compile("(?i)has_include");

  private RewrittenIncludes() {}

  /** Puts the conditions back, except those that look for a file, which may not be there later. */
  static String withConditions(String text) {
    return EVALUATED
        .matcher(text)
        .replaceAll(found -> HAS_INCLUDE.matcher(found.group(1)).find() ? "$0" : "$1");
  }
}
