package offcut.toolchain;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a compile failed.
 *
 * @param signature what makes this failure the one it is, and no other
 * @param errors the kinds of ordinary error that came with it
 * @param followsErrors whether it is a crash on code that the compiler had already refused
 */
public record Failure(String signature, Set<String> errors, boolean followsErrors) {
  /** Once a line of this form is out, the rest of a compiler's output changes no verdict. */
  public static final String DECISIVE_LINE = "(?:internal compiler error|error in backend): .*\\n";

  private static final Pattern ASSERTION = Pattern.compile("Assertion [`'](.*)' failed");
  private static final Pattern BACK_END = Pattern.compile("(?:error in backend|LLVM ERROR): (.*)");
  private static final Pattern INTERNAL_ERROR = Pattern.compile("internal compiler error: (.*)");
  private static final Pattern GCC_PASS = Pattern.compile("^(during \\w+ pass: \\S+)");
  private static final Pattern FRAME = Pattern.compile("^\\d+ +(\\S+) +0x\\p{XDigit}+ ?(.*)");
  private static final Pattern SIGNAL_MODULE = Pattern.compile("^lib(?:c|pthread)[.-]");
  private static final String CRASH_IN = "crash in ";
  private static final int TELLING_FRAMES = 3;

  /** LLVM prints at most 256 frames, and as a rule reaches that only by running out of stack. */
  private static final int OVERFLOW_FRAMES = 256;

  /** Reads the output of a command that did not succeed. */
  public static Failure of(String output, int status) {
    List<String> lines = Diagnostics.lines(output);
    List<String> errors = Diagnostics.errors(lines);
    Set<String> kinds = errors.stream().map(Diagnostics::kindOf).collect(toImmutableSet());
    Optional<String> backEnd = find(BACK_END, lines).map(Masks::apply);
    Optional<String> crash =
        assertion(lines).or(() -> backEnd).or(() -> internalError(lines)).or(() -> stack(lines));
    // A back end runs only on valid code, so an error before its fatal one is its own, and the
    // cause.
    if (!errors.isEmpty() && (crash.isEmpty() || crash.equals(backEnd))) {
      return new Failure(Diagnostics.signatureOf(errors.get(0)), kinds, false);
    }
    return new Failure(
        crash.orElse(status > 128 ? "killed by signal " + (status - 128) : "exit status " + status),
        kinds,
        !errors.isEmpty());
  }

  /** Whether the signature says what went wrong, and not just that something did. */
  public boolean isTelling() {
    return !signature.startsWith("exit status ");
  }

  public boolean isMissingHeader() {
    return signature.endsWith("' file not found")
        || signature.endsWith(": No such file or directory");
  }

  /** Whether some output is that of a tool that crashed, and did not just refuse its input. */
  public static boolean showsCrash(String output) {
    return Stream.of("Stack dump", "error in backend", "LLVM ERROR", "internal compiler error")
        .anyMatch(output::contains);
  }

  /** Like {@link #isSameAs}, for two builds of a compiler, which inline and export differently. */
  public boolean resembles(Failure original) {
    if (signature.startsWith(CRASH_IN) && original.signature.startsWith(CRASH_IN)) {
      return original.errors.containsAll(errors)
          && (startsWithin(original) || original.startsWithin(this));
    }
    // Whether a back end's message is a fatal error or a located one changes too.
    return gist().equals(original.gist())
        && (!followsErrors || original.errors.containsAll(errors));
  }

  private boolean startsWithin(Failure other) {
    return firstNamedFrame(signature)
        .map(other.signature::contains)
        .orElse(firstNamedFrame(other.signature).isEmpty());
  }

  private String gist() {
    return Ascii.toLowerCase(signature.replaceFirst("( in function NAME)?[.!]?$", ""));
  }

  /** The top frame of a crash's signature that has a function's name, and not just a module's. */
  public static Optional<String> firstNamedFrame(String signature) {
    return Splitter.on(" < ")
        .splitToStream(signature.substring(CRASH_IN.length()))
        .filter(frame -> frame.contains("::"))
        .findFirst();
  }

  public boolean isSameAs(Failure original) {
    return signature.equals(original.signature) && original.errors.containsAll(errors);
  }

  private static Optional<String> assertion(List<String> lines) {
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).startsWith("UNREACHABLE executed")) {
        String file = lines.get(i).replaceFirst(".*[/ ]([^/: ]+):\\d+!?$", "$1");
        return Optional.of(
            ("UNREACHABLE in " + file + ": " + (i > 0 ? Masks.apply(lines.get(i - 1)) : ""))
                .strip());
      }
    }
    return find(ASSERTION, lines).map(condition -> "Assertion `" + condition + "' failed");
  }

  private static Optional<String> internalError(List<String> lines) {
    String pass = find(GCC_PASS, lines).map(during -> " " + during).orElse("");
    return find(INTERNAL_ERROR, lines)
        .map(message -> "internal compiler error: " + Masks.apply(message) + pass);
  }

  /** The top frames below the signal handler, each by its exported name or else its module. */
  private static Optional<String> stack(List<String> lines) {
    List<MatchResult> frames =
        lines.stream().flatMap(line -> FRAME.matcher(line).results()).toList();
    if (frames.size() >= OVERFLOW_FRAMES) {
      // Where the stack ends is chance, but the recursion that fills it is the bug.
      List<MatchResult> recursion = frames.subList(OVERFLOW_FRAMES / 2, OVERFLOW_FRAMES);
      return Optional.of(
          "stack overflow through "
              + recursion.stream().map(Failure::nameOf).sorted().findFirst().orElseThrow());
    }
    Predicate<MatchResult> isSignal = frame -> SIGNAL_MODULE.matcher(frame.group(1)).find();
    List<String> top =
        frames.stream()
            .dropWhile(isSignal.negate())
            .dropWhile(isSignal)
            .limit(TELLING_FRAMES)
            .map(Failure::nameOf)
            .toList();
    return top.isEmpty() ? Optional.empty() : Optional.of(CRASH_IN + String.join(" < ", top));
  }

  private static String nameOf(MatchResult frame) {
    String name = frame.group(2).replaceFirst("(\\(.*)? \\+ \\d+$", "");
    return name.isEmpty() ? frame.group(1) : name;
  }

  private static Optional<String> find(Pattern pattern, List<String> lines) {
    return lines.stream()
        .map(pattern::matcher)
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst();
  }
}
