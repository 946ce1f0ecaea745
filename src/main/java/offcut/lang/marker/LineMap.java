package offcut.lang.marker;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.message.SourceLine;

/** Tells from which file and line each byte of a preprocessed source comes. */
public final class LineMap {
  /** The lines after a marker, which start with this number in that file. */
  private record Stretch(String file, int firstNumber) {}

  private final int[] lineStarts;
  private final NavigableMap<Integer, Stretch> stretches = new TreeMap<>();

  /** Text before any line marker is that of the given file. */
  public LineMap(String text, String file) {
    lineStarts =
        IntStream.iterate(0, start -> start >= 0, start -> nextLine(text, start)).toArray();
    stretches.put(0, new Stretch(file, 1));
    for (LineMarkers.Marker marker : LineMarkers.in(text)) {
      stretches.put(indexOfLine(marker.start()) + 1, new Stretch(marker.path(), marker.line()));
    }
  }

  private static int nextLine(String text, int start) {
    int end = text.indexOf('\n', start);
    return end < 0 || end + 1 == text.length() ? -1 : end + 1;
  }

  private int indexOfLine(int offset) {
    int found = Arrays.binarySearch(lineStarts, offset);
    return Math.max(0, found >= 0 ? found : -found - 2);
  }

  public SourceLine at(int offset) {
    int index = indexOfLine(offset);
    Map.Entry<Integer, Stretch> stretch = requireNonNull(stretches.floorEntry(index));
    return new SourceLine(
        stretch.getValue().file, stretch.getValue().firstNumber + index - stretch.getKey());
  }

  /** The file that a tool means by a name, whatever folder it gives. */
  public Optional<String> fileNamed(String name) {
    String last = SourceNames.withoutFolder(name);
    return stretches.values().stream()
        .map(Stretch::file)
        .filter(file -> SourceNames.withoutFolder(file).equals(last))
        .findFirst();
  }
}
