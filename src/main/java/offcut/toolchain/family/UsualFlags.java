package offcut.toolchain.family;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.message.Diagnostics;

/** The flags that clang and GCC share, and that most other compilers take too. */
public final class UsualFlags {
  public static final List<String> LEVELS = List.of("-O0", "-O1", "-O2", "-O3");

  public static final String OFFLOAD_OFF = "offload off";

  /** Each names code that C99 no longer allows. */
  public static final String C_WARNINGS =
      "implicit-int implicit-function-declaration int-conversion incompatible-pointer-types";

  private UsualFlags() {}

  /**
   * The flags that reject what no compiler should accept, and those that reject every extension.
   */
  public static List<List<String>> stricter(Command command) {
    return List.of(strict(command), List.of("-pedantic-errors"));
  }

  public static List<String> strict(Command command) {
    return asErrors(command.isCpp() ? "return-type" : "return-type " + C_WARNINGS).toList();
  }

  /**
   * The lowest other optimisation level, offload off, the directives off, and then the other
   * levels.
   */
  public static Map<String, Command> references(Command failing, Command offloadOff) {
    Map<String, Command> builds = new LinkedHashMap<>();
    List<String> levels = LEVELS.stream().filter(level -> !level.equals(failing.level())).toList();
    builds.put(levels.get(0), failing.atLevel(levels.get(0)));
    if (failing.has(Role.OPENMP, Role.OPENACC)) {
      builds.put(OFFLOAD_OFF, offloadOff);
      builds.put(
          "OpenMP and OpenACC off", failing.without(Role.OFFLOAD, Role.OPENMP, Role.OPENACC));
    }
    levels.forEach(level -> builds.putIfAbsent(level, failing.atLevel(level)));
    builds
        .values()
        .removeIf(build -> Set.copyOf(build.flags()).equals(Set.copyOf(failing.flags())));
    return builds;
  }

  /**
   * The command for the host alone. The flags turn offload off where a compiler has it on by
   * default.
   */
  public static Command withoutOffload(Command command, List<String> flags) {
    Command host = command.without(Role.OFFLOAD);
    return command.has(Role.OPENMP, Role.OPENACC)
        ? host.changing(UsualFlags::forHost).plus(flags)
        : command;
  }

  /** NVIDIA's HPC compilers name the device in the flag that turns the directives on. */
  private static Flag forHost(Flag flag) {
    return flag.is(Role.OPENMP, Role.OPENACC)
        ? flag.replacing("^-mp=.*gpu.*", "-mp=multicore")
            .replacing("^-acc(=(?!(host|multicore)$).*)?$", "-acc=host")
        : flag;
  }

  /** The same command, which only checks its sources. */
  public static Command syntaxOnly(Command command) {
    return command
        .without(Role.OUTPUT, Role.ACTION)
        .plus(Role.SYNTAX_ONLY)
        .plus("-Wno-unused-command-line-argument");
  }

  /** The flags for the libraries that come with a compiler, and that may have a missing symbol. */
  public static List<String> librariesFor(String signature) {
    if (!signature.startsWith(Diagnostics.UNDEFINED_SYMBOL)) {
      return List.of();
    }
    String symbol = signature.substring(Diagnostics.UNDEFINED_SYMBOL.length());
    if (symbol.matches("__(atomic|sync)_.*")) {
      return List.of("-latomic");
    } else if (symbol.startsWith("_gfortran")) {
      return List.of("-lgfortran");
    }
    // A name with a scope or parameters is C++, and any plain one may be of the math library.
    return List.of(symbol.matches("\\w+") && !symbol.startsWith("_Z") ? "-lm" : "-lstdc++");
  }

  /** The compile of a Fortran source, which only resolves its {@code #} lines into a file. */
  public static Command preprocessingFortran(Command compile, String output) {
    return compile.without(Role.ACTION, Role.OUTPUT).plus("-cpp", "-E", "-P", "-o", output);
  }

  /** A command as it reads another source of Fortran, which has its own folder and form. */
  public static Command readingFortran(Command command, Path folder, boolean isFixed) {
    return command
        .without(Role.SOURCE_FORM)
        .plus(isFixed ? "-ffixed-form" : "-ffree-form")
        .plus(command.dialect().searching(folder.toString(), command));
  }

  /** Whether code in fixed form may go on past column 72. */
  public static boolean hasLongFixedLines(Command command) {
    return Streams.findLast(command.flags().stream().filter(flag -> flag.is(Role.LINE_LENGTH)))
        .filter(flag -> !String.join("", flag.words()).endsWith("72"))
        .isPresent();
  }

  private static Stream<String> asErrors(String warnings) {
    return Text.words(warnings).stream().map(name -> "-Werror=" + name);
  }
}
