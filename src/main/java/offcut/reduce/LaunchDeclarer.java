package offcut.reduce;

import java.util.List;
import java.util.Optional;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.experiment.VariantRunner;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;

/**
 * Declares what other versions of the compiler need of a result. Without the toolkit's headers, a
 * version that gets further than the user's may miss the function that launches a kernel, and then
 * could not say whether it has the bug.
 */
public record LaunchDeclarer(Search search, VariantRunner variants, List<String> compilers) {
  public void run(InterestingnessTest test) throws InterruptedException {
    Command command = test.command().orElse(null);
    if (command == null
        || !Targets.hasKernels(command)
        || !command.has(Role.NO_DEVICE_HEADERS)
        || command.has(Role.DEVICE_ONLY)) {
      return;
    }
    Compiler compiler = variants.compiler(command, test);
    for (Variant variant : Variant.all(compiler, compilers)) {
      if (variants.prepare(variant, test) instanceof VariantRunner.Setup.Ready ready) {
        Optional<String> needed =
            compiler
                .family()
                .driver()
                .declarationFor(variants.run(ready.test(), search.best()).message());
        if (needed.isPresent() && !search.best().text().contains(needed.get())) {
          Source source = search.best();
          search.tryCandidate("declare", source.verbatim().apply(Edit.insert(0, needed.get())));
        }
      }
    }
  }
}
