package offcut.check;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import offcut.oracle.OutputComparison;

/** What a program has printed, as words and numbers, without the lines that differ in every run. */
record Printout(List<String> words, OutputComparison comparison) {
  private static final Pattern WORD =
      Pattern.compile(OutputComparison.NUMBER.pattern() + "|[A-Za-z_]\\w*|\\S");

  /** Reordering some thousands of operations in single precision changes a sum by less. */
  private static final double NEAR = 1e-4;

  /** A residual that should be zero has no digit to compare. */
  private static final double NEAR_ZERO = 1e-10;

  /** A subnormal float stays below this when it is scaled by up to 100,000,000. */
  private static final double NEAR_FLUSHED = 1e-30;

  /** How far two outputs are apart. */
  enum Gap {
    NEAR,
    /** Near, where one has a zero for a subnormal number. That is a cause of its own. */
    FLUSHED,
    FAR
  }

  static Printout of(String printed, OutputComparison comparison) {
    return new Printout(
        comparison.lines(printed).stream()
            .flatMap(line -> WORD.matcher(line).results())
            .map(MatchResult::group)
            .toList(),
        comparison);
  }

  /** Empty beyond the end. */
  String word(int index) {
    return index < words.size() ? words.get(index) : "";
  }

  boolean isSameAt(int index, Printout other) {
    return comparison.isSame(word(index), other.word(index));
  }

  /** The places at which the two differ. */
  IntStream differences(Printout other) {
    return IntStream.range(0, Math.max(words.size(), other.words.size()))
        .filter(i -> !isSameAt(i, other));
  }

  /** Whether the two differ only in the last digits of real numbers. */
  boolean isNear(Printout other) {
    return differences(other).allMatch(i -> isNearAt(i, other));
  }

  Gap gapTo(Printout other) {
    boolean isFlushed =
        differences(other)
            .anyMatch(i -> number(i) == 0 && Math.abs(other.number(i)) < NEAR_FLUSHED);
    return !isNear(other) ? Gap.FAR : isFlushed ? Gap.FLUSHED : Gap.NEAR;
  }

  boolean isNearAt(int index, Printout other) {
    double gap = Math.abs(number(index) - other.number(index));
    return isSameAt(index, other)
        || (isRealAt(index, other) && (gap <= NEAR_ZERO || relativeGap(index, other) <= NEAR));
  }

  boolean isRealAt(int index, Printout other) {
    return (word(index) + other.word(index)).matches(".*[.eE].*")
        && !Double.isNaN(number(index) + other.number(index));
  }

  /** NaN for a word that is no number. */
  double number(int index) {
    return OutputComparison.NUMBER.matcher(word(index)).matches()
        ? Double.parseDouble(word(index))
        : Double.NaN;
  }

  /** The gap between two numbers as {@code --tolerance} measures it. */
  double relativeGap(int index, Printout other) {
    double larger = Math.max(Math.abs(number(index)), Math.abs(other.number(index)));
    return larger == 0 ? 0 : Math.abs(number(index) - other.number(index)) / larger;
  }
}
