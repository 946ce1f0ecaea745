package offcut.toolchain.message;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Observation;

/** Reads the ordinary errors in a compiler's output. */
public final class Diagnostics {
  /** How a signature words each linker's error about a symbol with no definition. */
  public static final String UNDEFINED_SYMBOL = "undefined symbol: ";

  private static final Pattern ERROR =
      Pattern.compile("^(?:\\S.*?[: ])??(?:(?:fatal )?[eE]rror(?: #[\\w-]+)?|fatal) *: (.*)");

  /** GCC's refusal of valid code, and the severe and fatal errors of nvc++ and nvfortran. */
  private static final Pattern OTHER_ERROR =
      Pattern.compile(
          "^(?:\\S.*?: )?(sorry, unimplemented: .*)|^(?:NV|PG)[\\w+]+-[SF]-(?!0000)\\d{4}-(.*?)(?: +\\([^(]*(?:: *\\d+|\\.\\w+)\\))? *$");

  /** How ld, gold, lld, nvlink, ptxas and GCC's nvptx-ld name a symbol that has no definition. */
  private static final Pattern UNDEFINED =
      Pattern.compile(
          "(?:[uU]ndefined reference to|Unresolved extern function) [`'](.+?)'(?: in .*)?$|(?:undefined (?:hidden |protected )?symbol:|^unresolved symbol) (.+)");

  private static final Pattern DUPLICATE =
      Pattern.compile("[mM]ultiple definition of [`'](.+?)'|duplicate symbol: (.+)");
  private static final Pattern ABOUT_A_SYMBOL =
      Pattern.compile("^(?:undefined|duplicate) symbol: ");
  private static final Pattern ERROR_LINE =
      Pattern.compile("[:(](\\d{1,9})(?::\\d+|\\)): (?:fatal )?error: ");
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*[mK]");

  /**
   * What drivers add to say that an earlier tool failed, and flang's heading for the errors that
   * follow.
   */
  private static final Pattern FOLLOW_UP =
      Pattern.compile(
          "command failed|returned \\d+ exit status|^unable to execute command|^lto-wrapper failed|^too many errors|^error in backend|^Ptx assembly aborted|^'[^']*' failed$|^\\S+ failed$"
              + "|^(?:Semantic errors in|Could not (?:scan|parse)) ");

  private static final Pattern QUOTED = Pattern.compile("(?<!\\w)'([^']*+)'");
  private static final Pattern LAST_NAME = Pattern.compile("(operator\\W+?|\\w+)(?:\\(.*)?$");
  private static final String UNDEFINED_NOTE = "note: undefined ";
  private static final int MOST_LINES = 40;
  private static final int MOST_QUOTED = 10;
  private static final int LONGEST_LINE = 2000;

  private Diagnostics() {}

  /** The lines of some output as text, without colours or typographic quotes. */
  public static List<String> lines(String output) {
    String text = Text.decode(output).replace('‘', '\'').replace('’', '\'');
    return COLOUR.matcher(text).replaceAll("").lines().toList();
  }

  /** The first group of the pattern, in the first line that has it. */
  public static Optional<String> find(Pattern pattern, List<String> lines) {
    return lines.stream()
        .map(pattern::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst();
  }

  /** Ends a sentence about a failed step with its first error, or else its last line. */
  public static String quoteCause(Observation observed) {
    String output = observed.last().output();
    Optional<String> firstError = essentials(output).lines().findFirst();
    return firstError
        .or(() -> Streams.findLast(output.lines().filter(line -> !line.isBlank())))
        .map(line -> ": " + Ascii.truncate(Text.decode(line.strip()), 300, "..."))
        .orElse(".");
  }

  /** Ends a message about a failure that offcut does not understand with what the tool printed. */
  public static String quoteOutput(Observation observed) {
    List<String> said =
        lines(observed.last().output()).stream().filter(it -> !it.isBlank()).toList();
    return said.isEmpty()
        ? "It prints nothing."
        : said.stream()
            .skip(Math.max(0, said.size() - MOST_QUOTED))
            .map(line -> Ascii.truncate(line, 300, "..."))
            .collect(joining("\n  ", "Its output ends with:\n  ", ""));
  }

  /** A linker's own words for an error about a symbol, which a signature words alike for all. */
  public static Optional<String> spellingOf(String message, String output) {
    return output
        .lines()
        .filter(line -> errorIn(line).filter(message::equals).isPresent())
        .flatMap(line -> Text.find(UNDEFINED, line).or(() -> Text.find(DUPLICATE, line)).stream())
        .map(found -> found.group().replaceFirst("' in .*", "'").strip())
        .findFirst();
  }

  /** The message of each error, in order. */
  public static List<String> errors(List<String> lines) {
    return lines.stream().flatMap(line -> errorIn(line).stream()).toList();
  }

  private static Optional<String> errorIn(String line) {
    boolean isRemark = line.contains(": warning: ") || line.contains(": note: ");
    if (isRemark || line.contains("internal compiler error")) {
      return Optional.empty();
    }
    Optional<MatchResult> other = Text.find(OTHER_ERROR, line);
    if (other.isPresent()) {
      return other.map(Diagnostics::eitherGroup);
    }
    Optional<String> aboutSymbol =
        symbol(UNDEFINED, "undefined", line).or(() -> symbol(DUPLICATE, "duplicate", line));
    if (aboutSymbol.isPresent() || !(line.contains("rror") || line.contains("fatal"))) {
      return aboutSymbol;
    }
    return Text.find(ERROR, line)
        .map(error -> error.group(1).strip())
        .filter(message -> !FOLLOW_UP.matcher(message).find());
  }

  private static Optional<String> symbol(Pattern pattern, String fault, String line) {
    return Text.find(pattern, line).map(found -> fault + " symbol: " + eitherGroup(found));
  }

  private static String eitherGroup(MatchResult found) {
    return found.group(found.group(1) == null ? 2 : 1).strip();
  }

  /** A message as a signature. The name of a symbol that does not link is the bug, so it stays. */
  public static String signatureOf(String message) {
    return ABOUT_A_SYMBOL.matcher(message).find()
        ? MessageMasks.withoutHashes(message)
        : MessageMasks.apply(message);
  }

  /**
   * Whether two signatures are of the same error. They may differ in their counts and sizes, and in
   * the scope and parameters of a missing function, since a smaller program changes those.
   */
  public static boolean isSameError(String one, String other) {
    return one.equals(other) || MessageMasks.agree(one, other);
  }

  /** The signature of the first error in some output that is the same as this one. */
  public static Optional<String> sameErrorIn(String output, String signature) {
    return errors(PathNames.withoutFolders(lines(output))).stream()
        .map(Diagnostics::signatureOf)
        .filter(error -> isSameError(error, signature))
        .findFirst();
  }

  /** A message without the names that it quotes. */
  public static String kindOf(String message) {
    return signatureOf(QUOTED.matcher(message).replaceAll("'…'"));
  }

  /** The first few lines that say why a compile failed; empty if it met no ordinary error. */
  public static String essentials(String output) {
    return output
        .lines()
        .filter(line -> line.contains(UNDEFINED_NOTE) || errorIn(line).isPresent())
        .limit(MOST_LINES)
        .map(line -> Ascii.truncate(line, LONGEST_LINE, ""))
        .collect(joining("\n"));
  }

  /** The name that each error is about, without its scope and template arguments. */
  public static Set<String> quotedNames(String output) {
    List<String> lines = lines(output);
    Stream<String> notes = lines.stream().filter(line -> line.contains(UNDEFINED_NOTE));
    return Stream.concat(errors(lines).stream(), notes)
        .flatMap(message -> Text.find(QUOTED, message).stream())
        .flatMap(quoted -> Text.find(LAST_NAME, withoutTemplateArguments(quoted.group(1))).stream())
        .map(name -> name.group(1))
        .collect(toImmutableSet());
  }

  /** Whether one of these errors is a warning that a flag has made an error. */
  public static boolean hasPromotedWarning(String errors) {
    return errors.contains("-Werror");
  }

  public static boolean missesSymbol(String output) {
    return output.lines().anyMatch(UNDEFINED.asPredicate());
  }

  /** The numbers of the lines on which there are errors. */
  public static Set<Integer> errorLines(String output) {
    Matcher errors = ERROR_LINE.matcher(output);
    return errors.results().map(error -> Integer.valueOf(error.group(1))).collect(toImmutableSet());
  }

  private static String withoutTemplateArguments(String name) {
    String shorter = name.replaceAll("(?<!operator)<[^<>]*>| \\[with .*", "");
    return shorter.equals(name) ? name : withoutTemplateArguments(shorter);
  }
}
