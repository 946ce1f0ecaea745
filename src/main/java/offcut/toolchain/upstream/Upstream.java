package offcut.toolchain.upstream;

import java.util.Optional;
import java.util.function.Predicate;
import offcut.exec.Observation;
import offcut.toolchain.job.Workbench;

/** The project that a compiler comes from, and the forms in which it takes a bug. */
public interface Upstream {
  Upstream CLOSED = new Upstream() {};

  /** A project with no public source, whose bugs are discussed at this address. */
  static Upstream discussedAt(String search) {
    return new Upstream() {
      @Override
      public Optional<String> trackerSearch() {
        return Optional.of(search);
      }
    };
  }

  /** Tells the projects with a public source apart. Versions compare only within one. */
  default String project() {
    return "";
  }

  /** The address of a search in the bug tracker, up to its query. */
  default Optional<String> trackerSearch() {
    return Optional.empty();
  }

  /**
   * The shell lines that build the checked-out compiler in {@code $build}, exit with 125 if that
   * fails, and leave in {@code $compiler} the path of its program with this name.
   */
  default Optional<String> buildRecipe(String quotedName) {
    return Optional.empty();
  }

  /** Moves a compile's failure to a tool that reads IR. Nothing if the compiler has no such IR. */
  default Optional<IrSearch> findIr(Workbench bench, Predicate<Observation> fails)
      throws InterruptedException {
    return Optional.empty();
  }

  /** The case as a test in the project's own form. */
  default Optional<RegressionFiles> regressionTest(TestCase reduced) throws InterruptedException {
    return Optional.empty();
  }
}
