package offcut.toolchain;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One way in which an experiment differs from the failing command. */
public record Variant(Axis vary, String value) {
  /** What is varied. The names are those of {@code report.json}. */
  public enum Axis {
    OPT,
    FLAG,
    ARCH,
    COMPILER
  }

  private static final Pattern FAST_MATH = Pattern.compile("-ffast-math|--?use_fast_math");
  private static final Pattern EXACT_MATH = Pattern.compile("-fno-fast-math");
  private static final String WITHOUT = "without ";

  /** The rows of a command's table. */
  public static List<Variant> all(Command command, List<String> compilers) {
    List<String> math =
        command.isNvcc()
            ? List.of("--use_fast_math", WITHOUT + "--use_fast_math")
            : List.of("-ffast-math", "-fno-fast-math");
    return Stream.of(
            along(Axis.OPT, Variants.LEVELS),
            along(Axis.FLAG, math),
            along(Axis.ARCH, Targets.neighbours(command)),
            along(Axis.COMPILER, compilers))
        .flatMap(variants -> variants)
        .distinct()
        .toList();
  }

  private static Stream<Variant> along(Axis axis, List<String> values) {
    return values.stream().map(value -> new Variant(axis, value));
  }

  public Command of(Command command) {
    return switch (vary) {
      case OPT -> command.level().equals(value) ? command : command.atLevel(value);
      case FLAG -> withMath(command);
      case ARCH -> Targets.retarget(command, value);
      case COMPILER -> command.by(Compilers.inPlaceOf(command, value));
    };
  }

  private Command withMath(Command command) {
    boolean isFast = command.has(FAST_MATH) || command.level().equals("-Ofast");
    if (FAST_MATH.matcher(value).matches()) {
      return isFast ? command : command.without(EXACT_MATH).plus(List.of(value));
    }
    return isFast
        ? command.without(FAST_MATH).plus(value.startsWith(WITHOUT) ? List.of() : List.of(value))
        : command;
  }
}
