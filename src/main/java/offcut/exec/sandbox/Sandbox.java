package offcut.exec.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Step;

/**
 * Gives the wrapper under which a step can write only to offcut's own folders and to devices. It is
 * {@code confine.pl}, which uses Landlock, or else bubblewrap. Every wrapper also tells, through
 * the {@link SandboxReport}, whether the step's program could be started.
 */
public final class Sandbox {
  private static final List<String> SCRIPTS = Text.words("confine.pl watch.pl admit.pl overlay.pl");
  private static final List<String> SHARED_MEMORY =
      Text.words("/dev/shm /dev/hugepages /dev/mqueue");

  /** Runtimes keep compiled kernels in the home folder, and are slow without them. */
  private static final List<String> CACHE_VARIABLES =
      Text.words("CUDA_CACHE_PATH AMD_COMGR_CACHE_DIR NEO_CACHE_DIR SYCL_CACHE_DIR POCL_CACHE_DIR");

  /**
   * Where confine.pl cannot run, a shell starts the program. It outlives its exec only if that
   * fails.
   */
  private static final String START_IN_SHELL =
      "report=$1; shift; [ -z \"${BASH-}\" ] || shopt -s execfail; trap 'printf \"unstarted\\0\" >>\"$report\"' EXIT; exec \"$@\"";

  private static final String CANNOT_CONFINE =
      "Nothing was run, since compilers and candidate programs cannot be confined %s, and could change or delete any file of yours."
          + " Confining them needs Landlock (Linux 5.13) and perl, or bubblewrap. To run them all the same, give --no-sandbox.";

  private enum Means {
    LANDLOCK,
    BUBBLEWRAP,
    NONE
  }

  /**
   * Where and how one step runs.
   *
   * @param temporary its test's folder
   * @param store one more folder that a tool may write to
   * @param copied the paths of which it gets a private copy, where that is possible
   * @param watches whether to find out what else it tries to write to, which costs a few
   *     milliseconds
   * @param isLaunched whether it runs behind a launcher, and so perhaps on another machine
   */
  public record Place(
      Path temporary,
      Optional<String> store,
      Set<String> copied,
      boolean watches,
      boolean isLaunched) {}

  private final SandboxOptions options;
  private final Path root;
  private final Consumer<String> notes;
  private final Map<Boolean, Means> meansByLaunch = new HashMap<>();
  private final Supplier<Boolean> hasPerl = Suppliers.memoize(Sandbox::hasWorkingPerl);

  /** The root is the folder that holds all tests' folders. */
  public Sandbox(SandboxOptions options, Path root, Consumer<String> notes) throws IOException {
    this.options = options;
    this.root = root;
    this.notes = notes;
    Files.createDirectories(cache());
    for (String name : SCRIPTS) {
      Folders.write(root.resolve(name), Text.resource(Sandbox.class, name).getBytes(ISO_8859_1));
    }
  }

  /**
   * An unconfined step starts through Perl if it can, since some shells drop exported functions.
   */
  private static boolean hasWorkingPerl() {
    try {
      ProcessBuilder probe =
          new ProcessBuilder("perl", "-e", "1").redirectError(ProcessBuilder.Redirect.DISCARD);
      return System.getProperty("os.arch").matches("amd64|aarch64")
          && probe.start().onExit().join().exitValue() == 0;
    } catch (IOException missing) {
      return false;
    }
  }

  private Path cache() {
    return root.resolve("cache");
  }

  /**
   * The step in its confinement. Ends the run if there can be none.
   *
   * @param runner runs a step where this one will run, to find out once what that machine has
   */
  public Step confine(Step step, Place place, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    boolean isFree = step.role() == Step.Role.TRUSTED || !options.confines();
    return wrap(isFree ? Means.NONE : means(step, place, runner), step, place);
  }

  /**
   * The command that runs a step as the leader of a new session, and so of a process group. The
   * script can start one itself, which saves a process.
   */
  public List<String> inNewSession(Step step, Map<String, String> environment) {
    List<String> words = new ArrayList<>(step.arguments());
    // Java would look for perl on its own PATH, and setsid looks on the step's.
    if (words.indexOf(script()) == 1 && !environment.containsKey("PATH")) {
      words.add(2, "--setsid");
    } else {
      words.add(0, "setsid");
    }
    return words;
  }

  private String script() {
    return root.resolve(SCRIPTS.get(0)).toString();
  }

  private synchronized Means means(Step step, Place place, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    if (!meansByLaunch.containsKey(place.isLaunched)) {
      meansByLaunch.put(place.isLaunched, probe(step, place, runner));
    }
    return requireNonNull(meansByLaunch.get(place.isLaunched));
  }

  private Means probe(Step like, Place place, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    Step probe = like.running(List.of("true")).within(Step.Limits.of(Duration.ofMinutes(1)));
    Place watched = new Place(place.temporary, Optional.empty(), Set.of(), true, place.isLaunched);
    for (Means tried : List.of(Means.LANDLOCK, Means.BUBBLEWRAP)) {
      boolean works = runner.on(wrap(tried, probe, watched)).succeeded();
      boolean watches = SandboxReport.in(place.temporary).wasWatched();
      Files.deleteIfExists(SandboxReport.fileIn(place.temporary));
      if (works && (tried == Means.BUBBLEWRAP || !watches)) {
        notes.accept(
            "Compilers and programs can write only to their own folder and TMPDIR, and on this machine get no private copy of any other. If yours needs one, open it with --allow-write DIR.");
      }
      if (works) {
        return tried;
      }
    }
    throw OffcutException.badInput(
        CANNOT_CONFINE.formatted(
            place.isLaunched ? "where the launcher runs them" : "on this machine"));
  }

  private Step wrap(Means by, Step step, Place place) {
    String report = SandboxReport.fileIn(place.temporary).toString();
    List<String> inShell = ShellWords.inShell(START_IN_SHELL, report);
    if (by == Means.NONE) {
      return !place.isLaunched && hasPerl.get()
          ? inPerl(step, "open", report, List.of(), Set.of())
          : step.behind(inShell);
    }
    // A tool may write precompiled headers for other tests, and a program only the runtimes' cache.
    List<String> writable =
        Lists.newArrayList(
            place.temporary.toString(), (step.isOfRun() ? cache() : root).toString());
    place.store.filter(any -> !step.isOfRun()).ifPresent(writable::add);
    options.writable().forEach(path -> writable.add(path.toString()));
    Step caching = step.setting(Maps.toMap(CACHE_VARIABLES, name -> cache().toString()));
    return by == Means.LANDLOCK
        ? inPerl(
            caching,
            place.watches ? "watched" : "quick",
            report,
            writable,
            place.watches ? place.copied : Set.of())
        : caching.behind(inShell).behind(bubblewrap(writable));
  }

  private Step inPerl(
      Step step, String mode, String report, List<String> writable, Set<String> copied) {
    List<String> words = Lists.newArrayList("perl", script(), mode, report);
    words.addAll(writable);
    words.add("--");
    words.addAll(copied);
    words.add("--");
    // Loading a locale takes time, and Perl's warning of a missing one would pass for output.
    return step.behind(words).setting(Map.of("PERL_SKIP_LOCALE_INIT", "1", "PERL_BADLANG", "0"));
  }

  /**
   * Shared memory is an empty file system of the step's own, in which the user's files are
   * read-only.
   */
  private static List<String> bubblewrap(List<String> writable) {
    List<String> words =
        new ArrayList<>(Text.words("bwrap --ro-bind / / --dev-bind /dev /dev --bind /proc /proc"));
    for (String folder :
        SHARED_MEMORY.stream().filter(path -> Files.isDirectory(Path.of(path))).toList()) {
      words.addAll(List.of("--tmpfs", folder));
      for (String name : Folders.namesIn(Path.of(folder))) {
        words.addAll(List.of("--ro-bind-try", folder + "/" + name, folder + "/" + name));
      }
    }
    writable.forEach(path -> words.addAll(List.of("--bind-try", path, path)));
    return words;
  }
}
