package offcut.session;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import offcut.core.OffcutException;
import offcut.exec.IoSupplier;
import offcut.exec.ParallelExecutor;
import org.jspecify.annotations.Nullable;

/** Runs work on the caller's thread, and interrupts it at a time limit or on request. */
public final class Deadline {
  private @Nullable Thread running;
  private boolean isOver;

  /** Ends the work that is running, and any that follows. Any thread may call it. */
  public synchronized void expire() {
    isOver = true;
    if (running != null) {
      running.interrupt();
    }
  }

  /** The result of the work, or nothing if it was ended. */
  public <T> Optional<T> run(Optional<Duration> limit, IoSupplier<T> work)
      throws IOException, InterruptedException {
    if (!enter()) {
      return Optional.empty();
    }
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(ParallelExecutor.threads("deadline"));
    Optional<Future<?>> alarm =
        limit.map(time -> timer.schedule(this::expire, time.toMillis(), TimeUnit.MILLISECONDS));
    try {
      return Optional.of(work.get());
    } catch (InterruptedException | CancellationException stopped) {
      return Optional.empty();
    } catch (IOException | UncheckedIOException | OffcutException failure) {
      // An interrupt also closes a file that is being read, which then looks like a fault.
      if (hasExpired()) {
        return Optional.empty();
      }
      throw failure;
    } finally {
      alarm.ifPresent(pending -> pending.cancel(false));
      timer.shutdownNow();
      leave();
    }
  }

  private synchronized boolean enter() {
    running = isOver ? null : Thread.currentThread();
    return !isOver;
  }

  private synchronized boolean hasExpired() {
    return isOver;
  }

  /** The time may have run out just as the work ended, so a pending interrupt is cleared. */
  private synchronized void leave() {
    running = null;
    Thread.interrupted();
  }
}
