package offcut.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Helpers for strings. Sources and output hold one char for each byte, until they are decoded. */
public final class Text {
  private Text() {}

  public static String decode(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  public static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  /** Splits a list of words at each blank. */
  public static List<String> words(String list) {
    return Splitter.on(' ').splitToList(list);
  }

  /** The first match of a pattern in a text. */
  public static Optional<MatchResult> find(Pattern pattern, String text) {
    return pattern.matcher(text).results().findFirst();
  }

  public static String withoutByteOrderMark(String bytes) {
    return bytes.replaceFirst("^\u00ef\u00bb\u00bf", "");
  }

  /**
   * Empties each line such as {@code # 12 "a.h" 3}, by which a preprocessor says where text is
   * from.
   */
  public static String withoutLineMarkers(String text) {
    return text.replaceAll("(?m)^# \\d+ \".*", "");
  }

  /** A text file that is packed beside a class. */
  public static String resource(Class<?> beside, String name) {
    try {
      return Resources.toString(Resources.getResource(beside, name), ISO_8859_1);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
