package offcut.lang.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Progress;
import offcut.core.Proposal;
import offcut.core.Source;
import offcut.lang.api.PassListing.Tier;
import offcut.search.Plan;
import offcut.search.Search;

/**
 * The order in which a language's table of passes runs, to a fixpoint:
 *
 * <ol>
 *   <li>the passes that are cheap to plan, and the finer ones too if the source is small enough;
 *   <li>all the usual passes, again and again, while an edit that failed on a larger source is
 *       left;
 *   <li>the last resorts, for a limited number of tests. A success among those starts it all again.
 * </ol>
 *
 * @param <P> the language's parsed program
 */
public abstract class PassSchedule<P> {
  protected static final Set<Tier> BULK = Set.of(Tier.BULK);

  protected final Search search;
  protected final PassOptions options;
  protected final Progress progress;
  private final List<PassListing<P>> passes;

  protected PassSchedule(
      List<PassListing<P>> passes, Search search, PassOptions options, Progress progress) {
    this.passes = passes;
    this.search = search;
    this.options = options;
    this.progress = progress;
  }

  protected abstract P program(Source source);

  /** About how many tokens each edit of a program removes. */
  protected abstract ToDoubleFunction<Edit> gains(P program);

  /** Holds for the candidates from a program that are worth a test. */
  protected abstract Predicate<Source> admissible(P program);

  /** The tiers for the first of the three steps. */
  protected abstract Set<Tier> firstTiers(Source source);

  /** After how many failures in a row the last resorts are given up, without --thorough. */
  protected abstract int patience();

  protected Set<Tier> usualTiers(Source source) {
    return Tier.USUAL;
  }

  /** Gives the edits of each pass of these tiers. */
  protected Function<PassListing<P>, Stream<Edit>> editsOf(P program, Set<Tier> tiers) {
    return row -> row.pass().edits(program);
  }

  /** Delta-debugs the planned edits. */
  protected void minimise(Plan.Planner planner) throws InterruptedException {
    search.minimise(planner);
  }

  /** When no planned edit is left, gives the usual passes more to try. Returns whether it could. */
  protected boolean findsMore() throws InterruptedException {
    return search.forgetOldFailures();
  }

  protected final void runToFixpoint() throws InterruptedException {
    Plan.Planner lastResorts = source -> plan(program(source), Set.of(Tier.LAST_RESORT));
    do {
      progress.stage("reducing");
      minimise(source -> plan(program(source), firstTiers(source)));
      do {
        minimise(this::planUsual);
      } while (findsMore());
      progress.stage("last resorts");
    } while (search.minimise(lastResorts, options.thorough() ? Integer.MAX_VALUE : patience()));
  }

  protected final Plan planUsual(Source source) {
    return plan(program(source), usualTiers(source));
  }

  protected final Plan plan(P program, Set<Tier> tiers) {
    return plan(program, tiers, name -> true);
  }

  /** The edits of the passes of these tiers and names that the user has not turned off. */
  protected final Plan plan(P program, Set<Tier> tiers, Predicate<String> names) {
    ToDoubleFunction<Edit> gain = gains(program);
    Function<PassListing<P>, Stream<Edit>> edits = editsOf(program, tiers);
    List<Proposal> proposals = new ArrayList<>();
    for (PassListing<P> row : passes) {
      if (tiers.contains(row.tier()) && names.test(row.name()) && options.selects(row.name())) {
        edits
            .apply(row)
            .filter(edit -> !edit.isEmpty())
            .forEach(
                edit ->
                    proposals.add(
                        new Proposal(row.name(), edit, gain.applyAsDouble(edit), row.prior())));
      }
    }
    return new Plan(proposals, admissible(program));
  }
}
