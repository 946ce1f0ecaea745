package offcut.search;

import java.util.List;
import java.util.function.Predicate;
import offcut.core.Proposal;
import offcut.core.Source;

/**
 * What to try on one source.
 *
 * @param admissible whether a candidate deserves a test; asked from many threads
 */
public record Plan(List<Proposal> proposals, Predicate<Source> admissible) {
  public static final Plan NOTHING = new Plan(List.of(), candidate -> false);

  /** The same plan with one more condition, which is checked first. */
  public Plan requiring(Predicate<Source> condition) {
    return new Plan(proposals, condition.and(admissible));
  }

  /** Makes the plan for a source. */
  @FunctionalInterface
  public interface Planner {
    Plan plan(Source source);
  }

  Plan withPriorsFrom(double least) {
    return new Plan(proposals.stream().filter(edit -> edit.prior() >= least).toList(), admissible);
  }
}
