package offcut.lang.replay;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a variable holds before a replay. A scalar has one element, with no subscripts.
 *
 * @param rest the value of each element that is not listed, or else nothing for the sum of its
 *     subscripts
 * @param elements first those nearest to the wrong output
 */
public record Contents(Shape shape, Optional<Value> rest, Map<List<Integer>, Value> elements) {
  private static final int FEW = 5;
  private static final int SOME = 40;

  /**
   * What a replay's arrays may hold in place of the recorded values, the shortest to write first.
   */
  public enum Data {
    ZEROS,
    NEAREST_VALUE,
    FEW_VALUES,
    CONSTANT,
    SUBSCRIPTS,
    SOME_VALUES,
    RECORDED
  }

  public static Contents zeros(Shape shape) {
    return new Contents(shape, Optional.of(Value.zero(shape.type())), Map.of());
  }

  /** The first element. */
  public Value value() {
    return elements.values().stream().findFirst().orElse(Value.zero(shape.type()));
  }

  /** The elements that differ from the rest, in the order of their subscripts. */
  public SortedMap<List<Integer>, Value> listed() {
    SortedMap<List<Integer>, Value> listed =
        new TreeMap<>(Comparators.lexicographical(Integer::compare));
    listed.putAll(Maps.filterValues(elements, value -> !rest.equals(Optional.of(value))));
    return listed;
  }

  /** The same variable with simpler data. A scalar keeps its value. */
  public Contents simplified(Data data) {
    Value zero = Value.zero(shape.type());
    Value typical = elements.values().stream().filter(it -> !it.isZero()).findFirst().orElse(zero);
    if (shape.rank() == 0 || typical.isZero()) {
      return this;
    }
    return switch (data) {
      case ZEROS -> keeping(0, zero);
      case NEAREST_VALUE ->
          new Contents(shape, rest, Maps.filterValues(elements, it -> !it.isZero()))
              .keeping(1, zero);
      case FEW_VALUES -> keeping(FEW, zero);
      case CONSTANT -> keeping(0, typical);
      case SUBSCRIPTS ->
          shape.type().sort() == NumberType.Sort.LOGICAL
              ? keeping(0, typical)
              : new Contents(shape, Optional.empty(), Map.of());
      case SOME_VALUES -> elements.size() <= SOME ? this : keeping(SOME, typical);
      case RECORDED ->
          elements.size() < Recording.MOST_ELEMENTS ? this : keeping(elements.size(), typical);
    };
  }

  private Contents keeping(int count, Value others) {
    return new Contents(
        shape,
        Optional.of(others),
        ImmutableMap.copyOf(Iterables.limit(elements.entrySet(), count)));
  }
}
