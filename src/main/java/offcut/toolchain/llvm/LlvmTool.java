package offcut.toolchain.llvm;

import java.util.Optional;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.clang.Clang;
import offcut.toolchain.clang.LlvmBlamer;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Upstream;

/** {@code llc} and {@code opt}. They have no {@code -###}, so they are known by their names. */
public final class LlvmTool implements CompilerFamily {
  @Override
  public boolean recognises(Command command, String driverOutput) {
    return SourceNames.withoutFolder(command.program()).matches("(llc|opt)(-\\d+)?");
  }

  @Override
  public Optional<String> trackerSearch() {
    return new Clang().trackerSearch();
  }

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Upstream upstream() {
    return Upstream.LLVM;
  }
}
