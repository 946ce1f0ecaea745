package offcut.exec.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * A command that runs as the user would run it, where they are and unconfined, but ends with
 * offcut.
 */
public final class UsersProcess implements AutoCloseable {
  private final Process leader;
  private final Watchdog watchdog;
  private final Path mark;

  /** The mark is a test's folder that no test has. */
  UsersProcess(ProcessBuilder builder, Watchdog watchdog, Path mark) throws IOException {
    this.watchdog = watchdog;
    this.mark = mark;
    builder.command().add(0, "setsid");
    builder.environment().put(StrayProcesses.MARK, mark.toString());
    Processes.restoreLocale(builder.environment());
    leader = builder.start();
    watchdog.watchGently(leader);
  }

  public Process leader() {
    return leader;
  }

  @Override
  public void close() throws IOException {
    if (leader.isAlive()) {
      watchdog.warn(leader);
      leader.onExit().completeOnTimeout(leader, 1, TimeUnit.SECONDS).join();
    }
    watchdog.kill(leader);
    StrayProcesses.kill(requireNonNull(mark.getParent()), mark::equals);
  }
}
