package offcut.experiment;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.store.format.ReportJson;
import offcut.toolchain.Compiler;
import offcut.toolchain.Variant;
import offcut.toolchain.blame.Blame;

/**
 * What an experiment works on and with.
 *
 * @param outside the files that the case needs, and that the attachment lacks
 * @param earlier the results of the experiments before it
 */
public record Investigation(
    ReducedCase reduced,
    Optional<Original> original,
    Blame blame,
    List<String> outside,
    VariantRunner variants,
    ParallelExecutor executor,
    Budget budget,
    List<Experiment.Result> earlier) {
  /**
   * The user's unreduced input, under the user's whole command, with the place at fault in it and
   * the ways round that.
   */
  public record Original(
      Source source, InterestingnessTest test, Optional<Place> place, WorkaroundList workarounds) {
    /** Whether it is seen to fail in the same way under a variant. */
    public boolean failsUnder(Variant variant, VariantRunner variants, Budget budget)
        throws InterruptedException {
      return budget.allows("the original under " + variant.value())
          && variants.prepare(variant, test) instanceof VariantRunner.Setup.Ready ready
          && variants.run(ready.test(), source).fails();
    }
  }

  public Compiler compiler() throws InterruptedException {
    return variants.compiler(reduced.command(), reduced.test());
  }

  public boolean originalFails(Variant variant) throws InterruptedException {
    return original.isPresent() && original.get().failsUnder(variant, variants, budget);
  }

  /** The rows of the table of variants that were run. */
  public List<ReportJson.Cell> cells() {
    return earlier(ReportJson.Cell.class);
  }

  /** The items of this type in the lists that earlier experiments have made. */
  public <T> List<T> earlier(Class<T> type) {
    return earlier.stream()
        .flatMap(result -> result.json().values().stream())
        .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.empty())
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public Optional<String> file(String name) {
    return earlier.stream()
        .flatMap(result -> Stream.ofNullable(result.files().get(name)))
        .findFirst();
  }
}
