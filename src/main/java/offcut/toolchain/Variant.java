package offcut.toolchain;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.UsualFlags;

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

  /** It needs the compiler's family, so it is not among {@link #all}. */
  public static final Variant OFFLOAD_OFF = new Variant(Axis.OFFLOAD, UsualFlags.OFFLOAD_OFF);

  private static final Pattern MATH = Pattern.compile("-f(no-)?fast-math|--?use_fast_math");
  private static final String WITHOUT = "without ";

  /** The rows of a command's table, with these compilers, or else all its versions on PATH. */
  public static List<Variant> all(Command command, List<String> named) {
    List<Variant> rows = new ArrayList<>();
    CompilerFamily family = FamilyTable.byName(command);
    family.levels().forEach(level -> rows.add(new Variant(Axis.OPT, level)));
    if (command.takesDriverFlags()) {
      family.fastMathFlags().forEach(flag -> rows.add(new Variant(Axis.FLAG, flag)));
    }
    family.architectures(command).forEach(gpu -> rows.add(new Variant(Axis.ARCH, gpu)));
    List<String> compilers =
        named.isEmpty() ? CompilerVersions.versionsOf(command) : List.of(command.program());
    Iterables.concat(compilers, named).forEach(name -> rows.add(new Variant(Axis.COMPILER, name)));
    return rows.stream().distinct().toList();
  }

  /** No default of a compiler's is relied on, so a command that lacks the flag gets it. */
  public Command of(Command command) {
    return switch (vary) {
      case OPT -> atLevel(command);
      case OFFLOAD ->
          command
              .without(Command.DEVICE_ONLY)
              .without(Pattern.compile("-nogpu(lib|inc)|--cuda-(feature|path)=.*"));
      case FLAG -> withMath(command);
      case ARCH -> FamilyTable.byName(command).retarget(command, value);
      case COMPILER -> command.by(CompilerVersions.inPlaceOf(command, value));
    };
  }

  private Command atLevel(Command command) {
    if (!value.startsWith("-O")) {
      return command.flags().contains(Flag.of(value)) ? command : command.plus(value);
    }
    return command.givenLevel().equals(Optional.of(value)) ? command : command.atLevel(value);
  }

  private Command withMath(Command command) {
    List<String> wanted = value.startsWith(WITHOUT) ? List.of() : List.of(value);
    List<String> given =
        command.flags().stream().filter(it -> it.is(MATH)).map(Flag::name).toList();
    return given.equals(wanted) ? command : command.without(MATH).plus(wanted);
  }
}
