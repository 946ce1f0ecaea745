package offcut.toolchain.family;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;

/**
 * NVIDIA's checker of device code. It watches the driver, so any compiler's program can run in it.
 */
final class ComputeSanitizer {
  private static final String FLAGS =
      " --error-exitcode "
          + Guard.FINDING
          + " --log-file /dev/stderr --require-cuda-init no --target-processes all";

  private ComputeSanitizer() {}

  /** None if it is not on PATH, or the command is for another vendor's GPU. */
  static List<Guard> guardsFor(Command command) {
    // The runtimes of OpenMP and OpenACC probe the driver with calls that may fail.
    String flags = FLAGS + (Targets.hasKernels(command) ? "" : " --report-api-errors no");
    return Executables.find("compute-sanitizer")
        .filter(tool -> !Targets.backEnd(command).equals(Optional.of("AMDGPU")))
        .map(tool -> List.of(guard(tool, "memcheck", flags), guard(tool, "initcheck", flags)))
        .orElse(List.of());
  }

  private static Guard guard(Path tool, String check, String flags) {
    String line = ShellWords.quote(tool.toString()) + " --tool " + check + flags;
    return new Guard("compute-sanitizer's " + check, List.of(), ShellWords.split(line));
  }
}
