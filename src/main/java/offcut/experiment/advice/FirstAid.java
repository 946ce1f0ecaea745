package offcut.experiment.advice;

import com.google.common.util.concurrent.MoreExecutors;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import offcut.core.Location;
import offcut.core.OffcutException;
import offcut.exec.ParallelExecutor;
import offcut.experiment.Investigation.Original;
import offcut.experiment.VariantRunner;

/**
 * Looks for a workaround as soon as the failure is confirmed, on the unreduced input and beside the
 * reduction. Each try costs a whole build, so it takes the likeliest first, and stops at one that
 * costs the user no more than speed. The report looks for more.
 */
public final class FirstAid implements AutoCloseable {
  private static final int MOST_BUILDS = 16;

  /** One kind of try. */
  @FunctionalInterface
  private interface Task {
    void run() throws InterruptedException;
  }

  private final WorkaroundTester tester;
  private final ExecutorService thread;
  private final boolean isThorough;

  /**
   * @param isThorough whether to try more than what the message suggests
   * @param jobs with only one, the tries come before the reduction and not beside it
   */
  public FirstAid(Original original, VariantRunner variants, boolean isThorough, int jobs) {
    AtomicInteger builds = new AtomicInteger();
    tester =
        new WorkaroundTester(
            original,
            variants,
            () -> !original.workarounds().hasHarmless() && builds.incrementAndGet() <= MOST_BUILDS);
    this.isThorough = isThorough;
    thread =
        jobs == 1
            ? MoreExecutors.newDirectExecutorService()
            : Executors.newSingleThreadExecutor(ParallelExecutor.threads("workarounds"));
  }

  public void tryFlags() {
    start(
        () -> {
          FlagChanges flags =
              new FlagChanges(
                  tester, tester.variants().compiler(tester.command(), tester.original().test()));
          flags.trySuggested();
          Workarounds.tryCompilingForDevice(tester);
          if (isThorough) {
            flags.tryDropping();
            flags.tryLowerLevels();
          }
        });
  }

  public void tryAt(Location place) {
    if (isThorough) {
      start(() -> Workarounds.trySimplerDirectives(place, tester));
    }
  }

  private synchronized void start(Task task) {
    if (thread.isShutdown()) {
      return;
    }
    thread.execute(
        () -> {
          try {
            task.run();
          } catch (InterruptedException | CancellationException stopped) {
            Thread.currentThread().interrupt();
          } catch (OffcutException | UncheckedIOException machineFault) {
            // The reduction meets the same fault, and reports it.
          }
        });
  }

  /** Ends the try that is under way, which the report may then repeat. */
  @Override
  public void close() {
    synchronized (this) {
      thread.shutdownNow();
    }
    // A try that outlasts this can only add a workaround that has held.
    MoreExecutors.shutdownAndAwaitTermination(thread, Duration.ofMillis(300));
  }
}
