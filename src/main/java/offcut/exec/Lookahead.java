package offcut.exec;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Gives the results of a task one at a time, and meanwhile works on the items that may be asked for
 * next. To close it ends the work that nobody has asked for.
 */
public final class Lookahead<T, R> implements AutoCloseable {
  private final ExecutorService threads;
  private final ParallelExecutor.Task<T, R> task;
  private final int depth;
  private final Map<T, Future<R>> started = new HashMap<>();

  /** At most {@code depth} items are begun before they are asked for. */
  public Lookahead(int jobs, int depth, ParallelExecutor.Task<T, R> task) {
    threads = Executors.newFixedThreadPool(jobs, ParallelExecutor.threads("ahead"));
    this.depth = depth;
    this.task = task;
  }

  /** The result for an item of a list. */
  public R of(T item, List<T> all) throws InterruptedException {
    for (T next : Iterables.limit(Iterables.skip(all, all.indexOf(item)), depth + 1)) {
      started.computeIfAbsent(next, any -> threads.submit(() -> task.on(next)));
    }
    return ParallelExecutor.await(requireNonNull(started.get(item)));
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
