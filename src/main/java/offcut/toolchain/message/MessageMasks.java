package offcut.toolchain.message;

import java.util.List;
import java.util.regex.Pattern;

/** Takes out of a message what changes from run to run, or as the source shrinks. */
public final class MessageMasks {
  private record Mask(Pattern pattern, String replacement) {
    Mask(String regex, String replacement) {
      this(Pattern.compile(regex), replacement);
    }
  }

  private static final List<Mask> MASKS =
      List.of(
          // A node of the selection graph is its value types and its operation, not its operands.
          new Mask("(Cannot select: )(?:0x\\p{XDigit}+|t\\d+): (\\S+ = [\\w:]+).*", "$1$2"),
          new Mask(
              "(cannot select:|unable to \\w+ instruction:) (?:%\\S+?(\\([^)]*\\))\\S* = )?(?:[a-z]+ )*(G_\\w+).*",
              "$1 $3$2"),
          new Mask("^<unknown>:0:0: ", ""),
          // flang puts the place in the user's source, and that in its own, before "not yet
          // implemented".
          new Mask("^loc\\(.*?\\): (?:\\S+:\\d+: )?", ""),
          new Mask("^(?:\\S+ )?in function \\S+ .*?\\): ", ""),
          new Mask(" ?\\[-W[^\\]]*\\]$", ""),
          new Mask("\\b(?:__omp_offloading_|_Z)[\\w.$]+", "NAME"),
          new Mask("(?i)\\b(function:? |kernel |in )'[^']*'", "$1NAME"),
          new Mask("0x\\p{XDigit}+", "ADDRESS"),
          new Mask("\\btmpxft_[\\w.-]+", "FILE"),
          new Mask("\\bt\\d+\\b|%\\d+", "NODE"),
          new Mask("(?<![\\w.+-])(?:[\\w.+-]*/)+([\\w.+-]+\\.(?:c|cc|cpp|h)):\\d+(?::\\d+)?", "$1"),
          new Mask("(?<![\\w.+-])\\.{0,2}/[\\w./+-]+(?::\\d+)*", "FILE"),
          new Mask("(\\.\\w+)(?::\\d+)+", "$1"),
          new Mask("\\bline \\d+", "line N"),
          new Mask("\\(\\d+( bytes)?\\)", "(N$1)"));

  private MessageMasks() {}

  public static String apply(String message) {
    String masked = message;
    for (Mask mask : MASKS) {
      masked = mask.pattern.matcher(masked).replaceAll(mask.replacement);
    }
    return masked.strip();
  }
}
