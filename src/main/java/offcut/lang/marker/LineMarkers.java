package offcut.lang.marker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Text;
import offcut.toolchain.message.SourceLine;

/** Reads the {@code # 12 "file"} lines of preprocessed text. */
public final class LineMarkers {
  private static final Pattern MARKER =
      Pattern.compile("#[ \\t]*(?:line[ \\t]+)?(\\d{1,9})[ \\t]+\"((?:[^\"\\\\\\n]++|\\\\.)*+)\"");

  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");

  /** One such line. Its file is spelled with the preprocessor's escapes. */
  public record Marker(int start, int line, String file) {
    /** Compilers write a byte that is no ASCII as an octal escape, or as it is. */
    public String path() {
      StringBuilder bytes = new StringBuilder();
      Matcher escape = ESCAPE.matcher(file);
      while (escape.find()) {
        String code = escape.group(1);
        escape.appendReplacement(bytes, "");
        bytes.append(code.length() == 3 ? Character.toString(Integer.parseInt(code, 8)) : code);
      }
      return Text.decode(escape.appendTail(bytes).toString()).replace("\0", "");
    }

    boolean isPseudoFile() {
      return file.startsWith("<") || file.endsWith("//");
    }
  }

  private LineMarkers() {}

  /** Makes a source in which the bytes that came from headers are marked as library code. */
  public static Source read(String text) {
    return read(text, headers -> Set.of());
  }

  /** The same, where the user's own headers are picked from the paths of all. */
  public static Source read(String text, UnaryOperator<Set<String>> pickOwn) {
    List<Span> library = new ArrayList<>();
    int start = 0;
    if (text.contains("offcut_file_")) {
      for (MatchResult separator : Bundle.SEPARATOR.matcher(text).results().toList()) {
        addHeaders(text.substring(start, separator.start()), start, pickOwn, library);
        start = separator.end();
      }
    }
    addHeaders(text.substring(start), start, pickOwn, library);
    return Source.of(text, library);
  }

  private static void addHeaders(
      String file, int offset, UnaryOperator<Set<String>> pickOwn, List<Span> library) {
    List<Marker> markers = in(file);
    String main = mainFile(markers);
    Map<String, String> paths = new HashMap<>();
    markers.forEach(marker -> paths.computeIfAbsent(marker.file, any -> marker.path()));
    Set<String> own = pickOwn.apply(Set.copyOf(paths.values()));
    int headerStart = -1;
    for (Marker marker : main.isEmpty() ? List.<Marker>of() : markers) {
      boolean isOwn = marker.file.equals(main) || own.contains(paths.getOrDefault(marker.file, ""));
      if (headerStart < 0 && !isOwn) {
        headerStart = marker.start;
      } else if (headerStart >= 0 && isOwn) {
        library.add(Span.of(offset + headerStart, offset + marker.start));
        headerStart = -1;
      }
    }
    if (headerStart >= 0) {
      library.add(Span.of(offset + headerStart, offset + file.length()));
    }
  }

  /** Removes what the command line included before the main file, as it will be included again. */
  public static String withoutPreamble(String text) {
    List<Marker> markers = in(text);
    String main = mainFile(markers);
    int start = 0;
    for (int i = 1; i < markers.size(); i++) {
      Marker marker = markers.get(i);
      if (marker.file.equals(main) && markers.get(i - 1).isPseudoFile()) {
        start = marker.start;
      }
    }
    // Rewrite the marker: its flags may say that it returns from a header that is now gone.
    return start == 0 ? text : "# 1 \"" + main + "\"" + text.substring(text.indexOf('\n', start));
  }

  private static String mainFile(List<Marker> markers) {
    return markers.stream()
        .filter(marker -> !marker.isPseudoFile())
        .map(Marker::file)
        .findFirst()
        .orElse("");
  }

  /** The marker that makes the next line this one. */
  public static String write(SourceLine line) {
    return "# "
        + line.line()
        + " \""
        + Text.encode(line.file()).replaceAll("[\\\\\"]", "\\\\$0")
        + "\"\n";
  }

  public static List<Marker> in(String text) {
    List<Marker> markers = new ArrayList<>();
    Matcher matcher = MARKER.matcher(text);
    for (int hash = text.indexOf('#'); hash >= 0; hash = text.indexOf('#', hash + 1)) {
      if ((hash == 0 || text.charAt(hash - 1) == '\n')
          && matcher.region(hash, text.length()).lookingAt()) {
        markers.add(new Marker(hash, Integer.parseInt(matcher.group(1)), matcher.group(2)));
      }
    }
    return markers;
  }
}
