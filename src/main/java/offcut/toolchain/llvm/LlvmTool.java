package offcut.toolchain.llvm;

import java.util.Optional;
import offcut.toolchain.blame.Blamer;
import offcut.toolchain.clang.ClangDialect;
import offcut.toolchain.clang.LlvmBlamer;
import offcut.toolchain.clang.LlvmProject;
import offcut.toolchain.command.Dialect;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.Driver;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.upstream.Upstream;

/** {@code llc} and {@code opt}. They have no {@code -###}, so they are known by their names. */
public final class LlvmTool implements CompilerFamily {
  private static final Dialect DIALECT = new ClangDialect("(llc|opt)(-[0-9]+)?");

  @Override
  public Blamer blamer() {
    return new LlvmBlamer();
  }

  @Override
  public Driver driver() {
    return new Driver() {
      @Override
      public Optional<Pipeline> pipeline(Workbench bench) throws InterruptedException {
        return OptPipeline.of(bench);
      }
    };
  }

  @Override
  public Upstream upstream() {
    return new LlvmProject(Optional.of(LlvmProject.TRACKER), false);
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }
}
