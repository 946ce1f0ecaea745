package offcut.core;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The lines from a comment {@code offcut: keep} to one {@code offcut: end}, which no edit may
 * touch. The comments are those of C++ or Fortran.
 */
public final class KeptLines {
  private static final String MARK = "(?://|!|(?<![^\\n])[Cc*])[ \\t]*offcut:[ \\t]*";
  private static final Pattern REGION =
      Pattern.compile(MARK + "keep\\b.*?(?:" + MARK + "end\\b|\\z)", Pattern.DOTALL);

  private KeptLines() {}

  /** Each region with its two comments. One that is not closed runs to the end of the text. */
  public static List<Span> in(String text) {
    if (!text.contains("offcut:")) {
      return List.of();
    }
    return REGION.matcher(text).results().map(kept -> Span.of(kept.start(), kept.end())).toList();
  }

  /** Holds for the candidates that still have all the kept lines of the original. */
  public static Predicate<Source> intactFrom(Source original) {
    List<String> kept = in(original.text()).stream().map(original::text).toList();
    return candidate -> kept.stream().allMatch(candidate.text()::contains);
  }
}
