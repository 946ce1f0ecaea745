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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import offcut.core.Proposal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;

/**
 * Parallel delta debugging over the edits of a plan. It tests a batch of edits at once, and halves
 * a batch that fails. An edit that succeeded while another was being accepted is carried along in
 * later tests, so that merging the two seldom costs a test of its own.
 *
 * <p>It is deterministic. Verdicts are acted on in the order in which their tests were started,
 * whichever ends first, and a test is started only in answer to a verdict. A few more tests than
 * jobs are under way, so that a core has work while the oldest test is still running.
 *
 * <p>Edits go by their {@link Source#key}, so a test that outlives its plan still counts.
 */
final class DeltaDebugger {
  /** For how many tests of each job the plan of a large source is used, to bound planning time. */
  private static final int TESTS_PER_PLAN = 20;

  /** A compiler takes about as long to start as to compile this many tokens. */
  private static final int STARTUP_TOKENS = 1000;

  /** After this many failures, the edits that were carried along are tested by themselves. */
  private static final int MOST_FAILURES_WHILE_CARRYING = 3;

  /** Starts the test of a candidate, or finds it in the cache. */
  @FunctionalInterface
  interface Tests {
    Tester.Pending start(String pass, Source candidate, Size size);
  }

  private enum Purpose {
    FRESH,
    HALF,
    MERGE
  }

  /** The {@code carried} edits have succeeded before, so a failure is blamed on the others. */
  private record Batch(
      EditQueue queue, List<Long> keys, List<Long> carried, Purpose purpose, Size parentSize) {
    boolean onlyDeletes() {
      return queue.union(keys).onlyDeletes();
    }

    String pass() {
      return purpose == Purpose.MERGE ? "merge" : queue.proposal(keys.get(0)).pass();
    }
  }

  private record Candidate(Batch batch, Source source, Size size, boolean deservesTest) {}

  private record Running(Candidate candidate, Tester.Pending test) {}

  private final Tester tester;
  private final Tests tests;
  private final BestResult best;
  private final SearchMemory memory;
  private final Plan.Planner planner;
  private final Deque<Running> running = new ArrayDeque<>();

  /** The keys that are being tested, or wait to be merged or to be tested as a half. */
  private final Set<Long> underWay = new HashSet<>();

  private final Set<Long> unmerged = new LinkedHashSet<>();
  private final Deque<List<Long>> halves = new ArrayDeque<>();
  private EditQueue queue;
  private boolean merging;
  private boolean mergeFailed;
  private int failuresWhileCarrying;
  private int failuresInARow;
  private int plannedTokens;
  private long planExpires;

  DeltaDebugger(
      Tester tester, Tests tests, BestResult best, SearchMemory memory, Plan.Planner planner) {
    this.tester = tester;
    this.tests = tests;
    this.best = best;
    this.memory = memory;
    this.planner = planner;
    queue = plan();
  }

  /** Runs until no edit is left, {@code patience} tests in a row have failed, or it has stalled. */
  void run(Checkpoint checkpoint, int patience, BooleanSupplier hasStalled)
      throws InterruptedException {
    int lookAhead = tester.jobs() + tester.jobs() / 2;
    while (true) {
      // Before a checkpoint, the running tests are left to end.
      boolean hasRoom = running.size() < lookAhead && (running.isEmpty() || !checkpoint.isDue());
      if (hasRoom && failuresInARow < patience && !hasStalled.getAsBoolean() && startMore()) {
        continue;
      }
      if (running.isEmpty()) {
        return;
      }
      Running oldest = running.remove();
      settle(oldest.candidate, oldest.test.await());
      if (running.isEmpty() && checkpoint.isDue()) {
        checkpoint.run();
      }
    }
  }

  private EditQueue plan() {
    plannedTokens = best.size().tokens();
    memory.rates().noteSize(plannedTokens);
    // Planning takes time in proportion to the tokens, and a test also that of its start.
    planExpires =
        tester.tests()
            + (long) TESTS_PER_PLAN
                * tester.jobs()
                * plannedTokens
                / (plannedTokens + STARTUP_TOKENS);
    memory.failures().values().removeIf(failed -> failed.on().tokens() > 2 * plannedTokens);
    return new EditQueue(
        best.source(),
        planner.plan(best.source()),
        key -> underWay.contains(key) || memory.failures().containsKey(key));
  }

  /** Whether what was accepted has probably opened better edits than those that are left. */
  private boolean isOutdated() {
    return best.size().tokens() < plannedTokens * 3 / 4
        || (tester.tests() > planExpires
            && queue.acceptedGain() > 2 * queue.bestExpectation(memory.rates()));
  }

  /** Makes the next candidates and starts their tests. Returns false if there is nothing to try. */
  private boolean startMore() throws InterruptedException {
    if (mayReplan() && isOutdated()) {
      queue = plan();
    }
    // One thread cannot make and screen candidates as fast as many jobs test them.
    List<Callable<Candidate>> next =
        Stream.generate(this::nextBatch)
            .limit(1 + tester.jobs() / 4)
            .takeWhile(Optional::isPresent)
            .map(batch -> screening(batch.orElseThrow()))
            .toList();
    if (next.isEmpty() && mayReplan()) {
      queue = plan();
      return true;
    }
    for (Candidate candidate : tester.compute(next)) {
      if (candidate.deservesTest) {
        running.add(
            new Running(
                candidate, tests.start(candidate.batch.pass(), candidate.source, candidate.size)));
      } else {
        settle(candidate, new Verdict.Rejected());
      }
    }
    return !next.isEmpty();
  }

  private boolean mayReplan() {
    return queue.hasAccepted() && !merging;
  }

  private Optional<Batch> nextBatch() {
    Optional<Batch> next =
        failuresWhileCarrying >= MOST_FAILURES_WHILE_CARRYING ? merge() : Optional.empty();
    while (next.isEmpty() && !halves.isEmpty()) {
      next = batch(release(halves.pop()), Purpose.HALF);
    }
    return next.or(() -> batch(queue.nextBatch(memory.rates(), tester.jobs()), Purpose.FRESH))
        .or(this::merge);
  }

  private Optional<Batch> merge() {
    failuresWhileCarrying = 0;
    return merging ? Optional.empty() : batch(release(unmerged), Purpose.MERGE);
  }

  /** Empties a list of waiting keys, and returns those that still apply. */
  private List<Long> release(Collection<Long> waiting) {
    List<Long> keys = queue.compatible(waiting);
    waiting.forEach(underWay::remove);
    waiting.clear();
    return keys;
  }

  private Optional<Batch> batch(List<Long> keys, Purpose purpose) {
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    List<Long> all =
        merging ? keys : queue.compatible(Sets.union(new LinkedHashSet<>(keys), unmerged));
    underWay.addAll(keys);
    merging |= purpose == Purpose.MERGE;
    return Optional.of(
        new Batch(queue, keys, all.subList(keys.size(), all.size()), purpose, best.size()));
  }

  /** A candidate deserves a test if it is smaller, by its own edits too, and is admissible. */
  private Callable<Candidate> screening(Batch batch) {
    return () -> {
      Source source =
          batch.queue.candidate(ImmutableList.copyOf(Iterables.concat(batch.keys, batch.carried)));
      Size size = best.sizeOf(source);
      boolean isSmaller =
          size.isBelow(batch.parentSize)
              && (batch.carried.isEmpty()
                  || batch.onlyDeletes()
                  || size.isBelow(best.sizeOf(batch.queue.candidate(batch.carried))));
      return new Candidate(batch, source, size, isSmaller && batch.queue.admits(source));
    };
  }

  private void settle(Candidate candidate, Verdict verdict) {
    boolean reproduces = verdict.reproduces();
    Batch batch = candidate.batch;
    List<Long> keys = batch.keys;
    merging &= batch.purpose != Purpose.MERGE;
    mergeFailed |= batch.purpose == Purpose.MERGE && !reproduces;
    if (candidate.deservesTest) {
      learnFrom(batch, reproduces);
    }
    // A success waits for a running merge, or with many jobs no merge would ever be accepted. Once
    // a merge has failed it does not, or the halves of two merges could wait for each other for
    // ever.
    if (reproduces && batch.parentSize.equals(best.size()) && (!merging || mergeFailed)) {
      accept(candidate);
    } else if (reproduces) {
      unmerged.addAll(keys);
    } else if (keys.size() == 1) {
      underWay.remove(keys.get(0));
      // With other edits carried along, it did not fail on the best source itself.
      Size failedOn =
          batch.carried.isEmpty() ? batch.parentSize : new Size(batch.parentSize.tokens(), 0, 0);
      memory
          .failures()
          .put(keys.get(0), new SearchMemory.Failed(failedOn, causeOf(candidate, verdict)));
    } else {
      halves.push(new ArrayList<>(keys.subList(keys.size() / 2, keys.size())));
      halves.push(new ArrayList<>(keys.subList(0, keys.size() / 2)));
    }
  }

  private static SearchMemory.Cause causeOf(Candidate candidate, Verdict verdict) {
    if (!candidate.deservesTest) {
      return SearchMemory.Cause.UNTESTED;
    }
    return verdict instanceof Verdict.Rejected why && why.doesNotCompile()
        ? SearchMemory.Cause.ERRORS
        : SearchMemory.Cause.LOST_FAILURE;
  }

  private void learnFrom(Batch batch, boolean reproduces) {
    failuresInARow = reproduces ? 0 : failuresInARow + 1;
    if (!batch.carried.isEmpty()) {
      failuresWhileCarrying = reproduces ? 0 : failuresWhileCarrying + 1;
    }
    Proposal first = batch.queue.proposal(batch.keys.get(0));
    if (reproduces && batch.purpose != Purpose.MERGE) {
      memory.rates().record(first, batch.keys.size(), 0);
    } else if (!reproduces && (batch.keys.size() == 1 || batch.purpose == Purpose.FRESH)) {
      memory.rates().record(first, 0, 1);
    }
  }

  private void accept(Candidate candidate) {
    Batch batch = candidate.batch;
    List<Long> keys = ImmutableList.copyOf(Iterables.concat(batch.keys, batch.carried));
    keys.forEach(underWay::remove);
    keys.forEach(unmerged::remove);
    mergeFailed = false;
    best.replace(
        candidate.source,
        candidate.size,
        keys.stream().map(key -> batch.queue.proposal(key).pass()).toList());
    if (queue.compatible(keys).size() == keys.size()) {
      queue.accept(keys);
    } else {
      queue = plan();
    }
  }
}
