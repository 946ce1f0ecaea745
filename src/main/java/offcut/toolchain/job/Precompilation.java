package offcut.toolchain.job;

import java.util.List;
import java.util.stream.Stream;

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

  /**
   * For a driver that takes a header's {@code .gch} file in its place, as those of GCC and clang
   * do.
   *
   * @param flags the driver and its flags, with no input
   */
  public static Recipe besideHeader(List<String> flags, boolean isCpp, List<String> compile) {
    return header ->
        new Precompilation(
            List.of(
                View.of(flags)
                    .plus("-x", isCpp ? "c++-header" : "c-header", header, "-o", header + ".gch")),
            List.of(Stream.concat(compile.stream(), Stream.of("-include", header)).toList()));
  }
}
