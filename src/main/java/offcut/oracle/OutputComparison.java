package offcut.oracle;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.toolchain.message.RunMessages;

/**
 * Whether two runs printed the same.
 *
 * @param tolerance how far two numbers may be apart, relative to the larger one
 * @param noise the shapes of lines that change from run to run, such as timings, and do not count.
 *     An entry {@code SHAPE #2} says that the third number of such a line counts all the same.
 */
public record OutputComparison(double tolerance, Set<String> noise) {
  public static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

  /** A result that has gone wrong may be no number, and must keep its column. */
  private static final Pattern NUMBER_OR_NOT =
      Pattern.compile(NUMBER.pattern() + "|(?i)\\b(?:nan|inf)\\b");

  private static final Pattern OF_A_CLOCK =
      Pattern.compile("(?i)\\b(wall[- ]?(clock|time)|(cpu|run|execution) time)\\b");

  private static final Pattern TIME_OF_DAY = Pattern.compile("\\b\\d\\d?:\\d\\d:\\d\\d\\b");
  private static final Pattern COLUMN = Pattern.compile(".* #\\d+");

  /** A timer that gives so many digits does not give the same ones twice. */
  private static final int PRECISE_DIGITS = 6;

  private static final int LEAST_COLUMNS = 3;

  /**
   * A simulation has an elapsed time and rates too, so these count only beside a line that does
   * change.
   */
  private static final Pattern MAYBE_OF_A_CLOCK =
      Pattern.compile(
          OF_A_CLOCK.pattern()
              + "|\\b(took|elapsed|total time|seconds|[mu]?secs?|ms|[kmgt]b/s|[kmgt]?flops?|bandwidth|throughput)\\b");

  /** Ignores the lines that differ between the last two steps, which ran the same program. */
  public static OutputComparison ignoringNoiseIn(Observation twice, double tolerance) {
    return ignoringNoiseIn(
        twice.outcomes().get(twice.outcomes().size() - 2), twice.last(), tolerance);
  }

  public static OutputComparison ignoringNoiseIn(Outcome one, Outcome other, double tolerance) {
    OutputComparison plain = new OutputComparison(tolerance, Set.of());
    Set<String> shapes = new TreeSet<>();
    List<String> some = plain.lines(one.printed());
    List<String> others = plain.lines(other.printed());
    for (int i = 0; i < Math.max(some.size(), others.size()); i++) {
      if (i >= some.size() || i >= others.size() || !plain.isSameLine(some.get(i), others.get(i))) {
        some.stream().skip(i).limit(1).map(RunMessages::shape).forEach(shapes::add);
        others.stream().skip(i).limit(1).map(RunMessages::shape).forEach(shapes::add);
      }
    }
    boolean varies = !shapes.isEmpty();
    shapes.addAll(otherRows(some, shapes));
    some.stream().filter(TIME_OF_DAY.asPredicate()).map(RunMessages::shape).forEach(shapes::add);
    Set<String> noise = new TreeSet<>(shapes);
    ListMultimap<String, String> ours = Multimaps.index(some, RunMessages::shape);
    ListMultimap<String, String> theirs = Multimaps.index(others, RunMessages::shape);
    for (String shape : shapes) {
      steadyColumns(ours.get(shape), theirs.get(shape)).forEach(i -> noise.add(shape + " #" + i));
    }
    // A coarse timer often prints the same twice, so a line may also be known by its words.
    Pattern timing = varies ? MAYBE_OF_A_CLOCK : OF_A_CLOCK;
    some.stream()
        .filter(timing.asPredicate().and(NUMBER.asPredicate()))
        .map(RunMessages::shape)
        .forEach(noise::add);
    return new OutputComparison(tolerance, noise);
  }

  /** The shapes of all rows of a table in which some row varies. A short timing may well repeat. */
  private static Set<String> otherRows(List<String> lines, Set<String> varying) {
    Set<String> rows = new TreeSet<>();
    int end = 0;
    for (int start = 0; start < lines.size(); start = end) {
      long columns = numbers(lines.get(start)).count();
      while (end < lines.size() && numbers(lines.get(end)).count() == columns) {
        end++;
      }
      List<String> table = Lists.transform(lines.subList(start, end), RunMessages::shape);
      if (columns >= LEAST_COLUMNS && table.stream().anyMatch(varying::contains)) {
        rows.addAll(table);
      }
    }
    return rows;
  }

  /** The results that stand beside a timing: reals of many digits that both runs have printed. */
  private static IntStream steadyColumns(List<String> some, List<String> others) {
    int columns = some.stream().mapToInt(line -> (int) numbers(line).count()).min().orElse(0);
    return IntStream.range(0, columns)
        .filter(i -> column(some, i).equals(column(others, i)))
        .filter(i -> column(some, i).stream().anyMatch(OutputComparison::isPrecise));
  }

  private static List<Double> column(List<String> lines, int index) {
    return lines.stream().flatMap(line -> numbers(line).skip(index).limit(1)).toList();
  }

  private static boolean isPrecise(double number) {
    return Double.isFinite(number)
        && number != Math.rint(number)
        && new BigDecimal(number, MathContext.DECIMAL32).stripTrailingZeros().precision()
            >= PRECISE_DIGITS;
  }

  /** The shapes of the lines that are not compared, or only in part. */
  public List<String> ignoredShapes() {
    return noise.stream().filter(COLUMN.asMatchPredicate().negate()).toList();
  }

  public boolean isSame(String first, String second) {
    List<String> some = lines(first);
    List<String> others = lines(second);
    return some.size() == others.size()
        && Streams.zip(some.stream(), others.stream(), this::isSameLine).allMatch(same -> same);
  }

  /** How many of the lines that are compared are the same, from the first on. */
  public int commonLines(String first, String second) {
    return (int)
        Streams.zip(lines(first).stream(), lines(second).stream(), this::isSameLine)
            .takeWhile(same -> same)
            .count();
  }

  /** The lines that are compared. */
  public List<String> lines(String output) {
    int cut = output.indexOf(Outcome.CUT);
    Stream<String> lines = output.lines();
    if (cut >= 0 && (tolerance > 0 || !noise.isEmpty())) {
      // Where a long output was cut, two that are only nearly the same no longer line up.
      lines = output.substring(0, cut / 2).lines().limit(1000);
    }
    return (noise.isEmpty() ? lines : lines.flatMap(line -> withoutNoise(line).stream())).toList();
  }

  private Optional<String> withoutNoise(String line) {
    String shape = RunMessages.shape(line);
    if (!noise.contains(shape)) {
      return Optional.of(line);
    }
    List<String> words = NUMBER_OR_NOT.matcher(line).results().map(MatchResult::group).toList();
    return Optional.of(
            IntStream.range(0, words.size())
                .filter(i -> noise.contains(shape + " #" + i))
                .mapToObj(words::get)
                .collect(joining(" ")))
        .filter(steady -> !steady.isEmpty());
  }

  private boolean isSameLine(String one, String other) {
    // The sign of a NaN is not specified.
    boolean isSame = one.replace("-nan", "nan").equals(other.replace("-nan", "nan"));
    if (tolerance == 0 || isSame) {
      return isSame;
    }
    BiFunction<Double, Double, Boolean> isNear =
        (a, b) -> Math.abs(a - b) <= tolerance * Math.max(Math.abs(a), Math.abs(b));
    return withoutNumbers(one).equals(withoutNumbers(other))
        && Streams.zip(numbers(one), numbers(other), isNear).allMatch(near -> near);
  }

  private static String withoutNumbers(String line) {
    return NUMBER.matcher(line).replaceAll("0").replaceAll("\\s+", " ").strip();
  }

  private static Stream<Double> numbers(String line) {
    return NUMBER.matcher(line).results().map(number -> Double.valueOf(number.group()));
  }
}
