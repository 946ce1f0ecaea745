package offcut.exec.local;

import static offcut.exec.ParallelExecutor.READERS;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import offcut.exec.Outcome;
import offcut.exec.Outcome.Ending;
import offcut.exec.Step;

/**
 * Starts the processes of a site, each in a group of its own, and sees to it that all of them end.
 */
final class Processes {
  /** Holds the user's LC_ALL, where the start script had to change that for Java. */
  private static final String USERS_LOCALE = "OFFCUT_LC_ALL";

  private static final File NO_INPUT = new File("/dev/null");

  private static final long SAMPLE_NANOS = 50_000_000;

  private final Path root;
  private final Watchdog watchdog;
  private final boolean hasLauncher;

  Processes(Path root, Watchdog watchdog, boolean hasLauncher) {
    this.root = root;
    this.watchdog = watchdog;
    this.hasLauncher = hasLauncher;
  }

  static void restoreLocale(Map<String, String> environment) {
    Optional.ofNullable(environment.remove(USERS_LOCALE))
        .ifPresent(locale -> environment.put("LC_ALL", locale));
  }

  /** Runs a step of one command line, by these words, which must start a new session. */
  Outcome execute(
      List<String> words,
      Step step,
      WorkFolder folder,
      Map<String, String> environment,
      Duration timeout)
      throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(words).directory(folder.work().toFile());
    builder.redirectInput(NO_INPUT).redirectErrorStream(!step.isProgram());

    builder.environment().putAll(environment);
    restoreLocale(builder.environment());
    long started = System.nanoTime();
    Process process = builder.start();
    watchdog.watch(process);
    OutputCapture printed = new OutputCapture();
    OutputCapture said = new OutputCapture();
    CountDownLatch open = new CountDownLatch(step.isProgram() ? 2 : 1);
    OutputCapture stdout = step.isProgram() ? printed : said;
    READERS.execute(() -> stdout.drain(process.getInputStream(), step, process, open));
    if (step.isProgram()) {
      READERS.execute(() -> said.drain(process.getErrorStream(), step, process, open));
    }
    ResourceMeter meter = new ResourceMeter(process.toHandle());
    Ending ending = Ending.TIMEOUT;
    try {
      ending = await(process, step.limits(), meter, started + timeout.toNanos());
    } finally {
      if (ending != Ending.ITSELF && hasLauncher) {
        // A launcher needs a moment to take back what it has started elsewhere.
        process.toHandle().destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.SECONDS).join();
      }
      watchdog.kill(process);
      if (ending != Ending.ITSELF) {
        StrayProcesses.kill(root, folder.temporary()::equals);
      }
    }
    Duration time = Duration.ofNanos(System.nanoTime() - started);
    if (!open.await(30, TimeUnit.MILLISECONDS)) {
      // A process that left the group holds a pipe open.
      StrayProcesses.kill(root, folder.temporary()::equals);
      open.await(1, TimeUnit.SECONDS);
    }
    int status = ending == Ending.ITSELF ? process.exitValue() : 1;
    return new Outcome(ending, status, printed.text(), said.text(), time, meter.memory());
  }

  private static Ending await(
      Process process, Optional<Step.Limits> limits, ResourceMeter meter, long deadline)
      throws InterruptedException {
    while (!process.waitFor(
        limits.isPresent() ? SAMPLE_NANOS : deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      if (limits.isEmpty() || System.nanoTime() > deadline) {
        return Ending.TIMEOUT;
      }
      meter.sample();
      if (meter.memory() > limits.get().memory()) {
        return Ending.MEMORY_LIMIT;
      }
      if (meter.time().compareTo(limits.get().time()) > 0) {
        return Ending.TIME_LIMIT;
      }
    }
    return Ending.ITSELF;
  }
}
