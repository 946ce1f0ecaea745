package offcut.oracle;

import java.util.Optional;
import offcut.core.Source;

/** Keeps a reduction from slipping to a program that fails through no fault of the compiler's. */
@FunctionalInterface
public interface ProgramCheck {
  ProgramCheck NONE = (candidate, expected) -> true;

  /**
   * Whether a candidate is valid enough. {@code expected} is what it prints under the reference.
   */
  boolean accepts(Source candidate, Optional<String> expected) throws InterruptedException;

  /**
   * Whether an output differs from the expected one in another way than the original's did: by
   * rounding where that was far off, or the reverse.
   */
  default boolean differsOtherwise(String printed, String expected) throws InterruptedException {
    return false;
  }
}
