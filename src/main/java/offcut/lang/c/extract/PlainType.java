package offcut.lang.c.extract;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/**
 * A built-in type, or a pointer to one. It needs no declaration.
 *
 * @param isGuess whether it stands for a class, or for a type that could not be resolved
 */
record PlainType(String base, int pointers, boolean isGuess) {
  static final PlainType INT = of("int");
  private static final Pattern FLOATING = Pattern.compile("(?i)float|double|[fb][pf]16");

  /** Reads a spelling such as {@code unsigned long *}. */
  static PlainType of(String spelling) {
    return new PlainType(
        spelling.replace("*", "").strip(), CharMatcher.is('*').countIn(spelling), false);
  }

  boolean isPointer() {
    return pointers > 0;
  }

  boolean isIntegral() {
    return !isPointer() && !FLOATING.matcher(base).find();
  }

  PlainType withPointers(int more) {
    return new PlainType(base, Math.max(0, pointers + more), isGuess);
  }

  /** The type of an arithmetic operation on the two, closely enough to declare a parameter. */
  PlainType combinedWith(PlainType other) {
    if (isPointer() || other.isPointer()) {
      return isPointer() && other.isPointer() ? of("long") : isPointer() ? this : other;
    }
    return equals(INT) || (isIntegral() && !other.isIntegral()) ? other : this;
  }

  String declare(String name) {
    return base + " " + "*".repeat(pointers) + name;
  }

  String spelling() {
    return declare("").strip();
  }
}
