package offcut.exec;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Does pieces of work side by side, no more than so many at once. */
public record Crew(int jobs) {
  private static final long STACK_BYTES = 64L << 20;

  /** One piece of work. */
  @FunctionalInterface
  public interface Task<T, R> {
    R on(T item) throws IOException, InterruptedException;
  }

  /** Does the chore beside the work, or after it if there is no room. */
  public <R> R alongside(Work<R> work, Chore chore) throws IOException, InterruptedException {
    Work<Optional<R>> first = () -> Optional.of(work.get());
    Work<Optional<R>> second =
        () -> {
          chore.run();
          return Optional.empty();
        };
    return map(List.of(first, second), Work::get).get(0).orElseThrow();
  }

  /** The results in the items' order. A failure or an interrupt ends the rest of the work. */
  public <T, R> List<R> map(List<T> items, Task<T, R> task)
      throws IOException, InterruptedException {
    AtomicInteger started = new AtomicInteger();
    ExecutorService threads =
        Executors.newFixedThreadPool(
            jobs,
            work -> new Thread(null, work, "worker " + started.incrementAndGet(), STACK_BYTES));
    try {
      List<Future<R>> running =
          items.stream().map(item -> threads.submit(() -> task.on(item))).toList();
      List<R> results = new ArrayList<>();
      for (Future<R> result : running) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException failure) {
      Throwable cause = requireNonNull(failure.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(failure);
    } finally {
      threads.shutdownNow();
    }
  }

  public <T> List<T> filter(List<T> items, Task<T, Boolean> holds)
      throws IOException, InterruptedException {
    List<Boolean> answers = map(items, holds);
    return IntStream.range(0, items.size()).filter(answers::get).mapToObj(items::get).toList();
  }
}
