package offcut.exec.local;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Step;
import org.jspecify.annotations.Nullable;

/** Rewrites a step so that it can write only to its test's folders and to devices. */
final class Sandbox {
  private static final String SCRIPT = "confine.pl";
  private static final List<String> SHARED_MEMORY =
      Text.words("/dev/shm /dev/hugepages /dev/mqueue");

  /** Runtimes keep compiled kernels in the home folder, and are slow without them. */
  private static final List<String> CACHE_VARIABLES =
      Text.words("CUDA_CACHE_PATH AMD_COMGR_CACHE_DIR NEO_CACHE_DIR SYCL_CACHE_DIR POCL_CACHE_DIR");

  private static final Step PROBE =
      Step.program(List.of("true"), Map.of()).within(Step.Limits.of(Duration.ofMinutes(1)));

  private enum Means {
    LANDLOCK,
    BUBBLEWRAP,
    NONE
  }

  private final SandboxOptions options;
  private final Path script;
  private final Path cache;
  private final Consumer<String> notes;
  private @Nullable Means means;

  Sandbox(SandboxOptions options, Path root, Consumer<String> notes) {
    this.options = options;
    this.notes = notes;
    script = root.resolve(SCRIPT);
    cache = root.resolve("cache");
    means = options.confines() ? null : Means.NONE;
  }

  /** Any step of --run may run a candidate's code, as {@code lli} does. */
  static boolean appliesTo(Step step) {
    return step.role() != Step.Role.TOOL;
  }

  /**
   * The step in its confinement.
   *
   * @param copied the folders of which it gets a private copy, where that is possible
   * @param runner runs a step where this one will run, which may be another machine
   */
  Step confine(Step step, WorkFolder folder, Set<String> copied, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    return appliesTo(step) ? wrap(means(folder, runner), step, folder, copied) : step;
  }

  /**
   * The command that runs a step as the leader of a new session, and so of a process group. The
   * script can start one itself, which saves a process.
   */
  List<String> inNewSession(Step step, Map<String, String> environment) {
    List<String> words = new ArrayList<>(step.arguments());
    // Java would look for perl on its own PATH, and setsid looks on the step's.
    if (words.indexOf(script.toString()) == 1 && !environment.containsKey("PATH")) {
      words.add(2, "--setsid");
    } else {
      words.add(0, "setsid");
    }
    return words;
  }

  private synchronized Means means(WorkFolder folder, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    if (means == null) {
      Files.createDirectories(cache);
      for (String name : List.of(SCRIPT, "overlay.pl", "admit.pl")) {
        byte[] text = Resources.toByteArray(Resources.getResource(Sandbox.class, name));
        Folders.write(script.resolveSibling(name), text);
      }
      means = probe(folder, runner);
    }
    return means;
  }

  private Means probe(WorkFolder folder, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    for (Means tried : List.of(Means.LANDLOCK, Means.BUBBLEWRAP)) {
      if (runner.on(wrap(tried, PROBE, folder, Set.of())).succeeded()) {
        if (tried == Means.BUBBLEWRAP || !OutsideWrites.in(folder).wasWatched()) {
          notes.accept(
              "Programs can write only to their own folder and TMPDIR, and on this machine get no private copy of any other. If yours needs one, open it with --allow-write DIR.");
        }
        return tried;
      }
    }
    notes.accept(
        "Warning: candidate programs run unconfined, and can change or delete any file of yours. Confining them needs Landlock (Linux 5.13) and perl, or bubblewrap, where they run.");
    return Means.NONE;
  }

  private Step wrap(Means by, Step step, WorkFolder folder, Set<String> copied) {
    if (by == Means.NONE) {
      return step;
    }
    List<String> writable = new ArrayList<>(SHARED_MEMORY);
    writable.addAll(List.of(folder.temporary().toString(), cache.toString()));
    options.writable().forEach(path -> writable.add(path.toString()));
    List<String> words =
        by == Means.LANDLOCK ? landlock(folder, writable, copied) : bubblewrap(writable);
    words.addAll(step.arguments());
    Map<String, String> environment = new HashMap<>(step.environment());
    CACHE_VARIABLES.forEach(name -> environment.put(name, cache.toString()));
    // Loading a locale takes time, and Perl's warning of a missing one would pass for output.
    environment.putAll(Map.of("PERL_SKIP_LOCALE_INIT", "1", "PERL_BADLANG", "0"));
    return new Step(words, environment, step.decisive(), step.role(), step.limits());
  }

  private List<String> landlock(WorkFolder folder, List<String> writable, Set<String> copied) {
    List<String> words = new ArrayList<>(List.of("perl", script.toString()));
    words.add(OutsideWrites.fileIn(folder).toString());
    words.addAll(writable);
    words.add("--");
    words.addAll(copied);
    words.add("--");
    return words;
  }

  private static List<String> bubblewrap(List<String> writable) {
    List<String> words =
        new ArrayList<>(Text.words("bwrap --ro-bind / / --dev-bind /dev /dev --bind /proc /proc"));
    writable.forEach(path -> words.addAll(List.of("--bind-try", path, path)));
    // Under this name, the shell reports a missing program as Outcome.didNotStart expects.
    words.addAll(List.of("sh", "-c", "exec \"$@\"", "setsid"));
    return words;
  }
}
