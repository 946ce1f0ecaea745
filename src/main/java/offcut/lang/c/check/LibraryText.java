package offcut.lang.c.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.lang.marker.LineMarkers;

/**
 * Takes the system headers out of a preprocessed source while it is rewritten, since they are most
 * of it and have nothing to rewrite. A header with a construct or a launch of its own stays.
 *
 * @param rest the source with a comment in place of each stretch of a header
 */
record LibraryText(String rest, List<String> stretches) {
  private static final Pattern PLACEHOLDER = Pattern.compile("/\\*offcut_library (\\d+)\\*/\n");
  private static final Pattern NEEDS_LOWERING =
      Pattern.compile("pragma +(omp|acc) +(?!(begin |end )?declare)|<<<");

  static LibraryText of(String text) {
    List<LineMarkers.Marker> markers = LineMarkers.in(text);
    List<String> pieces = new ArrayList<>();
    Set<String> kept = new HashSet<>();
    for (int i = 0; i < markers.size(); i++) {
      String piece =
          text.substring(
              markers.get(i).start(),
              i + 1 < markers.size() ? markers.get(i + 1).start() : text.length());
      pieces.add(piece);
      boolean isSystem = piece.lines().findFirst().orElse("").matches(".*\"( [12])? 3( 4)?");
      if (!isSystem || needsLowering(piece)) {
        kept.add(markers.get(i).file());
      }
    }
    StringBuilder rest =
        new StringBuilder(markers.isEmpty() ? text : text.substring(0, markers.get(0).start()));
    List<String> stretches = new ArrayList<>();
    for (int i = 0; i < markers.size(); i++) {
      if (kept.contains(markers.get(i).file())) {
        rest.append(pieces.get(i));
      } else {
        rest.append("/*offcut_library ").append(stretches.size()).append("*/\n");
        stretches.add(pieces.get(i));
      }
    }
    return new LibraryText(rest.toString(), stretches);
  }

  private static boolean needsLowering(String piece) {
    return (piece.contains("pragma") || piece.contains("<<<"))
        && NEEDS_LOWERING.matcher(piece).find();
  }

  /** Puts the headers back into a rewritten {@link #rest}. */
  String restore(String rewritten) {
    return PLACEHOLDER
        .matcher(rewritten)
        .replaceAll(
            found -> Matcher.quoteReplacement(stretches.get(Integer.parseInt(found.group(1)))));
  }
}
