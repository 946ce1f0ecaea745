package offcut.reduce;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.experiment.VariantRunner;
import offcut.lang.api.Language;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.Tester;
import offcut.store.History;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Diagnostics;

/**
 * Detects slippage: a reduction that has ended up at another bug. Its sign is a result that fails
 * where the original passes, such as under the last good compiler.
 *
 * @param compilers those that the user has named for comparison
 */
public record SlippageDetector(
    VariantRunner variants,
    Tester tester,
    History history,
    Language language,
    List<String> compilers) {

  /** The variants under which the original passes and the result does not. */
  public List<Variant> find(KnownFailure known, Source result) throws InterruptedException {
    InterestingnessTest test = known.shortest();
    // A gap under one version says nothing of the gap under another.
    if (test.command().isEmpty() || test.comparesBuilds() || history.entries().isEmpty()) {
      return List.of();
    }
    Compiler typed = variants.compiler(known.original().command().orElseThrow(), known.original());
    Source original = read(0);
    ParallelExecutor.Task<Variant, Boolean> hasSlipped =
        variant ->
            !variant.of(typed).equals(typed.command())
                && variants.prepare(variant, test) instanceof VariantRunner.Setup.Ready ready
                && !variants.run(ready.test(), result).passes()
                && variants.passing(List.of(variant), known.original()).test(original).reproduces();
    List<Variant> all =
        new ArrayList<>(Variant.all(variants.compiler(test.command().get(), test), compilers));
    if (lacksSymbolOnHost(test, result)) {
      all.add(Variant.OFFLOAD_OFF);
    }
    return new ParallelExecutor(tester.jobs()).filter(all, hasSlipped);
  }

  /** Whether a symbol that the device's link lacks is defined for the host no more than for it. */
  public boolean lacksSymbolOnHost(InterestingnessTest test, Source result)
      throws InterruptedException {
    return test.failure().diagnosis().linker() == Diagnosis.Linker.DEVICE
        && variants.prepare(Variant.OFFLOAD_OFF, test) instanceof VariantRunner.Setup.Ready host
        && Diagnostics.isSameError(variants.run(host.test(), result).message(), test.signature());
  }

  /** A late source of the history that still fails, and passes all the kept variants. */
  public Optional<Source> lastBeforeSlippage(KnownFailure known, Reducer reducer)
      throws InterruptedException {
    int size = history.entries().size();
    // The steps back grow, since finding the very latest such source costs more tests than it
    // saves.
    for (int back = 1; back < 2 * size; back += Math.max(1, back / 2)) {
      Source earlier = read(Math.max(Math.min(1, size - 1), size - back));
      if (holds(earlier, known)) {
        return Optional.of(earlier);
      }
    }
    // The history may go from the original straight to a slice.
    Command typed = known.original().command().orElseThrow();
    Optional<Source> whole =
        reducer.expandIncludes(variants.compiler(typed, known.original()), read(0));
    return whole.isPresent() && holds(whole.get(), known) ? whole : Optional.empty();
  }

  private boolean holds(Source source, KnownFailure known) throws InterruptedException {
    Oracle fails = new TestOracle(known.isolated(), variants.runner());
    return variants.passing(known.kept(), known.isolated()).test(source).reproduces()
        && tester.test(fails, "drift", source).reproduces();
  }

  private Source read(int index) {
    return language.read(history.entries().get(index).text());
  }
}
