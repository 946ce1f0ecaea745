package offcut.search;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import offcut.core.KeptLines;
import offcut.core.Oracle;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.search.SearchMemory.Cause;
import offcut.search.SearchMemory.Failed;

/**
 * Improves the best result under one oracle. Only a candidate that the oracle has accepted ever
 * becomes the best, no text is tested twice, and none that lacks one of the user's kept lines.
 */
public final class Search {
  private final Tester tester;
  private final Oracle oracle;
  private final BestResult best;
  private final Checkpoint checkpoint;
  private final Predicate<Source> keepsLines;
  private final SearchMemory memory;
  private Optional<Stall> stall = Optional.empty();
  private double leastPrior;

  public Search(Tester tester, Oracle oracle, BestResult best) {
    this(tester, oracle, best, Checkpoint.NONE);
  }

  public Search(Tester tester, Oracle oracle, BestResult best, Checkpoint checkpoint) {
    this(tester, oracle, best, checkpoint, new SearchMemory());
  }

  private Search(
      Tester tester, Oracle oracle, BestResult best, Checkpoint checkpoint, SearchMemory memory) {
    this.tester = tester;
    this.oracle = oracle;
    this.best = best;
    this.checkpoint = checkpoint;
    this.memory = memory;
    keepsLines = KeptLines.intactFrom(best.source());
  }

  /** A search that improves the same result under another oracle. */
  public Search under(Oracle other) {
    return new Search(tester, other, best);
  }

  /**
   * A search on a part of the best source, such as some of its files, or on another form of it.
   * Each improvement of the part is one of the whole.
   *
   * @param whole gives the whole source with another text for the part
   */
  public Search onPart(Source part, Function<String, Size> measure, UnaryOperator<Source> whole) {
    BestResult.Listener passingOn =
        (smaller, size, passes, removed) -> {
          Source all = whole.apply(smaller);
          best.replace(all, tester.size(all), passes);
        };
    BestResult own = new BestResult(part, measure, passingOn);
    return new Search(tester, candidate -> oracle.test(whole.apply(candidate)), own, checkpoint);
  }

  public BestResult result() {
    return best;
  }

  public Source best() {
    return best.source();
  }

  public Size size() {
    return best.size();
  }

  public Tester tester() {
    return tester;
  }

  /** Tests one candidate, and takes it if it reproduces, whatever its size. */
  public Verdict tryCandidate(String pass, Source candidate) throws InterruptedException {
    if (candidate.text().equals(best().text())) {
      return new Verdict.Reproduces();
    }
    Verdict verdict = test(pass, candidate);
    if (verdict.reproduces()) {
      best.replace(candidate, pass);
    }
    return verdict;
  }

  /** Takes the first of the candidates that reproduces, whatever its size, and says which. */
  public Optional<Source> tryFirstOf(String pass, List<Source> candidates)
      throws InterruptedException {
    for (List<Source> group :
        Lists.partition(candidates.stream().filter(keepsLines).toList(), tester.jobs())) {
      int first = Iterables.indexOf(tryEach(pass, group), Verdict::reproduces);
      if (first >= 0) {
        return Optional.of(group.get(first));
      }
    }
    return Optional.empty();
  }

  /** Tests all the candidates side by side, and takes the first that reproduces. */
  public List<Verdict> tryEach(String pass, List<Source> candidates) throws InterruptedException {
    List<Verdict> verdicts = testEach(pass, candidates);
    int first = Iterables.indexOf(verdicts, Verdict::reproduces);
    if (first >= 0) {
      best.replace(candidates.get(first), pass);
    }
    return verdicts;
  }

  /**
   * The same for another reducer's candidates, of which only one that is smaller than the best is
   * taken.
   */
  public List<Verdict> keepSmallest(String pass, List<Source> candidates)
      throws InterruptedException {
    List<Verdict> verdicts = testEach(pass, candidates);
    for (int i = 0; i < candidates.size(); i++) {
      if (verdicts.get(i).reproduces() && best.sizeOf(candidates.get(i)).isBelow(size())) {
        best.replace(candidates.get(i), pass);
      }
    }
    return verdicts;
  }

  private List<Verdict> testEach(String pass, List<Source> candidates) throws InterruptedException {
    List<Optional<Tester.Pending>> started =
        candidates.stream()
            .map(
                one ->
                    Optional.of(one)
                        .filter(keepsLines)
                        .map(kept -> start(pass, kept, best.sizeOf(kept))))
            .toList();
    List<Verdict> verdicts = new ArrayList<>();
    for (Optional<Tester.Pending> test : started) {
      verdicts.add(test.isPresent() ? test.get().await() : new Verdict.Rejected());
    }
    return verdicts;
  }

  /** Tries every planned edit that has not failed before. Returns whether any succeeded. */
  public boolean minimise(Plan.Planner planner) throws InterruptedException {
    return minimise(planner, Integer.MAX_VALUE);
  }

  /** The same, giving up after {@code patience} failed tests in a row. */
  public boolean minimise(Plan.Planner planner, int patience) throws InterruptedException {
    Size before = size();
    Plan.Planner keeping =
        source -> planner.plan(source).requiring(keepsLines).withPriorsFrom(leastPrior);
    new DeltaDebugger(tester, this::start, best, memory, keeping)
        .run(checkpoint, patience, this::hasStalled);
    return size().isBelow(before);
  }

  /** From now on, no more edits are tried once many tests have gained little. */
  public void giveUpOnStall() {
    stall = Optional.of(new Stall(Ticker.systemTicker()));
  }

  private boolean hasStalled() {
    return stall.filter(it -> it.isReached(tester.tests(), size().tokens())).isPresent();
  }

  /** From now on, only the passes are run whose edits succeed at least this often. */
  public void keepToPassesWith(double prior) {
    leastPrior = prior;
  }

  /** From now on, a pass's rewrites are left out while it fails far more often than expected. */
  public void giveUpOnHopelessRewrites() {
    memory.rates().giveUpOnRewrites();
  }

  /** Lets edits that failed on a larger source be tried again. Returns whether there are any. */
  public boolean forgetOldFailures() {
    return memory.failures().values().removeIf(failed -> !failed.on().equals(size()));
  }

  /** The same, only for those that failed on a source with a tenth more tokens. */
  public boolean forgetDistantFailures() {
    return memory.failures().values().removeIf(this::isDistant);
  }

  /**
   * Forgets the distant failures, and the old ones that another edit may have cured. An edit that
   * compiled and lost the failure seldom does better on much the same source. Under a test that
   * shows no errors, as most scripts do, any old failure may have been cured.
   */
  public boolean forgetCurableFailures() {
    Collection<Failed> all = memory.failures().values();
    boolean showsErrors = all.stream().anyMatch(failed -> failed.cause() == Cause.ERRORS);
    return all.removeIf(
        failed ->
            (showsErrors && failed.cause() == Cause.LOST_FAILURE)
                ? isDistant(failed)
                : !failed.on().equals(size()));
  }

  private boolean isDistant(Failed failed) {
    return failed.on().tokens() > size().tokens() * 11 / 10;
  }

  /** Lets the edits of a plan on the best source be tried again, whenever they failed. */
  public void forgetFailuresOf(Plan plan) {
    plan.proposals().forEach(proposal -> memory.failures().remove(best().key(proposal.edit())));
  }

  /**
   * Escapes a local minimum: searches on from a rewrite that reproduces but need not be smaller,
   * and keeps the outcome if that has fewer tokens than the best.
   */
  public boolean tryDetour(String pass, Source start, Plan.Planner planner, int patience)
      throws InterruptedException {
    if (hasStalled() || leastPrior > 0 || !test(pass, start).reproduces()) {
      return false;
    }
    Search detour =
        new Search(tester, oracle, best.branch(start), Checkpoint.NONE, memory.branch());
    detour.minimise(planner, patience);
    if (detour.size().tokens() >= size().tokens()) {
      return false;
    }
    memory.failures().putAll(detour.memory.failures());
    best.replace(detour.best(), pass);
    return true;
  }

  private Verdict test(String pass, Source candidate) throws InterruptedException {
    return keepsLines.test(candidate)
        ? start(pass, candidate, best.sizeOf(candidate)).await()
        : new Verdict.Rejected();
  }

  private Tester.Pending start(String pass, Source candidate, Size size) {
    HashCode text = Hashing.farmHashFingerprint64().hashBytes(candidate.bytes());
    return memory
        .tests()
        .computeIfAbsent(text, unknown -> tester.start(oracle, pass, candidate, size));
  }
}
