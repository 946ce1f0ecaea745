package offcut.lang.replay;

import com.google.common.base.Ascii;

/**
 * A recorded number, as its bits. So a NaN, an infinity and a negative zero stay what they were.
 *
 * @param imaginaryBits zero for any but a complex number
 */
public record Value(NumberType type, long bits, long imaginaryBits) {
  public static Value zero(NumberType type) {
    return new Value(type, 0, 0);
  }

  public boolean isZero() {
    return bits == 0 && imaginaryBits == 0;
  }

  public double real() {
    return part(bits);
  }

  /** The imaginary part, as a real number of its own. */
  public Value imaginary() {
    return new Value(type, imaginaryBits, 0);
  }

  private double part(long part) {
    if (!type.isFloating()) {
      return (double) part;
    }
    return type.partSize() == Float.BYTES
        ? Float.intBitsToFloat((int) part)
        : Double.longBitsToDouble(part);
  }

  double magnitude() {
    return Math.max(Math.abs(real()), Math.abs(part(imaginaryBits)));
  }

  /** How far another value is. Any two NaNs are the same, and a NaN is far from every number. */
  double distanceTo(Value other) {
    if (!type.isFloating()) {
      boolean isSame =
          type.sort() == NumberType.Sort.LOGICAL ? isZero() == other.isZero() : bits == other.bits;
      return isSame ? 0 : Double.POSITIVE_INFINITY;
    }
    return Math.max(
        distance(real(), other.real()), distance(part(imaginaryBits), part(other.imaginaryBits)));
  }

  private static double distance(double one, double other) {
    if (one == other || (Double.isNaN(one) && Double.isNaN(other))) {
      return 0;
    }
    return Double.isFinite(one - other) ? Math.abs(one - other) : Double.POSITIVE_INFINITY;
  }

  /** The digits that give an integer or a finite real part exactly, such as 12, 0.5 or 1.0e30. */
  public String digits() {
    if (!type.isFloating()) {
      return type.sort() == NumberType.Sort.UNSIGNED
          ? Long.toUnsignedString(bits)
          : Long.toString(bits);
    }
    return Ascii.toLowerCase(
        type.partSize() == Float.BYTES ? Float.toString((float) real()) : Double.toString(real()));
  }
}
