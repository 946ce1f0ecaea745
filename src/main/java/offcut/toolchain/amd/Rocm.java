package offcut.toolchain.amd;

import java.util.Optional;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** ROCm's clang, and {@code hipcc}, which adds the flags for HIP and runs that. */
public final class Rocm extends Clang {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return SourceNames.withoutFolder(command.program()).matches("hipcc(\\.\\w+)?|amdclang(\\+\\+)?")
        || driverOutput.contains("AMD clang version");
  }

  @Override
  public Optional<String> trackerSearch() {
    return Optional.of("https://github.com/ROCm/llvm-project/issues?q=is%3Aissue+");
  }
}
