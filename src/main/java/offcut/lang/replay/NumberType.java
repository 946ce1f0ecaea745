package offcut.lang.replay;

/**
 * The type of a recorded value. A recording holds it as a letter times 256, plus the size.
 *
 * @param size in bytes
 */
public record NumberType(Sort sort, int size) {
  public static final NumberType INT = new NumberType(Sort.SIGNED, Integer.BYTES);

  /** What kind of value it is. The letters are also those of record.h. */
  public enum Sort {
    SIGNED('i'),
    UNSIGNED('u'),
    LOGICAL('b'),
    REAL('f'),
    COMPLEX('c'),
    /** An object or a pointer, which has no recorded value. */
    NO_NUMBER('?'),
    /** The result of a call that looked like a subscript, but whose arguments are no integers. */
    NO_ELEMENT('!');

    private final char letter;

    Sort(char letter) {
      this.letter = letter;
    }

    /** The code of a type of this sort, less its size. */
    public int code() {
      return letter * 256;
    }
  }

  static NumberType of(int code) {
    for (Sort sort : Sort.values()) {
      if (sort.letter == code / 256) {
        return new NumberType(sort, code % 256);
      }
    }
    return new NumberType(Sort.NO_NUMBER, 0);
  }

  public int code() {
    return sort.code() + size;
  }

  public boolean isFloating() {
    return sort == Sort.REAL || sort == Sort.COMPLEX;
  }

  /**
   * The size of one part of a complex number, or of all of any other. In Fortran it is the kind.
   */
  public int partSize() {
    return sort == Sort.COMPLEX ? size / 2 : size;
  }

  /** Whether its values can be read. Those of extended and half precision cannot. */
  boolean isKnown() {
    return isFloating()
        ? partSize() == Float.BYTES || partSize() == Double.BYTES
        : Integer.bitCount(size) == 1 && size <= Long.BYTES;
  }

  /** The gap between 1 and the next number, or 0 for a type that does not round. */
  double epsilon() {
    return !isFloating() ? 0 : partSize() == Float.BYTES ? Math.ulp(1f) : Math.ulp(1d);
  }
}
