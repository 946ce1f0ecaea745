package offcut.lang.fortran;

import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassListing.Tier;
import offcut.lang.api.PassOptions;
import offcut.lang.api.PassSchedule;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.search.Cancellation;
import offcut.search.Search;

/**
 * The schedule for Fortran. Whole units and statements go first, whatever the size of the source.
 */
final class FortranPassSchedule extends PassSchedule<FortranFile> {
  /** Above this many tokens, the finer passes cost more to plan than they gain. */
  private static final int HUGE = 30_000;

  private static final int LAST_RESORT_PATIENCE = 100;
  private static final double BYTES_PER_TOKEN = 4;

  private final SourceForm form;
  private final Constraints constraints;

  FortranPassSchedule(
      SourceForm form,
      Search search,
      Constraints constraints,
      PassOptions options,
      Progress progress) {
    super(FortranPassTable.ALL, search, options, progress);
    this.form = form;
    this.constraints = constraints;
  }

  void run() throws InterruptedException {
    runToFixpoint();
  }

  @Override
  protected FortranFile program(Source source) {
    return new FortranFile(source, form);
  }

  @Override
  protected Set<Tier> firstTiers(Source source) {
    return BULK;
  }

  @Override
  protected Set<Tier> usualTiers(Source source) {
    return search.tester().size(source).tokens() > HUGE ? BULK : Tier.USUAL;
  }

  @Override
  protected int patience() {
    return LAST_RESORT_PATIENCE;
  }

  @Override
  protected ToDoubleFunction<Edit> gains(FortranFile file) {
    return edit -> {
      Cancellation.check();
      int bytes =
          edit.splices().stream()
              .mapToInt(splice -> file.source().text(splice).length() - splice.text().length())
              .sum();
      return Math.max(1, bytes) / BYTES_PER_TOKEN;
    };
  }

  @Override
  protected Predicate<Source> admissible(FortranFile file) {
    FortranValidity known = FortranValidity.of(file);
    return candidate ->
        !constraints.compiles()
            || FortranValidity.of(program(candidate)).keepsThatOf(known, constraints);
  }
}
