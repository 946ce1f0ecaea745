package offcut.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns the bytes that offcut holds as chars into text for a person, and back. */
public final class Text {
  private Text() {}

  public static String decode(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  public static String encode(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  public static String withoutByteOrderMark(String bytes) {
    return bytes.replaceFirst("^\u00ef\u00bb\u00bf", "");
  }
}
