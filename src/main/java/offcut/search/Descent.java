package offcut.search;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import offcut.core.Proposal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.search.Plan.Planner;

/**
 * Parallel delta debugging. Keeps every job busy with a batch of edits, halves a batch that fails,
 * and carries the edits that succeeded side by side along in later tests, which merges them.
 *
 * <p>Edits go by their keys, so a test that is still running when the plan is made anew counts.
 */
final class Descent {
  /** A plan is used for at least this many times as long as it took to make. */
  private static final int USE_PER_PLANNING = 20;

  /** After this many failures, the edits that were carried along are tested by themselves. */
  private static final int MOST_DOUBTS = 3;

  private enum Purpose {
    FRESH,
    HALF,
    MERGE
  }

  /**
   * The {@code carried} edits have succeeded elsewhere, so a failure is blamed on the {@code keys}.
   */
  private record Attempt(
      Round round, List<Long> keys, List<Long> carried, Purpose purpose, Size parentSize) {
    boolean onlyDeletes() {
      return keys.stream()
          .flatMap(key -> round.proposal(key).edit().splices().stream())
          .allMatch(splice -> splice.text().isEmpty());
    }

    String pass() {
      return purpose == Purpose.MERGE ? "merge" : round.proposal(keys.get(0)).pass();
    }
  }

  private record Outcome(
      Attempt attempt, Source candidate, Size size, boolean tested, boolean reproduces) {}

  private final Search search;
  private final Tester tester;
  private final Planner planner;
  private final int patience;
  private final CompletionService<Outcome> completions;
  private final List<Future<Outcome>> running = new ArrayList<>();

  /** The keys that are being tested, or wait to be merged or tested as a half. */
  private final Set<Long> underWay = new HashSet<>();

  private final Set<Long> unmerged = new LinkedHashSet<>();
  private final Deque<List<Long>> halves = new ArrayDeque<>();
  private Round round;
  private boolean merging;
  private int failedWhileCarrying;
  private int plannedTokens;
  private long planExpires;
  private int fruitless;

  Descent(Search search, Planner planner, int patience) {
    this.search = search;
    this.planner = planner;
    this.patience = patience;
    tester = search.tester();
    completions = tester.completions();
    round = plan();
  }

  void run() throws InterruptedException {
    try {
      for (fillJobs(); !running.isEmpty(); fillJobs()) {
        Future<Outcome> done = completions.take();
        running.removeIf(test -> test == done);
        settle(Tester.await(done));
        if (running.isEmpty() && search.watch().isDue()) {
          search.watch().look();
        }
      }
    } finally {
      running.forEach(test -> test.cancel(true));
    }
  }

  private Round plan() {
    long started = System.nanoTime();
    plannedTokens = search.size().tokens();
    search.failures().values().removeIf(failedOn -> failedOn.tokens() > 2 * search.size().tokens());
    Round planned =
        new Round(
            search.best(),
            planner.plan(search.best()),
            key -> underWay.contains(key) || search.failures().containsKey(key));
    planExpires = started + (1 + USE_PER_PLANNING) * (System.nanoTime() - started);
    return planned;
  }

  private void fillJobs() {
    if (isOutdated()) {
      round = plan();
    }
    // For a look at the best source, the running tests are left to end.
    while (running.size() < tester.jobs()
        && fruitless < patience
        && (running.isEmpty() || !search.watch().isDue())) {
      if (!launchNext()) {
        if (!round.hasAccepted() || merging) {
          return;
        }
        round = plan();
      }
    }
  }

  /** Whether what was accepted has probably opened better edits than those that are left. */
  private boolean isOutdated() {
    if (!round.hasAccepted() || merging) {
      return false;
    }
    return search.size().tokens() < plannedTokens * 3 / 4
        || (System.nanoTime() > planExpires
            && round.acceptedWorth() > 2 * round.bestExpectation(search.odds()));
  }

  private boolean launchNext() {
    if (failedWhileCarrying >= MOST_DOUBTS && launchMerge()) {
      return true;
    }
    while (!halves.isEmpty()) {
      if (launch(release(halves.pop()), Purpose.HALF)) {
        return true;
      }
    }
    return launch(round.nextBatch(search.odds(), tester.jobs()), Purpose.FRESH) || launchMerge();
  }

  private boolean launchMerge() {
    failedWhileCarrying = 0;
    return !merging && launch(release(unmerged), Purpose.MERGE);
  }

  /** Empties a list of waiting keys, and returns those that still apply. */
  private List<Long> release(Collection<Long> waiting) {
    List<Long> keys = round.compatible(waiting);
    waiting.forEach(underWay::remove);
    waiting.clear();
    return keys;
  }

  private boolean launch(List<Long> keys, Purpose purpose) {
    if (keys.isEmpty()) {
      return false;
    }
    List<Long> all =
        merging ? keys : round.compatible(Sets.union(new LinkedHashSet<>(keys), unmerged));
    Attempt attempt =
        new Attempt(round, keys, all.subList(keys.size(), all.size()), purpose, search.size());
    Supplier<Source> candidate = round.candidate(all);
    Supplier<Source> withoutKeys = round.candidate(attempt.carried);
    underWay.addAll(keys);
    merging |= purpose == Purpose.MERGE;
    running.add(completions.submit(() -> test(attempt, candidate.get(), withoutKeys)));
    return true;
  }

  private Outcome test(Attempt attempt, Source candidate, Supplier<Source> withoutKeys)
      throws InterruptedException {
    Size size = tester.size(candidate);
    boolean tested =
        size.isBelow(attempt.parentSize)
            && (attempt.carried.isEmpty()
                || attempt.onlyDeletes()
                || size.isBelow(tester.size(withoutKeys.get())))
            && attempt.round.admits(candidate);
    return new Outcome(
        attempt,
        candidate,
        size,
        tested,
        tested && tester.test(attempt.pass(), candidate, size).reproduces());
  }

  private void settle(Outcome outcome) {
    Attempt attempt = outcome.attempt;
    List<Long> keys = attempt.keys;
    merging &= attempt.purpose != Purpose.MERGE;
    if (outcome.tested) {
      learnFrom(outcome);
    }
    if (outcome.reproduces) {
      // Nothing may overtake a merge, or with many jobs none would ever land.
      if (attempt.parentSize.equals(search.size()) && !merging) {
        accept(outcome);
      } else {
        unmerged.addAll(keys);
      }
    } else if (keys.size() == 1) {
      underWay.remove(keys.get(0));
      // With other edits carried along, it did not fail on the best source itself.
      search
          .failures()
          .put(
              keys.get(0),
              attempt.carried.isEmpty()
                  ? attempt.parentSize
                  : new Size(attempt.parentSize.tokens(), 0, 0));
    } else {
      halves.push(new ArrayList<>(keys.subList(keys.size() / 2, keys.size())));
      halves.push(new ArrayList<>(keys.subList(0, keys.size() / 2)));
    }
  }

  private void learnFrom(Outcome outcome) {
    Attempt attempt = outcome.attempt;

    fruitless = outcome.reproduces ? 0 : fruitless + 1;
    if (!attempt.carried.isEmpty()) {
      failedWhileCarrying = outcome.reproduces ? 0 : failedWhileCarrying + 1;
    }
    Proposal first = attempt.round.proposal(attempt.keys.get(0));
    if (outcome.reproduces && attempt.purpose != Purpose.MERGE) {
      search.odds().record(first, attempt.keys.size(), 0);
    } else if (!outcome.reproduces
        && (attempt.keys.size() == 1 || attempt.purpose == Purpose.FRESH)) {
      search.odds().record(first, 0, 1);
    }
  }

  private void accept(Outcome outcome) {
    Attempt attempt = outcome.attempt;
    List<Long> keys = ImmutableList.copyOf(Iterables.concat(attempt.keys, attempt.carried));
    keys.forEach(underWay::remove);
    keys.forEach(unmerged::remove);
    search.accept(
        outcome.candidate,
        outcome.size,
        keys.stream().map(key -> attempt.round.proposal(key).pass()).toList());
    if (round.compatible(keys).size() == keys.size()) {
      round.accept(keys);
    } else {
      round = plan();
    }
  }
}
