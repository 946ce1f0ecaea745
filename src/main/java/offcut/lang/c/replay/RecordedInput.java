package offcut.lang.c.replay;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An input of a region, with what a run has shown of it.
 *
 * @param conversion how {@code printf} prints its type
 * @param values as literals, from before the region
 */
record RecordedInput(
    RegionInput input,
    String type,
    String conversion,
    List<Long> extents,
    List<String> values,
    boolean isWritten) {
  /** Nothing if the region did not run to its end, or an input is no number. */
  static Optional<List<RecordedInput>> read(String record, List<RegionInput> inputs) {
    if (!record.endsWith("end\n") || record.contains("?\n")) {
      return Optional.empty();
    }
    List<List<String>> dumps =
        Splitter.on("input")
            .splitToStream(record.substring(0, record.length() - "end\n".length()))
            .skip(1)
            .map(dump -> dump.lines().toList())
            .toList();
    if (dumps.size() != 2 * inputs.size()) {
      return Optional.empty();
    }
    List<RecordedInput> recorded = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      List<String> before = dumps.get(i);
      List<String> first = Splitter.on('|').splitToList(before.get(1));
      List<Long> extents =
          Splitter.on(' ')
              .omitEmptyStrings()
              .splitToStream(before.get(0))
              .map(extent -> Math.max(1, Long.parseLong(extent)))
              .toList();
      List<String> values = before.stream().skip(1).map(RecordedInput::literalIn).toList();
      recorded.add(
          new RecordedInput(
              inputs.get(i),
              first.get(0),
              first.get(1),
              extents,
              values,
              !before.equals(dumps.get(inputs.size() + i))));
    }
    return Optional.of(recorded);
  }

  /** What is not finite is most often memory that the region only writes. */
  static String literalIn(String line) {
    String value = line.substring(line.lastIndexOf('|') + 1);
    return value.matches(".*(inf|nan).*") ? "0" : value;
  }

  String name() {
    return input.name();
  }

  boolean isArray() {
    return !extents.isEmpty();
  }

  long count() {
    return extents.stream().reduce(1L, (a, b) -> a * b);
  }

  String bounds() {
    return extents.stream().map(extent -> "[" + extent + "]").collect(joining());
  }

  /** The element at a position in row-major order, which may be a variable. */
  String element(String position) {
    if (extents.size() < 2) {
      return name() + (isArray() ? "[" + position + "]" : "");
    }
    return "((" + type + " *)" + name() + ")[" + position + "]";
  }

  /** Six digits hide the rounding of a sum that is taken in another order. */
  String shortConversion() {
    return conversion.replaceFirst("\\.\\d+", "");
  }
}
