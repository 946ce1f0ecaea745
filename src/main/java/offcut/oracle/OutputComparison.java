package offcut.oracle;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.toolchain.message.RunMessages;

/**
 * Whether two runs printed the same.
 *
 * @param tolerance how far two numbers may be apart, relative to the larger one
 * @param noise the shapes of lines that change from run to run, such as timings, and do not count
 */
public record OutputComparison(double tolerance, Set<String> noise) {
  public static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");

  private static final Pattern OF_A_CLOCK =
      Pattern.compile("(?i)\\b(wall[- ]?(clock|time)|(cpu|run|execution) time)\\b");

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
    // A coarse timer often prints the same twice, so a line may also be known by its words.
    Pattern timing = shapes.isEmpty() ? OF_A_CLOCK : MAYBE_OF_A_CLOCK;
    some.stream()
        .filter(timing.asPredicate().and(NUMBER.asPredicate()))
        .map(RunMessages::shape)
        .forEach(shapes::add);
    return new OutputComparison(tolerance, shapes);
  }

  public boolean isSame(String first, String second) {
    List<String> some = lines(first);
    List<String> others = lines(second);
    return some.size() == others.size()
        && Streams.zip(some.stream(), others.stream(), this::isSameLine).allMatch(same -> same);
  }

  /** The lines that are compared. */
  public List<String> lines(String output) {
    int cut = output.indexOf(Outcome.CUT);
    Stream<String> lines = output.lines();
    if (cut >= 0 && (tolerance > 0 || !noise.isEmpty())) {
      // Where a long output was cut, two that are only nearly the same no longer line up.
      lines = output.substring(0, cut / 2).lines().limit(1000);
    }
    return lines
        .filter(line -> noise.isEmpty() || !noise.contains(RunMessages.shape(line)))
        .toList();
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
