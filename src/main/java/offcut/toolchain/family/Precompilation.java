package offcut.toolchain.family;

import java.util.List;

/**
 * How to precompile the includes that a source starts with.
 *
 * @param builds the commands that precompile them, once
 * @param steps the user's compile, which reads what those have made before the rest of the source
 */
public record Precompilation(List<List<String>> builds, List<List<String>> steps) {
  /** Makes the commands for a header that holds the includes. They may write files beside it. */
  @FunctionalInterface
  public interface Recipe {
    Precompilation of(String header);
  }
}
