package offcut.toolchain.family;

import java.util.List;
import java.util.Map;
import offcut.core.Text;

/**
 * A check on the reference build, such as a sanitizer. It keeps the reduction from slipping to a
 * program that fails through undefined behaviour of its own.
 *
 * @param flags what the build gets
 * @param wrapper what its program runs under
 */
public record Guard(String name, List<String> flags, List<String> wrapper) {
  /** Leaks are no cause of a wrong value, and a CUDA driver maps memory in ASan's shadow gap. */
  public static final Map<String, String> ENVIRONMENT =
      Map.of(
          "ASAN_OPTIONS",
              "detect_leaks=0:detect_stack_use_after_return=1:protect_shadow_gap=0:symbolize=0",
          "UBSAN_OPTIONS", "halt_on_error=1:symbolize=0");

  /** The exit status by which a wrapper says that it has found an error. */
  public static final int FINDING = 99;

  /** Marks a run of the failing build in a wrapper. Only {@link #FINDING} counts against that. */
  public static final Map<String, String> OF_FAILING_BUILD =
      Map.of("OFFCUT_GUARD", "failing-build");

  /** A guard with these build flags, separated by blanks. */
  public static Guard of(String name, String flags) {
    return new Guard(name, Text.words(flags), List.of());
  }
}
