package offcut.lang.lower;

import java.util.ArrayList;
import java.util.List;

/** Takes the text of a directive apart, without looking inside its brackets. */
public final class Brackets {
  private Brackets() {}

  /** The index after the group that opens at {@code start}, or the text's length. */
  public static int endOf(String text, int start) {
    int depth = 0;
    for (int i = start; i < text.length(); i++) {
      depth += depthChange(text.charAt(i));
      if (depth == 0) {
        return i + 1;
      }
    }
    return text.length();
  }

  /** The stripped pieces between the separators outside all brackets. C++'s {@code ::} is none. */
  public static List<String> split(String text, char separator) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      depth += depthChange(text.charAt(i));
      if (text.startsWith("::", i)) {
        i++;
      } else if (depth == 0 && text.charAt(i) == separator) {
        pieces.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    pieces.add(text.substring(start).strip());
    return pieces;
  }

  private static int depthChange(char c) {
    return "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
  }
}
