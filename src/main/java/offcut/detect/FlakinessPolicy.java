package offcut.detect;

import java.util.Collections;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.OffcutException;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.Repetition;
import offcut.search.Tester;

/**
 * Measures how often the failure shows, and tells the tester how often to run each test. The
 * numbers of runs are fixed and not measured by the clock, so that a steady failure always costs
 * the same.
 */
public final class FlakinessPolicy {
  /** An original of more tokens is too slow to be run again only to see whether it is flaky. */
  private static final int CHEAP_TOKENS = 20_000;

  private static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include");

  /** A rate is measured until the failure has shown this often, or for the most runs. */
  private static final int HITS_FOR_A_RATE = 10;

  private static final int RUNS_UNDER_LOAD = 10;
  private static final int MOST_RUNS = 100;
  private static final int MOST_MISSES_OF_STEADY = 20;

  private final Tester tester;
  private final Optional<Integer> repeat;
  private final Progress progress;
  private double rate = 1;

  /** How often a result has turned out to fail too seldom. Each adds runs to later tests. */
  private int setbacks;

  /** The {@code repeat} is that of {@code --repeat}, which takes the place of a measured number. */
  public FlakinessPolicy(Tester tester, Optional<Integer> repeat, Progress progress) {
    this.tester = tester;
    this.repeat = repeat;
    this.progress = progress;
  }

  /** Runs the original a few times more if that is cheap, and many times if it has passed once. */
  public void probe(FirstFailure first, Oracle oracle, Source original)
      throws InterruptedException {
    boolean isSmall = tester.size(original).tokens() <= CHEAP_TOKENS;
    boolean isCheap =
        first.test().runsProgram() || (isSmall && !INCLUDE.matcher(original.text()).find());
    Repetition probe = Repetition.inARow(runsToTrust(first.test()));
    if (first.isFlaky()
        || (isCheap && !tester.test(oracle, "rate", original, probe).reproduces())) {
      rate = 0.5; // Known to be flaky, so measure() does not give up early.
      becomeFlaky(measure(oracle, original));
    }
    assume(rate);
  }

  /** Sets the repetitions for a known rate. */
  public void assume(double known) {
    rate = known;
    Repetition steady = Repetition.inARow(1 + 4 * setbacks);
    Repetition measured =
        isSteady() ? steady : Repetition.atRate(rate, Math.pow(20, 1 + setbacks), 10);
    tester.repeat(repeat.map(Repetition::upTo).orElse(measured));
  }

  /** The share of runs in which the original fails. */
  public double rate() {
    return rate;
  }

  public boolean isSteady() {
    return rate == 1;
  }

  public boolean isOftenEnough(double other) {
    return isOftenEnough(other, rate);
  }

  /** Whether a failure at one rate may still be treated as it was at a known one. */
  public static boolean isOftenEnough(double other, double known) {
    return known == 1 ? other == 1 : other >= known / 2;
  }

  /** The share of runs in which a source fails. */
  public double measure(Oracle oracle, Source source) throws InterruptedException {
    int hits = 0;
    int runs = 0;
    int mostMisses = isSteady() ? MOST_MISSES_OF_STEADY : MOST_RUNS;
    while (hits < HITS_FOR_A_RATE && runs < (hits == 0 ? mostMisses : MOST_RUNS)) {
      Verdict verdict = tester.test(oracle, "rate", source, Repetition.ONCE);
      if (verdict.wouldRecur() && hits == 0) {
        return 0;
      }
      hits += verdict.reproduces() ? 1 : 0;
      runs++;
    }
    return (double) hits / runs;
  }

  /**
   * The share of runs in which a result fails while all jobs run, as they do in the report's
   * experiments. A failure that needs threads to run side by side may be steady only on an idle
   * machine.
   */
  public double rateUnderLoad(InterestingnessTest test, Source result, Runner runner)
      throws InterruptedException {
    if (!test.runsProgram() || test.failure().isHang() || test.comparesBuilds()) {
      return rate;
    }
    Oracle oracle = new TestOracle(test, runner.buildingOnce());
    int hits =
        new ParallelExecutor(tester.jobs())
            .filter(
                Collections.nCopies(RUNS_UNDER_LOAD, result), it -> oracle.test(it).reproduces())
            .size();
    return Math.min(rate, Math.max(1.0, hits) / RUNS_UNDER_LOAD);
  }

  public void becomeFlaky(double measured) {
    if (measured == 0) {
      throw OffcutException.nothingToReduce(
          "The original failed once, and not again in many runs; the failure is too rare to reduce, or the compiler or test has changed.");
    }
    assume(Math.min(measured, 0.95));
    String share = "about " + Math.round(100 * rate) + "% of runs";
    progress.note("The test is flaky: the failure shows in " + share + ", so tests are repeated.");
  }

  /** After a result that failed too seldom, asks for more evidence from later candidates. */
  public void tighten() {
    setbacks++;
    assume(rate);
  }

  /** How often to run a checkpoint in the middle of a stage. */
  public Repetition forCheckpoint() {
    return isSteady() ? Repetition.ONCE : Repetition.atRate(rate, 100, 100);
  }

  /** How often to run the final result. For a compile, the run of a shortcut counts as one. */
  public Repetition forResult(InterestingnessTest test, boolean hadShortcut) {
    int runs = runsToTrust(test) - (hadShortcut && test.isOfTools() ? 1 : 0) + 4 * setbacks;
    return isSteady() ? Repetition.inARow(runs) : Repetition.atRate(rate, 1000, 100);
  }

  /** Compilers are seldom flaky. Programs and scripts often are. */
  private static int runsToTrust(InterestingnessTest test) {
    return test.isOfTools() ? 2 : 4;
  }
}
