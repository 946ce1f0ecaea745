package offcut.reduce;

import java.util.Optional;
import offcut.core.Source;
import offcut.experiment.VariantRunner;
import offcut.lang.api.Language;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.Variant;
import offcut.toolchain.message.Diagnostics;

/**
 * Gives a main program to a result that has none. A device's link fails before the host's misses
 * it, but a regression test must link once the fault is mended.
 */
public record MainAdder(Search search, VariantRunner variants, Language language) {
  public void run(InterestingnessTest test) throws InterruptedException {
    if (test.failure().diagnosis().linker() != Diagnosis.Linker.DEVICE
        || !(variants.prepare(Variant.OFFLOAD_OFF, test) instanceof VariantRunner.Setup.Ready host)
        || !variants
            .run(host.test(), search.best())
            .message()
            .equals(Diagnostics.UNDEFINED_SYMBOL + "main")) {
      return;
    }
    // Its empty region keeps the linker from dropping the offload runtime as unused.
    Optional<Source> main = language.trivialProgram(test.command().orElseThrow());
    if (main.isPresent()) {
      search.tryCandidate(
          "add-main",
          Source.of(search.best().text() + main.get().text().replaceAll("(?m)^ +", "")));
    }
  }
}
