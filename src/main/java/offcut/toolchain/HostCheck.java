package offcut.toolchain;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.Upstream;

/**
 * Another compiler on this machine, which can check that a source's host code is valid.
 *
 * @param arguments all but the sources
 * @param startsQuickly whether it is GCC, which starts in a quarter of the time of clang or nvcc
 */
public record HostCheck(List<String> arguments, boolean startsQuickly) {
  private static final Pattern SHARED_FLAG =
      Pattern.compile("-[DUI].*|-i(quote|system|nclude)( .*)?|-std=.*");

  /** With these, a kernel reads as a plain function. */
  private static final List<String> KERNEL_MACROS =
      Text.words(
          "-D__global__= -D__device__= -D__host__= -D__shared__=static -D__constant__= -D__forceinline__=inline -D__launch_bounds__(...)=");

  /** This is clang for a command of GCC's, and GCC for any other. */
  public static Optional<HostCheck> besides(Compiler users) {
    Command command = users.command();
    boolean isOpenCl = command.fileTypes().stream().anyMatch(type -> type.startsWith("cl"));
    if (!command.hasCSource() || command.hasFortranSource() || command.isFrontEnd() || isOpenCl) {
      return Optional.empty();
    }
    boolean isGcc = users.family().upstream() == Upstream.GCC;
    Optional<Path> other = Executables.findAnyVersion(isGcc ? "clang" : "gcc");
    if (other.isEmpty()) {
      return Optional.empty();
    }
    List<String> arguments = Lists.newArrayList(other.get().toString(), "-fsyntax-only");
    command.flags().stream()
        .filter(flag -> flag.is(SHARED_FLAG))
        .forEach(flag -> arguments.addAll(flag.words()));
    arguments.addAll(
        Targets.hasKernels(command) || !users.family().attributesWithMacros().isEmpty()
            ? KERNEL_MACROS
            : List.of());
    arguments.addAll(
        Targets.model(command).equals(Optional.of("OpenMP")) ? List.of("-fopenmp") : List.of());
    arguments.addAll(
        List.of(
            "-Wno-strict-prototypes",
            isGcc ? "-ferror-limit=0" : "-fmax-errors=0",
            "-x",
            command.isCpp() ? "c++" : "c"));
    return Optional.of(new HostCheck(arguments, !isGcc));
  }
}
