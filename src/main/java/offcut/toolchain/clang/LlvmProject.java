package offcut.toolchain.clang;

import java.util.Optional;
import java.util.function.Predicate;
import offcut.exec.Observation;
import offcut.toolchain.command.Role;
import offcut.toolchain.job.Workbench;
import offcut.toolchain.upstream.IrSearch;
import offcut.toolchain.upstream.RegressionFiles;
import offcut.toolchain.upstream.TestCase;
import offcut.toolchain.upstream.Upstream;

/**
 * LLVM, or a vendor's fork of it.
 *
 * @param hasIrTools whether the compiler writes IR that an llc and an opt of its own can read
 */
public record LlvmProject(Optional<String> trackerSearch, boolean hasIrTools) implements Upstream {
  public static final String TRACKER = "https://github.com/llvm/llvm-project/issues?q=is%3Aissue+";

  @Override
  public String project() {
    return "LLVM";
  }

  @Override
  public Optional<String> buildRecipe(String quotedName) {
    return Optional.of("cmake --build \"$build\" || exit 125\ncompiler=$build/bin/" + quotedName);
  }

  @Override
  public Optional<IrSearch> findIr(Workbench bench, Predicate<Observation> fails)
      throws InterruptedException {
    return hasIrTools ? Optional.of(IrExtractor.search(bench, fails)) : Optional.empty();
  }

  @Override
  public Optional<RegressionFiles> regressionTest(TestCase reduced) throws InterruptedException {
    boolean needsDriver = reduced.command().has(Role.FRONT_END);
    return needsDriver ? Optional.empty() : Optional.of(LitTest.of(reduced));
  }
}
