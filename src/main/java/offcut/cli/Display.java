package offcut.cli;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import offcut.core.Progress;
import offcut.exec.ParallelExecutor;

/** Shows progress: one live line on a terminal, and otherwise a plain line now and then. */
final class Display implements Progress, AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";
  private static final long LIVE_MILLIS = 250;
  private static final long PLAIN_MILLIS = 10_000;

  private final boolean live = isTerminal();
  private final Stopwatch clock = Stopwatch.createStarted();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(ParallelExecutor.threads("display"));
  private String stage = "starting";
  private int tokens = -1;
  private int tests;
  private String pass = "";

  /** The tokens of the user's own code at the start, and now. */
  private int ownAtStart = -1;

  private int own = -1;

  @SuppressWarnings("FutureReturnValueIgnored") // Shutting the timer down cancels the task.
  Display() {
    long period = live ? LIVE_MILLIS : PLAIN_MILLIS;
    timer.scheduleWithFixedDelay(this::draw, period, period, TimeUnit.MILLISECONDS);
  }

  /** Whether standard error is a terminal that can redraw a line. */
  private static boolean isTerminal() {
    try {
      String device = Path.of("/proc/self/fd/2").toRealPath().toString();
      return device.matches("/dev/(pts/|tty).*")
          && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb");
    } catch (IOException pipe) {
      return false;
    }
  }

  @Override
  public synchronized void note(String sentence) {
    System.err.println((live ? ERASE_LINE : "") + sentence);
  }

  @Override
  public synchronized void stage(String name) {
    stage = name;
    pass = "";
  }

  @Override
  public synchronized void size(int newTokens) {
    tokens = newTokens;
  }

  @Override
  public synchronized void tested() {
    tests++;
  }

  @Override
  public synchronized void tried(String name) {
    pass = name;
  }

  @Override
  public synchronized void ownSize(int ownTokens) {
    ownAtStart = ownAtStart < 0 ? ownTokens : ownAtStart;
    own = ownTokens;
  }

  /** Sets the message for a signal, which alone ends the JVM while the display is open. */
  void onSignal(Supplier<String> message) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(message.get())));
  }

  /** Closes the display with a last line, unless it is closed already. */
  synchronized void stop(String message) {
    if (!timer.isShutdown()) {
      close();
      note(message);
    }
  }

  private synchronized void draw() {
    if (timer.isShutdown()) {
      return;
    }
    Duration time = clock.elapsed();
    String line =
        String.format(
            Locale.ROOT,
            "%d:%02d  %s%s",
            time.toMinutes(),
            time.toSecondsPart(),
            stage,
            pass.isEmpty() ? "" : ": " + pass);
    if (own >= 0) {
      line += String.format(Locale.ROOT, "  your code %,d to %,d tokens", ownAtStart, own);
    }
    if (tokens >= 0) {
      String all = tokens == own ? "" : String.format(Locale.ROOT, "  %,d in all", tokens);
      line +=
          String.format(
              Locale.ROOT,
              "%s  %,d tests  %.1f tests/s",
              all,
              tests,
              tests * 1000.0 / time.toMillis());
    }
    // A line that wraps could not be erased, so the terminal is told to cut it off.
    System.err.print(live ? ERASE_LINE + "\033[?7l" + line + "\033[?7h" : line + "\n");
    System.err.flush();
  }

  @Override
  public synchronized void close() {
    timer.shutdown();
    System.err.print(live ? ERASE_LINE : "");
    System.err.flush();
  }
}
