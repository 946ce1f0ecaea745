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
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.Lexer;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.search.Cancellation;
import offcut.search.Plan;
import offcut.search.Search;

/**
 * The schedule for Fortran. Whole units and statements go first, whatever the size of the source.
 */
final class FortranPassSchedule extends PassSchedule<FortranProgram> {
  /** Above this many tokens, the finer passes cost more to plan than they gain. */
  private static final int HUGE = 30_000;

  private static final int WORTH_HALVING = 1000;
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
    progress.stage("reducing");
    // Planning the other passes for a large file takes longer than halving it does.
    minimise(
        source ->
            !constraints.compiles() && Lexer.size(source.text(), form).tokens() > WORTH_HALVING
                ? plan(program(source), Set.of(Tier.LAST_RESORT), FortranPassTable.RUNS::equals)
                : Plan.NOTHING);
    runToFixpoint();
  }

  @Override
  protected FortranProgram program(Source source) {
    return new FortranProgram(source, form);
  }

  @Override
  protected Set<Tier> firstTiers(Source source) {
    return BULK;
  }

  @Override
  protected Set<Tier> usualTiers(Source source) {
    return Lexer.size(source.text(), form).tokens() > HUGE ? BULK : Tier.USUAL;
  }

  @Override
  protected int patience() {
    return LAST_RESORT_PATIENCE;
  }

  @Override
  protected ToDoubleFunction<Edit> gains(FortranProgram program) {
    return edit -> {
      Cancellation.check();
      int bytes =
          edit.splices().stream()
              .mapToInt(splice -> splice.end() - splice.start() - splice.text().length())
              .sum();
      return Math.max(1, bytes) / BYTES_PER_TOKEN;
    };
  }

  @Override
  protected Predicate<Source> admissible(FortranProgram program) {
    return constraints.compiles() ? FortranValidity.asIn(program, constraints) : candidate -> true;
  }
}
