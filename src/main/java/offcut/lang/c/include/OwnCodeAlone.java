package offcut.lang.c.include;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Span;
import offcut.lang.marker.LineMarkers;
import offcut.toolchain.job.View;

/**
 * Takes the user's code out of a preprocessed source, and puts the library's includes back before
 * it. Its macros are expanded and its conditionals resolved, and all includes stand at the top,
 * where they can be precompiled.
 */
final class OwnCodeAlone {

  private static final Pattern INCLUDE = Pattern.compile("^#include ([<\"][^>\"]*[>\"]).*");
  private static final Pattern MACRO = Pattern.compile("^#(define|undef) .*");

  private final StringBuilder includes = new StringBuilder();

  /** The includes, and the user's macros before them, which may configure the library. */
  private final StringBuilder withMacros = new StringBuilder();

  private final StringBuilder laterMacros = new StringBuilder();
  private final StringBuilder code = new StringBuilder();

  /**
   * The source is the output under {@link View#SHOWING_DIRECTIVES}, and knows which of its bytes
   * are a library's.
   */
  OwnCodeAlone(Source preprocessed) {
    String text = preprocessed.text();
    String pending = "";
    List<LineMarkers.Marker> markers = LineMarkers.in(text);
    for (int i = 0; i < markers.size(); i++) {
      LineMarkers.Marker marker = markers.get(i);
      Span stretch =
          Span.of(
              marker.start(), i + 1 < markers.size() ? markers.get(i + 1).start() : text.length());
      if (!preprocessed.isLibrary(stretch)) {
        pending = read(preprocessed.text(stretch), pending);
      } else if (!pending.isEmpty()) {
        includes.append(pending);
        withMacros.append(laterMacros).append(pending);
        laterMacros.setLength(0);
        pending = "";
      }
    }
  }

  /** Returns the include that these lines end with. The next marker tells whose header that is. */
  private String read(String lines, String before) {
    String pending = before;
    code.append(lines.lines().findFirst().orElse("").replaceFirst("\"( \\d)+$", "\"")).append('\n');
    for (String line : lines.lines().skip(1).toList()) {
      Matcher include = INCLUDE.matcher(line);
      boolean isMacro = MACRO.matcher(line).matches();
      pending =
          include.matches() ? "#include " + include.group(1) + "\n" : line.isBlank() ? pending : "";
      laterMacros.append(isMacro ? line + "\n" : "");
      code.append(include.matches() || isMacro ? "" : line).append('\n');
    }
    return pending;
  }

  /**
   * Without the user's macros, and then with them. Each keeps the line markers of the user's code.
   */
  List<Source> forms() {
    return Stream.of(includes, withMacros)
        .map(prefix -> prefix.toString() + code)
        .distinct()
        .map(Source::of)
        .toList();
  }
}
