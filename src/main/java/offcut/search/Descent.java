package offcut.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.concurrent.CompletionService;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import offcut.core.Size;
import offcut.core.Source;
import java.util.function.Supplier;
import offcut.search.Plan.Planner;

/**
 * Parallel delta debugging. Keeps every job busy with a batch of edits, halves a batch that fails,
 * and tests the union of those that succeeded side by side.
 *
 * <p>Edits go by their keys, so a test that is still running when the plan is made anew counts.
 */
final class Descent {
  /** Planning for this many tokens costs about as much as one test. */
  private static final int TOKENS_PER_TEST = 1500;

  private enum Purpose { FRESH, HALF, MERGE }

  private record Attempt(Round round, List<Long> keys, Purpose purpose, Size parentSize) {
    String pass() {
      return purpose == Purpose.MERGE ? "merge" : round.proposal(keys.get(0)).pass();
    }
  }

  private record Outcome(Attempt attempt, Source candidate, Size size, boolean tested, boolean reproduces) {}

  private final Search search;
  private final Tester tester;
  private final Planner planner;
  private final int patience;
  private final CompletionService<Outcome> completions;
  private final Set<Future<Outcome>> running = new HashSet<>();
  /** The keys that are being tested, or wait to be merged or tested as a half. */
  private final Set<Long> underWay = new HashSet<>();
  private final List<Long> unmerged = new ArrayList<>();
  private final Deque<List<Long>> halves = new ArrayDeque<>();
  private Round round;
  private boolean merging;
  private int testsInRound;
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
        running.remove(done);
        settle(Tester.await(done));
      }
    } finally {
      running.forEach(test -> test.cancel(true));
    }
  }

  private Round plan() {
    testsInRound = 0;
    return new Round(search.best(), planner.plan(search.best()), key -> underWay.contains(key) || search.failures().containsKey(key));
  }

  private void fillJobs() {
    if (isOutdated()) {
      round = plan();
    }
    while (running.size() < tester.jobs() && fruitless < patience) {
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
    if (!round.hasAccepted() || merging || !unmerged.isEmpty()) {
      return false;
    }
    int tokens = search.size().tokens();
    return round.acceptedWorth() > tokens / 4.0
        || (testsInRound >= 2 * tester.jobs() + tokens / TOKENS_PER_TEST
            && round.acceptedWorth() > 4 * round.bestExpectation(search.odds()));
  }

  private boolean launchNext() {
    if (!merging && launch(release(unmerged), Purpose.MERGE)) {
      return true;
    }
    while (!halves.isEmpty()) {
      if (launch(release(halves.pop()), Purpose.HALF)) {
        return true;
      }
    }
    return launch(round.nextBatch(search.odds(), tester.jobs()), Purpose.FRESH);
  }

  /** Empties a list of waiting keys, and returns those that still apply. */
  private List<Long> release(List<Long> waiting) {
    List<Long> keys = round.compatible(waiting);
    waiting.forEach(underWay::remove);
    waiting.clear();
    return keys;
  }

  private boolean launch(List<Long> keys, Purpose purpose) {
    if (keys.isEmpty()) {
      return false;
    }
    Attempt attempt = new Attempt(round, keys, purpose, search.size());
    Supplier<Source> candidate = round.candidate(keys);
    underWay.addAll(keys);
    merging |= purpose == Purpose.MERGE;
    running.add(completions.submit(() -> test(attempt, candidate.get())));
    return true;
  }

  private Outcome test(Attempt attempt, Source candidate) throws InterruptedException {
    Size size = tester.size(candidate);
    boolean tested = size.isBelow(attempt.parentSize) && attempt.round.admits(candidate);
    return new Outcome(attempt, candidate, size, tested, tested && tester.test(attempt.pass(), candidate, size).reproduces());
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
      search.failures().put(keys.get(0), attempt.parentSize);
    } else {
      halves.push(new ArrayList<>(keys.subList(keys.size() / 2, keys.size())));
      halves.push(new ArrayList<>(keys.subList(0, keys.size() / 2)));
    }
  }

  private void learnFrom(Outcome outcome) {
    Attempt attempt = outcome.attempt;
    testsInRound++;
    fruitless = outcome.reproduces ? 0 : fruitless + 1;
    if (outcome.reproduces) {
      search.odds().record(attempt.pass(), attempt.keys.size(), 0);
    } else if (attempt.keys.size() == 1 || attempt.purpose == Purpose.FRESH) {
      search.odds().record(attempt.pass(), 0, 1);
    }
  }

  private void accept(Outcome outcome) {
    Attempt attempt = outcome.attempt;
    attempt.keys.forEach(underWay::remove);
    search.accept(outcome.candidate, outcome.size, attempt.keys.stream().map(key -> attempt.round.proposal(key).pass()).toList());
    if (attempt.round == round) {
      round.accept(attempt.keys);
    } else {
      round = plan();
    }
  }
}
