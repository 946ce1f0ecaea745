package offcut.search;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.HashMap;
import java.util.Map;
import offcut.core.Proposal;

/** How often the edits of each pass have succeeded. Recent tests count more than earlier ones. */
final class SuccessRates {
  private static final double PRIOR_WEIGHT = 2;
  private static final double DECAY = 0.98;
  private static final int LARGEST_BATCH = 1 << 14;

  /** A rewrite is given up once its prior has promised this many successes, and none has come. */
  private static final double MISSED_SUCCESSES = 2;

  /** Rewrites that were given up are tried again on a source with this share of the tokens. */
  private static final double SHARE_TO_RETRY = 0.75;

  private record Tally(double successes, double failures) {}

  /** Large edits fail more often than small ones of the same pass. */
  record Group(String pass, int magnitude) {
    static Group of(Proposal proposal) {
      return new Group(proposal.pass(), Math.getExponent(Math.max(8, proposal.gain())) / 3);
    }
  }

  private final Map<Group, Tally> tallies = new HashMap<>();

  private final Multiset<String> failuresInARow = HashMultiset.create();
  private int tokensAtRetry = Integer.MAX_VALUE;
  private boolean givesUp;

  void giveUpOnRewrites() {
    givesUp = true;
  }

  void noteSize(int tokens) {
    if (tokens < SHARE_TO_RETRY * tokensAtRetry) {
      tokensAtRetry = tokens;
      failuresInARow.clear();
    }
  }

  /**
   * A deletion is always worth its test, or the result would keep what the failure does not need.
   */
  boolean isHopeless(Proposal proposal) {
    return givesUp
        && failuresInARow.count(proposal.pass()) * proposal.prior() >= MISSED_SUCCESSES
        && !proposal.edit().onlyDeletes();
  }

  void record(Proposal proposal, int successes, int failures) {
    failuresInARow.setCount(
        proposal.pass(), successes > 0 ? 0 : failuresInARow.count(proposal.pass()) + failures);
    Tally old = tallyOf(proposal);
    tallies.put(
        Group.of(proposal),
        new Tally(old.successes * DECAY + successes, old.failures * DECAY + failures));
  }

  double of(Proposal proposal) {
    Tally tally = tallyOf(proposal);
    return (tally.successes + PRIOR_WEIGHT * proposal.prior())
        / (tally.successes + tally.failures + PRIOR_WEIGHT);
  }

  /** As many edits as succeed together about half of the time. */
  int batchSize(Proposal proposal) {
    return (int) Math.max(1, Math.min(LARGEST_BATCH, Math.log(0.5) / Math.log(of(proposal))));
  }

  private Tally tallyOf(Proposal proposal) {
    return tallies.getOrDefault(Group.of(proposal), new Tally(0, 0));
  }
}
