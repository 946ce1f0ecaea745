package offcut.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

/**
 * Turns SIGINT, SIGTERM and SIGHUP into a request to stop, and holds up the JVM's exit until it is
 * closed, so that a stopped run can write what it has.
 */
final class Interruption implements AutoCloseable {
  /** How long a signal waits for the run to format its result and to write its report. */
  private static final Duration LONGEST_STOP = Duration.ofMillis(1700);

  private final CompletableFuture<Boolean> signal = new CompletableFuture<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Runnable lastResort = () -> {};

  Interruption() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndWait));
  }

  private void stopAndWait() {
    if (closed.getCount() > 0) {
      signal.complete(true);
    }
    if (!Uninterruptibles.awaitUninterruptibly(closed, LONGEST_STOP)) {
      lastResort.run();
    }
  }

  /** Runs the action on a signal, or now if one has come already. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for a request to stop.
  void onSignal(Runnable stop) {
    signal.thenRun(stop);
  }

  /** Sets what is done just before the JVM exits on a run that has not stopped in time. */
  void ifOverdue(Runnable action) {
    lastResort = action;
  }

  boolean hasCome() {
    return signal.isDone();
  }

  @Override
  public void close() {
    closed.countDown();
  }
}
