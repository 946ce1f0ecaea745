package offcut.toolchain;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Driver;

/**
 * Another compiler on this machine, which can check that a source's host code is valid.
 *
 * @param arguments all but the sources
 * @param startsQuickly whether it starts in a fraction of the time of most GPU compilers
 */
public record HostCheck(List<String> arguments, boolean startsQuickly) {

  /** With these, a kernel reads as a plain function. */
  private static final List<String> KERNEL_MACROS =
      Text.words(
          "-D__global__= -D__device__= -D__host__= -D__shared__=static -D__constant__= -D__forceinline__=inline -D__launch_bounds__(...)=");

  /** A compiler of another project than the user's, and one that starts quickly if there is one. */
  public static Optional<HostCheck> besides(Compiler users) {
    Command command = users.command();
    boolean isOpenCl = command.fileTypes().stream().anyMatch(type -> type.startsWith("cl"));
    if (!command.hasCSource()
        || command.hasFortranSource()
        || command.has(Role.FRONT_END)
        || isOpenCl) {
      return Optional.empty();
    }
    String project = users.family().upstream().project();
    return FamilyTable.ALL.stream()
        .filter(family -> !family.upstream().project().equals(project))
        .flatMap(family -> family.driver().checker().stream())
        .distinct()
        .sorted(comparing(checker -> !checker.startsQuickly()))
        .flatMap(
            checker ->
                Executables.findAnyVersion(checker.program())
                    .map(path -> by(path, checker, users))
                    .stream())
        .findFirst();
  }

  /** The same, also for Fortran. Its other compiler cannot read the user's compiled modules. */
  public static Optional<HostCheck> inAnyLanguage(Compiler users) {
    Command command = users.command();
    if (!command.hasFortranSource() || command.hasCSource()) {
      return besides(users);
    }
    List<String> flags = Lists.newArrayList("-fsyntax-only");
    command.lead().flags().stream()
        .filter(flag -> flag.is(Role.PREPROCESSOR, Role.SOURCE_FORM))
        .forEach(flag -> flags.addAll(flag.words()));
    String project = users.family().upstream().project();
    return FamilyTable.ALL.stream()
        .filter(family -> !family.upstream().project().equals(project))
        .flatMap(family -> family.driver().fortranCheckers().stream())
        .flatMap(name -> Executables.findAnyVersion(name).stream())
        .findFirst()
        .map(
            program ->
                new HostCheck(
                    Stream.concat(Stream.of(program.toString()), flags.stream()).toList(), false));
  }

  private static HostCheck by(Path program, Driver.Checker checker, Compiler users) {
    Command command = users.command();
    List<String> arguments = Lists.newArrayList(program.toString(), "-fsyntax-only");
    command.lead().flags().stream()
        .filter(flag -> flag.is(Role.PREPROCESSOR, Role.STANDARD))
        .forEach(flag -> arguments.addAll(flag.words()));
    if (Targets.hasKernels(command) || !users.family().driver().attributesWithMacros().isEmpty()) {
      arguments.addAll(KERNEL_MACROS);
    }
    if (Targets.model(command).equals(Optional.of("OpenMP"))) {
      arguments.add("-fopenmp");
    }
    arguments.addAll(
        List.of(
            "-Wno-strict-prototypes", checker.allErrors(), "-x", command.isCpp() ? "c++" : "c"));
    return new HostCheck(arguments, checker.startsQuickly());
  }

  /** The same, which also rejects every extension. */
  public HostCheck pedantic() {
    return new HostCheck(
        Stream.concat(arguments.stream(), Stream.of("-pedantic-errors")).toList(), startsQuickly);
  }
}
