package offcut.search;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import offcut.core.Oracle;
import offcut.core.Refusal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;

/** Asks the oracle, several tests at a time and once for each distinct text. */
public final class Tester implements AutoCloseable {
  private static final int TRIES = 4;
  private static final long PAUSE_MILLIS = 500;
  private static final long STACK_BYTES = 64L << 20;

  /** One test that really ran. Times are those of {@link System#nanoTime}. */
  public record Event(
      String pass, int tokens, Verdict verdict, long started, long ended, String worker) {}

  /** Measures a candidate. */
  @FunctionalInterface
  public interface Measure {
    Size of(String text);
  }

  private volatile int jobs;
  private volatile Repetition repetition = Repetition.ONCE;
  private final Measure measure;
  private final Consumer<Event> listener;
  private final ThreadPoolExecutor workers;
  private final AtomicInteger tests = new AtomicInteger();
  private volatile Judge judge;

  private record Judge(Oracle oracle, Map<HashCode, Verdict> cache) {
    Judge(Oracle oracle) {
      this(oracle, new ConcurrentHashMap<>());
    }
  }

  public Tester(Oracle oracle, int jobs, Measure measure, Consumer<Event> listener) {
    this.jobs = jobs;
    this.measure = measure;
    this.listener = listener;
    judge = new Judge(oracle);
    AtomicInteger started = new AtomicInteger();
    workers =
        new ThreadPoolExecutor(
            jobs,
            jobs,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread =
                  new Thread(null, task, "worker " + started.incrementAndGet(), STACK_BYTES);
              thread.setDaemon(true);
              return thread;
            });
  }

  public int jobs() {
    return jobs;
  }

  public int tests() {
    return tests.get();
  }

  public Size size(Source source) {
    return measure.of(source.text());
  }

  /** Goes on with another oracle, forgetting what the last one said. */
  public void use(Oracle next) {
    judge = new Judge(next);
  }

  public void repeat(Repetition next) {
    repetition = next;
  }

  public void useOneJob() {
    jobs = 1;
    workers.setCorePoolSize(1);
    workers.setMaximumPoolSize(1);
  }

  public Verdict test(String pass, Source candidate) throws InterruptedException {
    return test(pass, candidate, size(candidate));
  }

  Verdict test(String pass, Source candidate, Size size) throws InterruptedException {
    Judge current = judge;
    HashCode key = Hashing.farmHashFingerprint64().hashBytes(candidate.bytes());
    Verdict verdict = current.cache.get(key);
    if (verdict == null) {
      verdict = repetition.decide(() -> runOnce(current.oracle, pass, candidate, size));
      current.cache.put(key, verdict);
    }
    return verdict;
  }

  /** Tests with a given oracle, past the cache. */
  public Verdict ask(Oracle oracle, String pass, Source candidate) throws InterruptedException {
    return ask(oracle, pass, candidate, repetition);
  }

  public Verdict ask(Oracle oracle, String pass, Source candidate, Repetition runs)
      throws InterruptedException {
    Size size = size(candidate);
    return runs.decide(() -> runOnce(oracle, pass, candidate, size));
  }

  private Verdict runOnce(Oracle oracle, String pass, Source candidate, Size size)
      throws InterruptedException {
    for (int tries = 1; ; tries++) {
      long started = System.nanoTime();
      Verdict verdict = oracle.test(candidate);
      tests.incrementAndGet();
      listener.accept(
          new Event(
              pass,
              size.tokens(),
              verdict,
              started,
              System.nanoTime(),
              Thread.currentThread().getName()));
      if (!(verdict instanceof Verdict.Inconclusive inconclusive)) {
        return verdict;
      }
      if (tries == TRIES) {
        throw Refusal.fault("Tests cannot run: " + inconclusive.reason());
      }
      // A disk may have room again, or a compiler be back from its upgrade.
      Thread.sleep(PAUSE_MILLIS << (tries - 1));
    }
  }

  /** Tests the candidates side by side, and says which is the first that reproduces. */
  public OptionalInt firstOf(String pass, List<Source> candidates) throws InterruptedException {
    List<Future<Verdict>> verdicts = new ArrayList<>();
    try {
      for (Source candidate : candidates) {
        verdicts.add(workers.submit(() -> test(pass, candidate)));
      }
      for (int i = 0; i < verdicts.size(); i++) {
        if (await(verdicts.get(i)).reproduces()) {
          return OptionalInt.of(i);
        }
      }
      return OptionalInt.empty();
    } finally {
      Lists.reverse(verdicts).forEach(verdict -> verdict.cancel(true));
    }
  }

  <T> CompletionService<T> completions() {
    return new ExecutorCompletionService<>(workers);
  }

  /** The result of a task, or its unchecked failure. */
  public static <T> T await(Future<T> future) throws InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException failure) {
      Throwables.throwIfUnchecked(requireNonNull(failure.getCause()));
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public void close() {
    workers.shutdownNow();
  }
}
