package offcut.lang.api;

/**
 * What a candidate must be, beyond failing.
 *
 * @param cpp whether the language is C++ and not C
 * @param compiles whether the test needs code that a compiler accepts
 * @param links whether it also needs {@code main} and a definition of all that is called
 * @param runs whether the program is run
 */
public record Constraints(boolean cpp, boolean compiles, boolean links, boolean runs) {
  public Constraints(boolean cpp, boolean compiles, boolean links) {
    this(cpp, compiles, links, false);
  }
}
