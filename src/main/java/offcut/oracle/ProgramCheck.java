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
   * What a candidate prints when it is checked, where that has so far been what the reference
   * prints. A failing run that prints the same is right, so the reference need not run.
   */
  default Optional<String> forecast(Source candidate) throws InterruptedException {
    return Optional.empty();
  }

  /**
   * Whether an output differs from the expected one in another way than the original's did: by
   * rounding where that was far off, or the reverse.
   */
  default boolean differsOtherwise(String printed, String expected) throws InterruptedException {
    return false;
  }
}
