package offcut.exec.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A shell that kills process groups for the JVM, which cannot. When its input closes, as it does
 * however offcut ends, it kills the groups that are left and any process that has left one, and
 * removes the work folders.
 */
final class Watchdog implements AutoCloseable {
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      live=' ' gentle=$3
      while read -r verb group; do
        if [ "$verb" = watch ]; then
          live="$live$group "
        elif [ "$verb" = warn ]; then
          kill -TERM "-$group"
        elif [ "$verb" = gentle ]; then
          gentle=true
        else
          kill -9 "-$group"
          live="${live%% $group *} ${live#* $group }"
        fi
      done
      if [ "$gentle" = true ] && [ -n "${live# }" ]; then
        for group in $live; do kill -TERM "-$group"; done
        sleep 1
      fi
      for group in $live; do kill -9 "-$group"; done
      for round in 1 2; do
        for file in $(grep -lszF -- "$2=$1/" /proc/[0-9]*/environ); do
          file=${file%/environ}
          kill -9 "${file#/proc/}"
        done
      done
      rm -rf -- "$1" || { chmod -R u+rwx -- "$1"; sleep 1; rm -rf -- "$1"; }
      """;

  private final Process shell;

  /** With {@code termFirst}, the last groups get SIGTERM, on which a launcher cancels its job. */
  Watchdog(Path workFolders, boolean termFirst) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("setsid", "sh", "-c", SCRIPT, "offcut-watchdog");
    builder.command().addAll(List.of(workFolders.toString(), StrayProcesses.MARK, "" + termFirst));
    shell = builder.redirectErrorStream(true).redirectOutput(Redirect.DISCARD).start();
  }

  void watch(Process leader) throws IOException {
    send("watch " + leader.pid());
  }

  /** The same for a group that gets SIGTERM first, on which a build removes its half-made files. */
  void watchGently(Process leader) throws IOException {
    send("gentle");
    watch(leader);
  }

  void warn(Process leader) throws IOException {
    send("warn " + leader.pid());
  }

  void kill(Process leader) throws IOException {
    // A leader that has only just started has no group yet.
    leader.toHandle().destroyForcibly();
    send("kill " + leader.pid());
  }

  private synchronized void send(String line) throws IOException {
    shell.getOutputStream().write((line + "\n").getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  @Override
  public synchronized void close() throws IOException {
    shell.getOutputStream().close();
    shell.onExit().completeOnTimeout(shell, 2, TimeUnit.SECONDS).join();
  }
}
