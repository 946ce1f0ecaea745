package offcut.toolchain;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.exec.Executables;

/**
 * A check on the reference build, against a result that fails through a bug of its own.
 *
 * @param flags what the build gets
 * @param wrapper what its program runs under
 */
public record Guard(String name, List<String> flags, List<String> wrapper) {
  /** Leaks are no cause of a wrong value, and a CUDA driver needs the addresses of the gap. */
  public static final Map<String, String> ENVIRONMENT =
      Map.of(
          "ASAN_OPTIONS",
              "detect_leaks=0:detect_stack_use_after_return=1:protect_shadow_gap=0:symbolize=0",
          "UBSAN_OPTIONS", "halt_on_error=1:symbolize=0");

  private static final List<String> WARNINGS =
      List.of(
          "uninitialized",
          "return-type",
          "format",
          "main",
          "array-bounds",
          "sequence-point",
          "infinite-recursion");

  /** The guards that share one build. */
  public static List<Guard> ofBuild(Command reference, Driver driver) {
    if (reference.isNvcc()) {
      return List.of(
          of("the warning on uninitialised use", "--diag-error=549"),
          of("the warning on a missing return", "--diag-error=940,117"),
          of("the warning on formats", "--diag-error=181,224"),
          of("the address sanitizer", "-Xcompiler=-fsanitize=address"),
          of("the undefined-behaviour sanitizer", "-Xcompiler=-fsanitize=undefined"));
    }
    boolean isGcc = driver.family() == Driver.Family.GCC;
    List<Guard> guards = new ArrayList<>();

    guards.add(of("the address sanitizer", "-fsanitize=address"));
    guards.add(
        of(
            "the undefined-behaviour sanitizer",
            "-fsanitize=undefined",
            "-fno-sanitize-recover=all"));
    guards.add(of("the filling of uninitialised variables", "-ftrivial-auto-var-init=pattern"));
    List<String> own =
        isGcc
            ? List.of("maybe-uninitialized", "builtin-declaration-mismatch", "return-local-addr")
            : List.of(
                "conditional-uninitialized",
                "incompatible-library-redeclaration",
                "return-stack-address");
    Streams.concat(
            WARNINGS.stream().map(name -> "-Werror=" + name),
            own.stream().map(name -> "-Werror=" + name),
            driver.strictFlags(reference.language()).stream())
        .distinct()
        .forEach(flag -> guards.add(of("the warning " + flag.replace("error=", ""), flag)));
    return guards;
  }

  /** GCC finds most uninitialised uses only while it optimises. */
  public static Optional<Guard> ofOptimiser(Command reference, Driver driver) {
    return Optional.of(
            of(
                "the optimiser's warnings",
                "-O1",
                "-Werror=uninitialized",
                "-Werror=maybe-uninitialized"))
        .filter(guard -> driver.family() == Driver.Family.GCC && reference.level().equals("-O0"));
  }

  /** The guards that watch device code, each in a run of its own. */
  public static List<Guard> ofDevice(Command reference) {
    return Executables.find("compute-sanitizer").filter(tool -> reference.isNvcc()).stream()
        .flatMap(
            tool ->
                Stream.of("memcheck", "initcheck")
                    .map(
                        check ->
                            new Guard(
                                "compute-sanitizer's " + check,
                                List.of(),
                                List.of(
                                    tool.toString(),
                                    "--tool",
                                    check,
                                    "--error-exitcode",
                                    "1",
                                    "--log-file",
                                    "/dev/stderr",
                                    "--require-cuda-init",
                                    "no",
                                    "--target-processes",
                                    "all"))))
        .toList();
  }

  private static Guard of(String name, String... flags) {
    return new Guard(name, List.of(flags), List.of());
  }
}
