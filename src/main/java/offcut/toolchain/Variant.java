package offcut.toolchain;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.family.UsualFlags;
import offcut.toolchain.family.Variants;

/** One way in which an experiment differs from the failing command. */
public record Variant(Axis vary, String value) {
  /** What is varied. */
  public enum Axis {
    OPT,
    FLAG,
    ARCH,
    COMPILER,
    OFFLOAD;

    /** As in {@code report.json} and {@code manifest.json}, so the constants keep their names. */
    public String words() {
      return Ascii.toLowerCase(name());
    }
  }

  /** Only the caller knows whether it applies, so it is not among {@link #all}. */
  public static final Variant OFFLOAD_OFF = new Variant(Axis.OFFLOAD, UsualFlags.OFFLOAD_OFF);

  private static final String WITHOUT = "without ";

  /** The rows of a command's table, with these compilers, or else all its versions on PATH. */
  public static List<Variant> all(Compiler compiler, List<String> named) {
    Command command = compiler.command();
    List<Variant> rows = new ArrayList<>();
    Variants variants = compiler.family().variants();
    variants.levels().forEach(level -> rows.add(new Variant(Axis.OPT, level)));
    if (command.takesDriverFlags()) {
      variants.fastMathFlags().forEach(flag -> rows.add(new Variant(Axis.FLAG, flag)));
    }
    variants.architectures(command).forEach(gpu -> rows.add(new Variant(Axis.ARCH, gpu)));
    List<String> compilers =
        named.isEmpty() ? CompilerVersions.versionsOf(command) : List.of(command.program());
    Iterables.concat(compilers, named).forEach(name -> rows.add(new Variant(Axis.COMPILER, name)));
    return rows.stream().distinct().toList();
  }

  /** No default of a compiler's is relied on, so a command that lacks the flag gets it. */
  public Command of(Compiler compiler) {
    Command command = compiler.command();
    Variants variants = compiler.family().variants();
    return switch (vary) {
      case OPT -> atLevel(command);
      case OFFLOAD ->
          variants.withoutOffload(
              command.without(
                  Role.DEVICE_ONLY, Role.NO_DEVICE_HEADERS, Role.NO_DEVICE_LIBRARY, Role.TOOLKIT));
      case FLAG -> withMath(command);
      case ARCH -> variants.retarget(command, value);
      case COMPILER -> CompilerVersions.inPlaceOf(command, value);
    };
  }

  private Command atLevel(Command command) {
    if (!value.startsWith("-O")) {
      return command.has(Pattern.compile(Pattern.quote(value))) ? command : command.plus(value);
    }
    return command.givenLevel().equals(Optional.of(value)) ? command : command.atLevel(value);
  }

  private Command withMath(Command command) {
    List<String> wanted = value.startsWith(WITHOUT) ? List.of() : List.of(value);
    List<String> given =
        command.flags().stream()
            .filter(it -> it.is(Role.FAST_MATH))
            .map(Flag::name)
            .distinct()
            .toList();
    return given.equals(wanted) ? command : command.without(Role.FAST_MATH).plus(wanted);
  }
}
