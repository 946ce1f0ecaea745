package offcut.toolchain.message;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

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

  /** A name that a tool has made up from a hash or a process's number. */
  private static final Pattern HASHED =
      Pattern.compile(
          "\\b(?=\\w*?_(?=[0-9a-f]*\\d)[0-9a-f]{8})(\\w*?_)(?=[0-9a-f]*\\d)[0-9a-f]{8}\\w*|\\b(?=[0-9a-f]*\\d)(?=\\d*[a-f])[0-9a-f]{8,}\\b");

  /** A count or a size, and not a part of a name, a version, a signal or a status. */
  private static final Pattern NUMBER =
      Pattern.compile("(?<![\\w.]|signal |status |code )\\d+(?:[uUlL]+|B)?(?![\\w-]|\\.\\d)");

  /**
   * The standard library's symbols start otherwise. They must stay exact, or the host lacks them
   * too.
   */
  private static final Pattern MANGLED = Pattern.compile("\\b_Z[A-Z]*(\\d\\w*)");

  private static final Pattern DEMANGLED =
      Pattern.compile("^(undefined symbol: |)(?:[\\w:]*::)?(\\w+)\\([^()]*\\)(?: const)?$");
  private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

  /** Stands for a word that has differed between two runs of the original, and matches any word. */
  private static final String VARIES = "VARIES";

  private static final Splitter WORDS = Splitter.onPattern("\\b");

  /** A word with several digits or capitals inside, as a random name has. */
  private static final Pattern MAY_BE_RANDOM =
      Pattern.compile("\\b(?=\\w{6})(?:(?:\\w*?\\d){3}|(?:\\w*?[a-z][A-Z\\d]){2})\\w*");

  private MessageMasks() {}

  /**
   * Whether a message has a word that looks made up for one run, and that the source does not have.
   */
  public static boolean mayVary(String message, String source) {
    return MAY_BE_RANDOM
        .matcher(general(message))
        .results()
        .anyMatch(word -> !source.contains(word.group()));
  }

  /**
   * Masks in any text the words in which two runs' messages differ, if those have the same form.
   */
  public static UnaryOperator<String> ofDifferences(String one, String other) {
    List<String> first = WORDS.splitToList(one);
    List<String> second = WORDS.splitToList(other);
    Set<String> varying = new HashSet<>();
    for (int i = 0; first.size() == second.size() && i < first.size(); i++) {
      if (!first.get(i).equals(second.get(i))) {
        varying.add(first.get(i));
      }
    }
    return text ->
        WORDS
            .splitToStream(text)
            .map(word -> varying.contains(word) ? VARIES : word)
            .collect(joining());
  }

  /** Whether two masked messages agree in all that must stay the same. */
  static boolean agree(String one, String other) {
    List<String> first = WORDS.splitToList(general(one));
    List<String> second = WORDS.splitToList(general(other));
    return first.size() == second.size()
        && IntStream.range(0, first.size())
            .allMatch(
                i ->
                    first.get(i).equals(second.get(i))
                        || first.get(i).equals(VARIES)
                        || second.get(i).equals(VARIES));
  }

  /** The same, where either may hold names that are made up anew in each run. */
  public static boolean mayAgree(String one, String other) {
    return agree(
            MAY_BE_RANDOM.matcher(one).replaceAll(VARIES),
            MAY_BE_RANDOM.matcher(other).replaceAll(VARIES))
        || agree(one, other);
  }

  static String withoutHashes(String message) {
    return HASHED.matcher(message).replaceAll("$1HASH");
  }

  /** What must stay the same of a masked message. The message itself is kept for people to read. */
  private static String general(String message) {
    String named =
        MANGLED
            .matcher(withoutHashes(message))
            .replaceAll(symbol -> Matcher.quoteReplacement(lastName(symbol.group(1))));
    named = DEMANGLED.matcher(named).replaceFirst("$1$2");
    return NUMBER.matcher(named).replaceAll("N");
  }

  /**
   * A mangled name spells each of its parts after its length: {@code 4pool4giveEPv} is pool::give.
   */
  private static String lastName(String mangled) {
    String name = mangled;
    Matcher length = LENGTH.matcher(mangled);
    for (int at = 0; at < mangled.length() && length.region(at, mangled.length()).lookingAt(); ) {
      at = Math.min(mangled.length(), length.end() + Integer.parseInt(length.group()));
      name = mangled.substring(length.end(), at);
    }
    return name;
  }

  public static String apply(String message) {
    String masked = message;
    for (Mask mask : MASKS) {
      masked = mask.pattern.matcher(masked).replaceAll(mask.replacement);
    }
    return withoutHashes(masked).strip();
  }
}
