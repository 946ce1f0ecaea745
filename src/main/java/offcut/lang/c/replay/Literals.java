package offcut.lang.c.replay;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Pattern;

/** Writes recorded text and numbers as C. */
final class Literals {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d*)?(e[-+]?\\d+)?");

  /** A unit of the sixth digit, which is the last that %g prints. */
  private static final double PRINTED_PRECISION = 1e-5;

  private Literals() {}

  /** The text has one char for each byte. */
  static String quote(String text) {
    StringBuilder out = new StringBuilder("\"");
    text.chars()
        .forEach(
            c ->
                out.append(
                    c == '\n'
                        ? "\\n"
                        : c == '"' || c == '\\' || c == '?'
                            ? "\\" + (char) c
                            : c < ' ' || c > '~' ? "\\%03o".formatted(c) : Character.toString(c)));
    return out + "\"";
  }

  /** The condition that a value is not this printed number. It holds for a NaN too. */
  static Optional<String> differs(
      String value, String number, boolean isFloating, double tolerance) {
    if (!NUMBER.matcher(number).matches()) {
      return Optional.empty();
    }
    double right = Double.parseDouble(number);
    // A whole number that is short enough is printed in full.
    if (!isFloating || (tolerance == 0 && number.matches("-?\\d{1,5}"))) {
      return Optional.of(value + " != " + number);
    }
    // %f prints six digits after the point, which are fewer than six in all of a small number.
    double lastDigit = number.matches(".*\\.\\d{6}") ? 1e-6 : 0;
    double margin = Math.max(Math.max(tolerance, PRINTED_PRECISION) * Math.abs(right), lastDigit);
    return Optional.of(
        "!("
            + rounded(right - margin)
            + " <= "
            + value
            + " && "
            + value
            + " <= "
            + rounded(right + margin)
            + ")");
  }

  private static String rounded(double number) {
    return Ascii.toLowerCase(
        new BigDecimal(number).round(new MathContext(7)).stripTrailingZeros().toString());
  }
}
