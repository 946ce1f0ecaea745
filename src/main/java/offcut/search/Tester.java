package offcut.search;

import static offcut.exec.ParallelExecutor.threads;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import offcut.core.Oracle;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.ParallelExecutor;
import offcut.exec.Site;

/**
 * Runs tests, several at a time, and counts them. Only one thread may call it.
 *
 * <p>A test is counted when its caller waits for it, and none is cancelled while the run goes on.
 * So the number and the order of the tests do not depend on how long each takes.
 */
public final class Tester implements AutoCloseable {
  /** One run of a test. Times are those of {@link System#nanoTime}. */
  public record Event(
      String pass, int tokens, Verdict verdict, long started, long ended, String worker) {}

  /** A test that has been handed to the workers. */
  final class Pending {
    private final List<Event> runs = new ArrayList<>();
    private final Future<Verdict> verdict;

    private Pending(Oracle oracle, Repetition policy, String pass, Source candidate, Size size) {
      Oracle counted = source -> runOnce(oracle, pass, source, size);
      verdict = workers.submit(() -> policy.decide(counted, candidate));
      unfinished.add(this);
    }

    private Verdict runOnce(Oracle oracle, String pass, Source candidate, Size size)
        throws InterruptedException {
      for (int tries = 1; ; tries++) {
        long started = System.nanoTime();
        Verdict result = oracle.test(candidate);
        String worker = Thread.currentThread().getName();
        runs.add(new Event(pass, size.tokens(), result, started, System.nanoTime(), worker));
        if (!(result instanceof Verdict.Inconclusive inconclusive)) {
          return result;
        }
        // A compiler may be back from its upgrade.
        Site.awaitRetry(tries, inconclusive.reason());
      }
    }

    /** The verdict. Its runs are counted only once, however often it is asked for. */
    Verdict await() throws InterruptedException {
      Verdict result = ParallelExecutor.await(verdict);
      unfinished.remove(this);
      tests += runs.size();
      runs.forEach(listener);
      runs.clear();
      return result;
    }
  }

  private final Function<String, Size> measure;
  private final Consumer<Event> listener;
  private final ThreadPoolExecutor workers;
  private final ExecutorService helpers = Executors.newCachedThreadPool(threads("helper"));
  private final Set<Pending> unfinished = new HashSet<>();
  private Repetition repetition = Repetition.ONCE;
  private int tests;

  public Tester(int jobs, Function<String, Size> measure, Consumer<Event> listener) {
    this.measure = measure;
    this.listener = listener;
    workers = (ThreadPoolExecutor) Executors.newFixedThreadPool(jobs, threads("worker"));
  }

  public int jobs() {
    return workers.getCorePoolSize();
  }

  public int tests() {
    return tests;
  }

  public Size size(Source source) {
    return measure.apply(source.text());
  }

  /** Sets how often each test is run from now on, for a flaky failure. */
  public void repeat(Repetition policy) {
    repetition = policy;
  }

  /** For tests that disturb one another. */
  public void useOneJob() {
    workers.setCorePoolSize(1);
    workers.setMaximumPoolSize(1);
  }

  /** Tests a source, and counts the test under the name of a pass or stage. */
  public Verdict test(Oracle oracle, String pass, Source source) throws InterruptedException {
    return test(oracle, pass, source, repetition);
  }

  public Verdict test(Oracle oracle, String pass, Source source, Repetition policy)
      throws InterruptedException {
    return new Pending(oracle, policy, pass, source, size(source)).await();
  }

  /** Tests one source with several oracles side by side, and says which accept it. */
  public List<Boolean> testWithEach(List<Oracle> oracles, String pass, Source source)
      throws InterruptedException {
    Size size = size(source);
    return awaitAll(oracles.stream().map(oracle -> start(oracle, pass, source, size)).toList());
  }

  /** Tests several sources side by side, and says which the oracle accepts. */
  public List<Boolean> testEach(Oracle oracle, String pass, List<Source> sources)
      throws InterruptedException {
    return awaitAll(
        sources.stream().map(source -> start(oracle, pass, source, size(source))).toList());
  }

  Pending start(Oracle oracle, String pass, Source candidate, Size size) {
    return new Pending(oracle, repetition, pass, candidate, size);
  }

  static List<Boolean> awaitAll(List<Pending> started) throws InterruptedException {
    List<Boolean> reproduces = new ArrayList<>();
    for (Pending test : started) {
      reproduces.add(test.await().reproduces());
    }
    return reproduces;
  }

  /** Does computations side by side, on other threads than those that run tests. */
  <T> List<T> compute(List<Callable<T>> tasks) throws InterruptedException {
    List<T> results = new ArrayList<>();
    for (Future<T> task : helpers.invokeAll(tasks)) {
      results.add(ParallelExecutor.await(task));
    }
    return results;
  }

  /** Ends the tests that nobody waits for any more, once the run's time is up. */
  public void cancelUnfinished() {
    unfinished.forEach(test -> test.verdict.cancel(true));
  }

  @Override
  public void close() {
    workers.shutdownNow();
    helpers.shutdownNow();
  }
}
