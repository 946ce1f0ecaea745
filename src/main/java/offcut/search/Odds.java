package offcut.search;

import java.util.HashMap;
import java.util.Map;
import offcut.core.Proposal;
/** How often each pass's edits have succeeded of late. */
final class Odds {
  private static final double PRIOR_WEIGHT = 4;
  private static final double FADING = 0.97;
  private static final int LARGEST_BATCH = 1 << 14;

  private record Tally(double successes, double failures) {}

  private final Map<String, Tally> tallies = new HashMap<>();

  void record(String pass, int successes, int failures) {
    Tally old = tallyOf(pass);
    tallies.put(pass, new Tally(old.successes * FADING + successes, old.failures * FADING + failures));
  }

  double of(Proposal proposal) {
    Tally tally = tallyOf(proposal.pass());
    return (tally.successes + PRIOR_WEIGHT * proposal.prior()) / (tally.successes + tally.failures + PRIOR_WEIGHT);
  }

  /** As many edits as succeed together about half of the time. */
  int batchSize(Proposal proposal) {
    return (int) Math.max(1, Math.min(LARGEST_BATCH, Math.log(0.5) / Math.log(of(proposal))));
  }

  private Tally tallyOf(String pass) {
    return tallies.getOrDefault(pass, new Tally(0, 0));
  }
}
