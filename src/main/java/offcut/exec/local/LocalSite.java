package offcut.exec.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Request;
import offcut.exec.Site;
import offcut.exec.Step;
import offcut.exec.sandbox.FolderHiding;
import offcut.exec.sandbox.PrivateFolders;
import offcut.exec.sandbox.Sandbox;
import offcut.exec.sandbox.SandboxReport;
import org.jspecify.annotations.Nullable;

/** Runs each request in a folder of its own, and each step in a process group of its own. */
public final class LocalSite implements Site {
  /** Matches the path of any test's work folder or temporary folder. */
  public static final Pattern FOLDER = Pattern.compile("/[^=,]*offcut-\\d+/\\d+(?:/work)?");

  private static final Duration QUEUE_TIMEOUT = Duration.ofDays(7);
  private static final int TESTS_BETWEEN_SWEEPS = 64;
  private static final int MOST_RERUNS = 8;

  private record Attempt(Observation observed, SandboxReport report) {}

  private final SiteOptions options;
  private final WorkRoot root;
  private final Set<Path> busy = ConcurrentHashMap.newKeySet();
  private final Watchdog watchdog;
  private final Sandbox sandbox;
  private final ForkServers forkServers;
  private final PrivateFolders privateFolders;
  private final Semaphore programs;
  private final AtomicLong folders = new AtomicLong();

  private final OutcomeCache outcomeCache = new OutcomeCache();
  private final ObjectCache objectCache = new ObjectCache();
  private final Processes processes;

  /** The command lines of tools that were watched once, and wrote only where they may. */
  private final Set<List<String>> tidy = ConcurrentHashMap.newKeySet();

  private @Nullable GpuQueue gpus;

  public LocalSite(SiteOptions options, Consumer<String> notes) throws IOException {
    this.options = options;
    String temporary = System.getenv().getOrDefault("TMPDIR", "");
    Path fallback = Path.of(temporary.isEmpty() ? "/tmp" : temporary);
    root = WorkRoot.createIn(options.folder().orElse(fallback));
    watchdog = new Watchdog(root.path(), options.launcher().isPresent());
    processes = new Processes(root.path(), watchdog, options.launcher().isPresent());
    try {
      sandbox = new Sandbox(options.sandbox(), root.path(), notes);
    } catch (IOException failure) {
      watchdog.close();
      throw WorkRoot.unusable(root.path().resolve("..").normalize(), failure);
    }
    forkServers = new ForkServers(root.path().resolve("forks"));
    privateFolders = new PrivateFolders(notes);
    programs = new Semaphore(options.mostPrograms(), true);
  }

  /** A new folder that goes when the site is closed. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(root.path(), "scratch");
  }

  /** Ends the run if this machine should confine tools, and cannot. */
  public void requireSandbox() throws InterruptedException {
    List<Step> nothing = List.of(Step.tool(List.of("true"), Map.of()));
    run(new Request(Map.of(), Map.of(), nothing, Duration.ofMinutes(1), Optional.empty()));
  }

  /** Starts a command of the user's, such as a build, which no sandbox confines. */
  public UsersProcess startInPlace(ProcessBuilder builder) throws IOException {
    return new UsersProcess(builder, watchdog, root.path().resolve("0"));
  }

  @Override
  public Optional<Path> scratchFolder() {
    try {
      return Optional.of(newFolder());
    } catch (IOException diskIsFull) {
      return Optional.empty();
    }
  }

  @Override
  public int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  @Override
  public Observation runOnce(Request request) throws IOException, InterruptedException {
    Set<String> copied = privateFolders.recent();
    Attempt attempt = attempt(request, copied);
    // A program may give up at the first folder that it is denied, and so show one at a time.
    for (int i = 0; i < MOST_RERUNS && copied.addAll(attempt.report().wanted()); i++) {
      attempt = attempt(request, copied);
    }
    privateFolders.learn(request, attempt.report(), copied);
    return attempt.observed();
  }

  private Attempt attempt(Request request, Set<String> copied)
      throws IOException, InterruptedException {
    long number = folders.incrementAndGet();
    Path path = root.path().resolve(Long.toString(number));
    if (number % TESTS_BETWEEN_SWEEPS == 0) {
      StrayProcesses.kill(root.path(), test -> !busy.contains(test));
    }
    busy.add(path);
    try (WorkFolder folder = new WorkFolder(path)) {
      folder.create(request);
      Task<Step, Outcome> confined = step -> runConfined(step, request, folder, copied);
      List<Outcome> outcomes = new ArrayList<>();
      for (Step step : request.steps()) {
        Outcome outcome =
            step.isProgram() && !step.isKeptOnHost()
                ? runProgram(step, request, folder, copied.isEmpty(), confined)
                : runLines(step, request, folder, confined);
        outcomes.add(outcome);
        if (!outcome.succeeded()) {
          break;
        }
      }
      SandboxReport report = SandboxReport.in(path);
      return new Attempt(
          new Observation(outcomes, folder.read(request.wanted()), report.denied()), report);
    } finally {
      busy.remove(path);
    }
  }

  private Outcome runLines(
      Step step, Request request, WorkFolder folder, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    List<Outcome> earlier = new ArrayList<>();
    for (List<String> line : step.earlier()) {
      Outcome outcome = objectCache.run(line, step, request, folder.work(), runner);
      if (!outcome.succeeded()) {
        return outcome.after(earlier);
      }
      earlier.add(outcome);
    }
    return runner.on(step.running(step.arguments())).after(earlier);
  }

  /**
   * A program is always watched for what it writes. A tool is watched only until one run of the
   * same command line has kept to its own folder, and a job that is forked never.
   */
  private Outcome runConfined(Step step, Request request, WorkFolder folder, Set<String> copied)
      throws IOException, InterruptedException {
    boolean isLaunched = options.launcher().filter(one -> one.appliesTo(step)).isPresent();
    boolean forks =
        step.mayBeForked() && !isLaunched && request.hidden().isEmpty() && copied.isEmpty();
    boolean watches = step.isOfRun() || !(forks || tidy.contains(step.arguments()));
    Task<Step, Outcome> runner = any -> folder.requireRoom(runStep(any, folder, request.timeout()));
    Step confined =
        sandbox.confine(
            step,
            new Sandbox.Place(folder.temporary(), request.store(), copied, watches, isLaunched),
            runner);
    if (forks) {
      confined = forkServers.wrap(step, confined, environmentOf(confined, folder));
    } else if (request.hidden().isPresent()) {
      confined = FolderHiding.wrap(confined, request.hidden().get(), root.path());
    }
    Outcome outcome = runner.on(confined);
    SandboxReport report = SandboxReport.in(folder.temporary());
    if (report.fault().isPresent()) {
      throw new IOException("the sandbox " + report.fault().get());
    }
    if (step.role() == Step.Role.TOOL && watches && report.isTidy()) {
      tidy.add(step.arguments());
    } else if (!outcome.succeeded()
        && outcome.said().contains("Permission denied")
        && tidy.remove(step.arguments())) {
      // This run has got further than the one that was watched.
      return runConfined(step, request, folder, copied);
    }
    return report.didNotStart() ? outcome.unstarted() : outcome;
  }

  private Map<String, String> environmentOf(Step step, WorkFolder folder) {
    Map<String, String> environment = new TreeMap<>(options.environment());
    environment.putAll(step.environment());
    environment.put("TMPDIR", folder.temporary().toString());
    environment.put(StrayProcesses.MARK, folder.temporary().toString());
    return environment;
  }

  private Outcome execute(
      Step step, WorkFolder folder, Map<String, String> environment, Duration timeout)
      throws IOException, InterruptedException {
    return processes.execute(
        sandbox.inNewSession(step, environment), step, folder, environment, timeout);
  }

  /** With a private copy of a folder, the same code may do something else than it did without. */
  private Outcome runProgram(
      Step step, Request request, WorkFolder folder, boolean mayReuse, Task<Step, Outcome> runner)
      throws IOException, InterruptedException {
    // A launcher may lead to other GPUs than this machine's.
    boolean queues = request.programs().useGpu() && options.launcher().isEmpty();
    Task<Step, Outcome> inTurn = queues ? next -> gpus().run(next, runner) : runner;
    return mayReuse && request.programs().areSteady()
        ? outcomeCache.run(step, request, folder.work(), inTurn)
        : inTurn.on(step);
  }

  private synchronized GpuQueue gpus() {
    if (gpus == null) {
      gpus = GpuQueue.ofThisMachine();
    }
    return gpus;
  }

  private Outcome runStep(Step step, WorkFolder folder, Duration timeout)
      throws IOException, InterruptedException {
    Map<String, String> environment = environmentOf(step, folder);
    Optional<Launcher> launcher = options.launcher().filter(one -> one.appliesTo(step));
    // Only candidate programs count for --run-jobs.
    if (step.isProgram()) {
      programs.acquire();
    }
    try {
      if (launcher.isEmpty()) {
        return execute(step, folder, environment, timeout);
      }
      Step launch = launcher.get().wrap(step, folder, environment, timeout);
      return launcher.get().unwrap(step, execute(launch, folder, environment, QUEUE_TIMEOUT));
    } finally {
      if (step.isProgram()) {
        programs.release();
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (gpus != null) {
      gpus.close();
    }
    forkServers.close();
    watchdog.close();
    root.close();
  }
}
