package offcut.reduce;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import offcut.core.OffcutException;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.FlakinessPolicy;
import offcut.oracle.InterestingnessTest;
import offcut.search.BestResult;
import offcut.search.Checkpoint;
import offcut.search.Repetition;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.PrecompiledIncludes;

/**
 * The checkpoints of a reduction. Now and then it tests the best source with the user's own test,
 * while no other test runs. If that no longer fails, it works out whether a shortcut, a race
 * between tests or flakiness is to blame, and goes back to the last source that does.
 */
public final class ResultVerifier implements Checkpoint {
  private static final String STAGE = "checkpoint";
  private static final int FIRST_TESTS_PER_JOB = 25;
  private static final int MOST_TESTS_PER_JOB = 400;

  /** A compile is seldom flaky and its tests never share a file, so it is checked later. */
  private static final int FIRST_COMPILES_PER_JOB = 150;

  /** A program that has shrunk to this share of its last checked size is checked again. */
  private static final double UNCHECKED_SHARE = 0.8;

  /** Ends the running search, which must start again from the best source with a new oracle. */
  static final class Restart extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Tester tester;
  private final BestResult best;
  private final InterestingnessTest test;
  private final Oracle oracle;
  private final FlakinessPolicy flakiness;
  private final double enoughBytes;
  private final Progress progress;
  final SparseOpinion opinion;
  private final Deque<Source> confirmed = new ArrayDeque<>();

  /** The place of the shortcut in use among all of them, or nothing under the user's own test. */
  private OptionalInt shortcut = OptionalInt.empty();

  /** How many of the first shortcuts are not tried again, since one has accepted a wrong source. */
  private int distrusted;

  private int testsPerJob;
  private int due;
  private boolean hadIncludes;
  private int tokensWhenChecked;
  private volatile Source lastChecked;

  /** The oracle runs the user's own test. A source of {@code enoughBytes} ends the reduction. */
  public ResultVerifier(
      Tester tester,
      BestResult best,
      InterestingnessTest test,
      Oracle oracle,
      FlakinessPolicy flakiness,
      double enoughBytes,
      Progress progress) {
    this.tester = tester;
    this.best = best;
    this.test = test;
    this.oracle = oracle;
    this.flakiness = flakiness;
    this.enoughBytes = enoughBytes;
    this.progress = progress;
    opinion = new SparseOpinion(tester, best);
    lastChecked = best.source();
    confirmed.push(best.source());
    testsPerJob =
        test.isOfTools() && flakiness.isSteady() ? FIRST_COMPILES_PER_JOB : FIRST_TESTS_PER_JOB;
    due = tester.tests() + testsPerJob * tester.jobs();
  }

  /**
   * A verified search under the first shortcut that reproduces, or else under the user's test. Its
   * candidates must also be valid.
   */
  Search search(List<Shortcuts.Group> shortcuts, UnaryOperator<Oracle> valid)
      throws InterruptedException {
    lastChecked = best.source();
    hadIncludes = hasIncludes(lastChecked);
    tokensWhenChecked = best.size().tokens();
    int place = 0;
    for (Shortcuts.Group group : shortcuts) {
      for (Oracle cheap : group.make()) {
        if (place >= distrusted && tester.test(cheap, "shortcut", best.source()).reproduces()) {
          shortcut = OptionalInt.of(place);
          return new Search(tester, opinion.start(cheap, valid), best, this);
        }
        place++;
      }
    }
    shortcut = OptionalInt.empty();
    return new Search(tester, opinion.start(oracle, valid), best, this);
  }

  Source best() {
    return best.source();
  }

  int jobs() {
    return tester.jobs();
  }

  /** The best source when no test was last running, so the same for all tests that run now. */
  Source lastChecked() {
    return lastChecked;
  }

  boolean isSteady() {
    return flakiness.isSteady();
  }

  boolean isSmallEnough() {
    return best.source().text().length() <= enoughBytes;
  }

  @Override
  public boolean isDue() {
    return opinion.isDue() || needsUsersTest();
  }

  private boolean needsUsersTest() {
    // A program's tests are slow, so a shortcut that accepts too much must not lead far.
    boolean hasGoneFar =
        test.runsProgram()
            && shortcut.isPresent()
            && best.size().tokens() < UNCHECKED_SHARE * tokensWhenChecked;
    return tester.tests() >= due || hasGoneFar || hasLostIncludes() || isSmallEnough();
  }

  @Override
  public void run() throws InterruptedException {
    boolean needsUsersTest = needsUsersTest();
    if (!opinion.ask()) {
      throw new Restart();
    }
    if (!needsUsersTest) {
      return;
    }
    if (tester.tests() >= due) {
      testsPerJob = Math.min(MOST_TESTS_PER_JOB, 2 * testsPerJob);
      due = tester.tests() + testsPerJob * tester.jobs();
    }
    tokensWhenChecked = best.size().tokens();
    boolean lostIncludes = hasLostIncludes();
    if (!verify(flakiness.forCheckpoint()) || isSmallEnough() || lostIncludes) {
      throw new Restart();
    }
    lastChecked = best.source();
  }

  /** Once the last include has gone, other shortcuts are faster than a precompiled header. */
  private boolean hasLostIncludes() {
    return test.isOfTools() && hadIncludes && !hasIncludes(best.source());
  }

  private static boolean hasIncludes(Source source) {
    return !PrecompiledIncludes.prefixOf(source.text()).isEmpty();
  }

  public void askOpinion() throws InterruptedException {
    opinion.ask();
  }

  /** Whether the user's own test has not seen the best source. */
  public boolean restsOnShortcut() {
    return shortcut.isPresent() && !best.source().equals(confirmed.element());
  }

  /** The check at the end. It leaves a best source that fails, and says if it had to go back. */
  public boolean verifyResult() throws InterruptedException {
    boolean isValid = opinion.ask();
    return (best.source().equals(confirmed.element())
            || verify(flakiness.forResult(test, shortcut.isPresent())))
        && isValid;
  }

  private boolean verify(Repetition repetition) throws InterruptedException {
    if (tester.test(oracle, STAGE, best.source(), repetition).reproduces()) {
      requireScriptRejectsEmptyFile();
      confirmed.push(best.source());
      return true;
    }
    Map<Source, Double> rates = new HashMap<>();
    double rate = rateOf(best.source(), rates);
    boolean wasSteady = flakiness.isSteady();
    // A shortcut is the likeliest cause, and one test shows that. Measuring a rate takes many.
    if (wasSteady
        && rate == 0
        && shortcut.isPresent()
        && tester.test(oracle, STAGE, confirmed.element()).reproduces()) {
      rates.put(confirmed.element(), 1.0);
    }
    if (wasSteady && !isAnySteady(rates)) {
      double ofFirst = rateOf(confirmed.getLast(), rates);
      if (ofFirst == 0) {
        throw whyNothingFails();
      }
      flakiness.becomeFlaky(ofFirst);
    }
    if (!flakiness.isSteady() && flakiness.isOftenEnough(rate)) {
      confirmed.push(best.source());
      // What was rejected before the failure was known to be flaky must be tried again.
      return !wasSteady;
    }
    while (confirmed.size() > 1 && !flakiness.isOftenEnough(rateOf(confirmed.element(), rates))) {
      confirmed.pop();
    }
    removeCause(rate);
    best.replace(confirmed.element(), STAGE);
    return false;
  }

  private void requireScriptRejectsEmptyFile() throws InterruptedException {
    if (test.command().isEmpty()
        && flakiness.isSteady()
        && tester.test(oracle, STAGE, Source.of(""), Repetition.inARow(3)).reproduces()) {
      best.replace(confirmed.element(), STAGE);
      throw OffcutException.fault(
          "The test has begun to accept an empty file, so something that it runs has changed or is gone.");
    }
  }

  private boolean isAnySteady(Map<Source, Double> rates) throws InterruptedException {
    for (Source earlier : confirmed) {
      if (rateOf(earlier, rates) == 1) {
        return true;
      }
    }
    return false;
  }

  /** Leaves the last confirmed source as the result. */
  private OffcutException whyNothingFails() throws InterruptedException {
    if (test.command().isEmpty()) {
      // That puts the first text back in the user's own file too.
      best.replace(confirmed.getLast(), STAGE);
      if (flakiness.measure(oracle, confirmed.getLast()) > 0) {
        return OffcutException.nothingToReduce(
            "The test reads your file where it lies, by an absolute path, and must read the copy in the folder that it runs in. Your file is as it was.");
      }
    }
    best.replace(confirmed.element(), STAGE);
    return OffcutException.fault(
        "Results that failed before no longer do, so the compiler or the test has changed or is gone.");
  }

  /** Keeps the next search from accepting such a source again. */
  private void removeCause(double rate) {
    if (rate == 0 && shortcut.isPresent()) {
      // Each attempt repeats work, so only one more shortcut gets its chance.
      distrusted = distrusted == 0 ? shortcut.getAsInt() + 1 : Integer.MAX_VALUE;
      progress.note(
          "The result fails under a faster form of your command, but not under the command; going back and using a form nearer to it.");
    } else if (rate == 0 && tester.jobs() > 1 && flakiness.isSteady()) {
      tester.useOneJob();
      progress.note(
          "The test accepts the result only while other tests run, as if they shared a file; going back and using one job.");
    } else {
      flakiness.tighten();
      progress.note("The result fails less often than the original; going back to an earlier one.");
    }
  }

  private double rateOf(Source source, Map<Source, Double> known) throws InterruptedException {
    if (!known.containsKey(source)) {
      known.put(source, flakiness.measure(oracle, source));
    }
    return known.getOrDefault(source, 0.0);
  }
}
