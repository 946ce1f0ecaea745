package offcut.lang.replay;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import offcut.search.Cancellation;

/** An output that two builds of a driver compute differently from the same inputs. */
public record WrongValue(
    long execution, int slot, List<Integer> subscripts, Value got, Value expected) {
  /** A relative gap that no single rounding gives. */
  private static final double FAR = 1e-3;

  /** Six digits do not show a smaller relative gap. */
  private static final double SUBTLE = 1e-4;

  /** The roundings of one execution are taken to add up to fewer units in the last place. */
  private static final double MOST_ROUNDINGS = 1000;

  private double relativeGap() {
    double gap = got.distanceTo(expected);
    return Double.isInfinite(gap) ? gap : gap / Math.max(got.magnitude(), expected.magnitude());
  }

  /** Whether it must be printed with all its digits. */
  public boolean isSubtle() {
    return relativeGap() < SUBTLE;
  }

  /**
   * The first output that differs by more than rounding. That is measured by the largest value of
   * its variable that differs at all, since a residual near zero has no right digit.
   */
  public static Optional<WrongValue> first(
      ByteSource got, ByteSource expected, Set<Integer> outputs, double tolerance)
      throws IOException {
    Map<Integer, Double> scales = new HashMap<>();
    find(
        got,
        expected,
        outputs,
        wrong -> {
          double size = wrong.expected.magnitude();
          scales.merge(wrong.slot, Double.isFinite(size) ? size : 0, Math::max);
          return !wrong.got.type().isFloating();
        });
    if (scales.isEmpty()) {
      return Optional.empty();
    }
    return find(
        got,
        expected,
        outputs,
        wrong ->
            wrong.relativeGap() > tolerance
                && wrong.got.distanceTo(wrong.expected)
                    > MOST_ROUNDINGS
                        * wrong.got.type().epsilon()
                        * scales.getOrDefault(wrong.slot, 0.0));
  }

  /** For a failure of rounding: the first output that is far off, or else the furthest. */
  public static Optional<WrongValue> mostSensitive(
      ByteSource got, ByteSource expected, Set<Integer> outputs, double tolerance)
      throws IOException {
    List<WrongValue> furthest = new ArrayList<>();
    Optional<WrongValue> far =
        find(
            got,
            expected,
            outputs,
            wrong -> {
              if (wrong.relativeGap()
                  > (furthest.isEmpty() ? tolerance : furthest.get(0).relativeGap())) {
                furthest.add(0, wrong);
              }
              return wrong.relativeGap() > Math.max(FAR, tolerance);
            });
    return far.or(() -> furthest.stream().findFirst());
  }

  /** Goes through the differences in the order of the executions, up to one that is wanted. */
  private static Optional<WrongValue> find(
      ByteSource got, ByteSource expected, Set<Integer> outputs, Predicate<WrongValue> isWanted)
      throws IOException {
    try (RecordReader one = new RecordReader(got);
        RecordReader other = new RecordReader(expected)) {
      while (one.nextRecord() && other.nextRecord()) {
        Cancellation.check();
        while (outputs.contains(one.slot) && one.nextElement() && other.nextElement()) {
          if (!one.hasSameBitsAs(other) && one.value().distanceTo(other.value()) > 0) {
            WrongValue wrong =
                new WrongValue(
                    one.execution, one.slot, one.subscripts(), one.value(), other.value());
            if (isWanted.test(wrong)) {
              return Optional.of(wrong);
            }
          }
        }
      }
    }
    return Optional.empty();
  }
}
