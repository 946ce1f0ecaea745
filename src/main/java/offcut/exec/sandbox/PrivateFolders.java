package offcut.exec.sandbox;

import com.google.common.collect.Sets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import offcut.core.ShellWords;
import offcut.exec.Request;
import offcut.exec.Step;

/**
 * The folders that steps have lately written to. A test that is denied a folder runs again with a
 * private copy of it, so starting with these spares most tests that second run.
 */
public final class PrivateFolders {
  /** A folder is forgotten after so many tests, since one odd candidate may have named it. */
  private static final int TESTS_REMEMBERED = 64;

  private static final String DENIED =
      "Warning: your command was denied a write to %s, of which this machine can make no private copy. If it needs to write there, --allow-write %s opens it, to every candidate too.";

  private final Consumer<String> notes;
  private final Map<String, Long> lastUse = new HashMap<>();
  private final Set<String> said = new HashSet<>();
  private long tests;

  public PrivateFolders(Consumer<String> notes) {
    this.notes = notes;
  }

  public synchronized Set<String> recent() {
    return new TreeSet<>(lastUse.keySet());
  }

  /**
   * Takes note of the last run of a request.
   *
   * @param had the paths of which it was given private copies
   */
  public synchronized void learn(Request request, SandboxReport report, Set<String> had) {
    if (!report.wasWatched()) {
      return;
    }
    tests++;
    Set<String> used = Sets.union(report.copied(), report.denied());
    had.stream()
        .filter(path -> used.stream().anyMatch(Path.of(path)::startsWith))
        .forEach(path -> lastUse.put(path, tests));
    lastUse.values().removeIf(last -> last <= tests - TESTS_REMEMBERED);
    if (request.steps().stream().allMatch(PrivateFolders::isOfTheOriginal)) {
      for (String folder : Sets.difference(report.copied(), Set.of("/tmp"))) {
        say("Your command writes to " + folder + ", so each run gets a private copy of that.");
      }
      for (String folder : report.denied()) {
        say(DENIED.formatted(folder, ShellWords.quote(folder)));
      }
    }
  }

  /** A candidate program has a limit on its memory, which comes from the original's run. */
  private static boolean isOfTheOriginal(Step step) {
    return step.limits().map(limits -> limits.memory() == Long.MAX_VALUE).orElse(true);
  }

  private void say(String note) {
    if (said.add(note)) {
      notes.accept(note);
    }
  }
}
