package offcut.lang.c.replay;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.lang.replay.NumberType;
import offcut.lang.replay.Value;

/** Writes recorded text and numbers as C. */
final class Literals {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d*)?(e[-+]?\\d+)?");

  /** A unit of the sixth digit, which is the last that %g prints. */
  private static final double PRINTED_PRECISION = 1e-5;

  private Literals() {}

  static String typeOf(NumberType type) {
    String integer =
        switch (type.size()) {
          case Byte.BYTES -> "char";
          case Short.BYTES -> "short";
          case Integer.BYTES -> "int";
          default -> "long";
        };
    return switch (type.sort()) {
      case REAL -> type.size() == Float.BYTES ? "float" : "double";
      case UNSIGNED, LOGICAL -> ("unsigned " + integer).replace(" int", "");
      default -> integer.replace("char", "signed char");
    };
  }

  /** A constant that has exactly this value, once it is converted to the value's type. */
  static String of(Value value) {
    if (!value.type().isFloating()) {
      boolean needsSuffix = value.bits() < 0 && value.type().sort() == NumberType.Sort.UNSIGNED;
      return value.bits() == Long.MIN_VALUE
          ? "(-__LONG_MAX__ - 1)"
          : value.digits() + (needsSuffix ? "u" : "");
    } else if (Double.isFinite(value.real())) {
      return value.isZero() ? "0" : value.digits().replace(".0e", "e");
    }
    return Double.isNaN(value.real())
        ? "__builtin_nan(\"\")"
        : (value.real() < 0 ? "-" : "") + "__builtin_inf()";
  }

  /** The conversion of {@code printf} for a type. Six digits hide the order of a sum's terms. */
  static String conversionOf(NumberType type, boolean isExact) {
    if (type.isFloating()) {
      return !isExact ? "%g" : type.size() == Float.BYTES ? "%.9g" : "%.17g";
    }
    return (type.size() == Long.BYTES ? "%l" : "%")
        + (type.sort() == NumberType.Sort.UNSIGNED && type.size() >= Integer.BYTES ? "u" : "d");
  }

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
