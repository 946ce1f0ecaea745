package offcut.lang.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.IntStream;
import offcut.search.Cancellation;

/** The values that have reached a piece of a program, in each execution that was recorded. */
public record Recording(ByteSource bytes) {
  /** The file that an instrumented program writes, and that a driver reads. */
  public static final String INPUTS = "offcut-record";

  /** The file in which a driver leaves the values as they are after each execution. */
  public static final String OUTPUTS = "offcut-outputs";

  /** The variable that tells a program how many bytes it may record. */
  public static final String BUDGET = "OFFCUT_RECORD_BYTES";

  /** An execution's arrays are kept whole up to this size, and else near one element. */
  static final int MOST_ELEMENTS = 1024;

  /** The types of one execution after another, with the bounds that their arrays reach. */
  private static final class Layout {
    final Map<Integer, NumberType> types = new TreeMap<>();
    final Map<Integer, int[]> bounds = new HashMap<>();

    void add(int slot, NumberType type, int[] more) {
      types.merge(slot, type, (old, other) -> other.isKnown() ? old : other);
      int[] known = bounds.computeIfAbsent(slot, any -> more.clone());
      for (int i = 0; i < known.length; i += 2) {
        known[i] = Math.min(known[i], more[i]);
        known[i + 1] = Math.max(known[i + 1], more[i + 1]);
      }
    }

    void add(RecordReader record) {
      int[] own = new int[2 * record.rank];
      for (int i = 0; i < record.rank; i++) {
        own[2 * i] = record.lower[i];
        own[2 * i + 1] = record.lower[i] + record.extent[i] - 1;
      }
      add(record.slot, record.type, own);
    }

    boolean agreesWith(Layout other) {
      return Maps.difference(types, other.types).entriesDiffering().isEmpty();
    }

    Map<Integer, Shape> shapes() {
      Map<Integer, Shape> shapes = new TreeMap<>();
      bounds.forEach(
          (slot, own) ->
              shapes.put(
                  slot, new Shape(requireNonNull(types.get(slot)), every(own, 0), every(own, 1))));
      return shapes;
    }

    private static List<Integer> every(int[] pairs, int side) {
      return IntStream.range(0, pairs.length / 2).mapToObj(i -> pairs[2 * i + side]).toList();
    }
  }

  /**
   * The shape of each slot that was used, over all executions. There is one such map for each
   * instantiation of a template, and none if the piece has never run.
   */
  public List<Map<Integer, Shape>> layouts() throws IOException {
    List<Layout> layouts = new ArrayList<>();
    try (RecordReader reader = new RecordReader(bytes)) {
      for (boolean hasMore = reader.nextRecord(); hasMore; ) {
        Cancellation.check();
        Layout own = new Layout();
        long execution = reader.execution;
        for (; hasMore && reader.execution == execution; hasMore = reader.nextRecord()) {
          own.add(reader);
        }
        Optional<Layout> same = layouts.stream().filter(own::agreesWith).findFirst();
        if (same.isEmpty()) {
          layouts.add(own);
        } else {
          own.bounds.forEach(
              (slot, bounds) -> same.get().add(slot, requireNonNull(own.types.get(slot)), bounds));
        }
      }
    }
    return layouts.stream().map(Layout::shapes).toList();
  }

  /** The number of the first execution that was recorded. */
  public long firstExecution() throws IOException {
    try (RecordReader reader = new RecordReader(bytes)) {
      return reader.nextRecord() ? reader.execution : 0;
    }
  }

  /** The slots of a layout that hold no numbers, with what they turned out to be. */
  public static Map<Integer, NumberType.Sort> misfitsIn(Map<Integer, Shape> layout) {
    return Maps.transformValues(
        Maps.filterValues(layout, shape -> !shape.type().isKnown()), shape -> shape.type().sort());
  }

  /**
   * The inputs of one execution. Of a large array, only the elements nearest to these subscripts.
   */
  public Map<Integer, Contents> inputsOf(long execution, List<Integer> near) throws IOException {
    Layout layout = new Layout();
    Map<Integer, PriorityQueue<Element>> kept = new HashMap<>();
    try (RecordReader reader = new RecordReader(bytes)) {
      while (reader.nextRecord() && reader.execution <= execution) {
        if (reader.execution != execution) {
          continue;
        }
        layout.add(reader);
        PriorityQueue<Element> nearest =
            kept.computeIfAbsent(
                reader.slot, any -> new PriorityQueue<>(Element.NEAREST_FIRST.reversed()));
        while (reader.nextElement()) {
          long distance = 0;
          for (int i = 0; i < reader.rank; i++) {
            distance += Math.abs((long) reader.index[i] - (i < near.size() ? near.get(i) : 0));
          }
          if (nearest.size() < MOST_ELEMENTS || distance < nearest.element().distance) {
            nearest.add(new Element(reader.subscripts(), reader.value(), distance));
          }
          if (nearest.size() > MOST_ELEMENTS) {
            nearest.remove();
          }
        }
      }
    }
    Map<Integer, Contents> inputs = new TreeMap<>();
    layout
        .shapes()
        .forEach(
            (slot, shape) -> {
              Map<List<Integer>, Value> elements = new LinkedHashMap<>();
              requireNonNull(kept.get(slot)).stream()
                  .sorted(Element.NEAREST_FIRST)
                  .forEach(element -> elements.put(element.subscripts, element.value));
              inputs.put(
                  slot, new Contents(shape, Optional.of(Value.zero(shape.type())), elements));
            });
    return inputs;
  }

  /** An element, and its distance from the one of interest. */
  private record Element(List<Integer> subscripts, Value value, long distance) {
    static final Comparator<Element> NEAREST_FIRST =
        Comparator.comparingLong(Element::distance)
            .thenComparing(Element::subscripts, Comparators.lexicographical(Integer::compare));
  }
}
