package offcut.toolchain.family;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;

/** The flags that clang and GCC share, and that most other compilers take too. */
public final class UsualFlags {
  public static final List<String> LEVELS = List.of("-O0", "-O1", "-O2", "-O3");

  public static final String OFFLOAD_OFF = "offload off";

  static final String CLANG_WARNINGS =
      "conditional-uninitialized incompatible-library-redeclaration return-stack-address";
  private static final String WARNINGS =
      "uninitialized return-type format main array-bounds sequence-point infinite-recursion";
  private static final String C_WARNINGS =
      "implicit-int implicit-function-declaration int-conversion incompatible-pointer-types";
  private static final String UBSAN = "-fsanitize=undefined -fno-sanitize-recover=all";
  private static final String AUTO_INIT = "-ftrivial-auto-var-init=pattern";
  private static final Pattern OFFLOAD =
      Pattern.compile(
          "-fopenmp-targets=.*|--offload-arch=.*|-foffload(-options)?=.*|-Xopenmp-target.*|-Xs|-gpu=.*|-target=gpu");
  private static final Pattern DIRECTIVES =
      Pattern.compile("-((fi?|q)openmp|mp|acc)(=.*)?|-fopenacc");

  /** Drivers of GCC and clang, also under a vendor's or an MPI library's name. */
  private static final Pattern KNOWS_IQUOTE =
      Pattern.compile(
          ".*clang.*|(.*-)?(gcc|g\\+\\+|cc|CC|c\\+\\+|gfortran|icp?[xc]|dpcpp|hipcc|mpi.*)([-.].*)?");

  private UsualFlags() {}

  /**
   * -iquote is the exact flag, since it leaves {@code #include <...>} alone, and -I is the one that
   * every compiler has. A tool for IR may have neither, and clang warns of one that has no use.
   */
  static Command withSourceFolders(Command command) {
    if (!command.takesDriverFlags() || command.isPreprocessed()) {
      return command;
    }
    boolean isKnown = KNOWS_IQUOTE.matcher(SourceNames.withoutFolder(command.program())).matches();
    if (!isKnown && command.origin().sources().stream().noneMatch(UsualFlags::mayReadNeighbours)) {
      return command;
    }
    // Fortran's INCLUDE and USE do not look in the folders of -iquote.
    return command.withSourceFolders(isKnown && !command.hasFortranSource() ? "-iquote" : "-I");
  }

  /** An unknown compiler gets the flag only for a source that could not be moved without it. */
  private static boolean mayReadNeighbours(Path source) {
    try {
      return Pattern.compile("(?im)include\\s*[\"'\\w]|^\\s*use\\b")
          .matcher(Files.readString(source, ISO_8859_1))
          .find();
    } catch (IOException unreadable) {
      return true;
    }
  }

  /**
   * The flags that reject what no compiler should accept, and those that reject every extension.
   */
  public static List<List<String>> stricter(Command command) {
    return List.of(strict(command), List.of("-pedantic-errors"));
  }

  public static List<String> strict(Command command) {
    return asErrors(command.isCpp() ? "return-type" : "return-type " + C_WARNINGS).toList();
  }

  /** The other optimisation levels, then offload off, then the directives off. */
  public static Map<String, Command> references(Command failing, Command offloadOff) {
    Map<String, Command> builds = new LinkedHashMap<>();
    LEVELS.forEach(level -> builds.put(level, failing.atLevel(level)));
    builds.remove(failing.level());
    if (failing.has(DIRECTIVES)) {
      builds.put(OFFLOAD_OFF, offloadOff);
      builds.put("OpenMP and OpenACC off", failing.without(OFFLOAD).without(DIRECTIVES));
    }
    builds.values().removeIf(failing::equals);
    return builds;
  }

  /**
   * The command for the host alone. The flags turn offload off where a compiler has it on by
   * default.
   */
  public static Command withoutOffload(Command command, List<String> flags) {
    Command host = command.without(OFFLOAD);
    return command.has(DIRECTIVES)
        ? host.withFlags(host.flags().stream().map(UsualFlags::forHost).toList()).plus(flags)
        : command;
  }

  /** NVIDIA's HPC compilers name the device in the flag that turns the directives on. */
  private static Flag forHost(Flag flag) {
    if (flag.name().matches("-mp=.*gpu.*")) {
      return Flag.of("-mp=multicore");
    }
    return flag.name().matches("-acc(=(?!(host|multicore)$).*)?") ? Flag.of("-acc=host") : flag;
  }

  /** The sanitizers and the shared warnings, with a family's own warnings, separated by blanks. */
  public static List<Guard> guards(String ownWarnings, List<String> strictFlags) {
    List<Guard> guards = new ArrayList<>();
    guards.add(Guard.of("the address sanitizer", "-fsanitize=address"));
    guards.add(Guard.of("the undefined-behaviour sanitizer", UBSAN));
    guards.add(Guard.of("the filling of uninitialised variables", AUTO_INIT));
    Stream.concat(asErrors(WARNINGS + " " + ownWarnings), strictFlags.stream())
        .distinct()
        .forEach(flag -> guards.add(Guard.of("the warning " + flag.replace("error=", ""), flag)));
    return guards;
  }

  private static Stream<String> asErrors(String warnings) {
    return Text.words(warnings).stream().map(name -> "-Werror=" + name);
  }
}
