package offcut.exec.local;

import static offcut.exec.ParallelExecutor.READERS;

import java.io.File;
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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Outcome.Ending;
import offcut.exec.ParallelExecutor.Task;
import offcut.exec.Request;
import offcut.exec.Site;
import offcut.exec.Step;
import org.jspecify.annotations.Nullable;

/** Runs each request in a folder of its own, and each step in a process group of its own. */
public final class LocalSite implements Site {
  /** Matches the path of any test's work folder or temporary folder. */
  public static final Pattern FOLDER = Pattern.compile("/[^=,]*offcut-\\d+/\\d+(?:/work)?");

  private static final File NO_INPUT = new File("/dev/null");
  private static final Duration QUEUE_TIMEOUT = Duration.ofDays(7);
  private static final int TESTS_BETWEEN_SWEEPS = 64;
  private static final int MOST_RERUNS = 8;

  /** Holds the user's LC_ALL, where the start script had to change that for Java. */
  public static final String USERS_LOCALE = "OFFCUT_LC_ALL";

  private static final long SAMPLE_NANOS = 50_000_000;

  private record Attempt(Observation observed, OutsideWrites writes) {}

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
  private @Nullable GpuQueue gpus;

  public LocalSite(SiteOptions options, Consumer<String> notes) throws IOException {
    this.options = options;
    String temporary = System.getenv().getOrDefault("TMPDIR", "");
    Path fallback = Path.of(temporary.isEmpty() ? "/tmp" : temporary);
    root = WorkRoot.createIn(options.folder().orElse(fallback));
    watchdog = new Watchdog(root.path(), options.launcher().isPresent());
    sandbox = new Sandbox(options.sandbox(), root.path(), notes);
    forkServers = new ForkServers(root.path().resolve("forks"));
    privateFolders = new PrivateFolders(notes);
    programs = new Semaphore(options.mostPrograms(), true);
  }

  /** A new folder that goes when the site is closed. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(root.path(), "scratch");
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
    for (int i = 0; i < MOST_RERUNS && copied.addAll(attempt.writes().denied()); i++) {
      attempt = attempt(request, copied);
    }
    privateFolders.learn(request, attempt.writes());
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
      Task<Step, Outcome> runner =
          step -> folder.requireRoom(runStep(step, folder, request.timeout()));
      List<Outcome> outcomes = new ArrayList<>();
      for (Step step : request.steps()) {
        Task<Step, Outcome> confined =
            plain -> runner.on(hiding(sandbox.confine(plain, folder, copied, runner), request));
        Outcome outcome =
            step.isProgram() && !step.isKeptOnHost()
                ? runProgram(step, request, folder, copied.isEmpty(), confined)
                : confined.on(step);
        outcomes.add(outcome);
        if (!outcome.succeeded()) {
          break;
        }
      }
      Observation observed = new Observation(outcomes, folder.read(request.wanted()));
      return new Attempt(observed, OutsideWrites.in(folder));
    } finally {
      busy.remove(path);
    }
  }

  private Step hiding(Step step, Request request) {
    return request
        .hidden()
        .map(folder -> FolderHiding.wrap(step, folder, root.path()))
        .orElse(step);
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
    Map<String, String> environment = new TreeMap<>(options.environment());
    environment.putAll(step.environment());
    environment.put("TMPDIR", folder.temporary().toString());
    environment.put(StrayProcesses.MARK, folder.temporary().toString());
    Optional<Launcher> launcher = options.launcher().filter(one -> one.appliesTo(step));
    // Only candidate programs count for --run-jobs.
    if (step.isProgram()) {
      programs.acquire();
    }
    try {
      if (launcher.isEmpty()) {
        return execute(forkServers.wrap(step, environment), folder, environment, timeout);
      }
      Step launch = launcher.get().wrap(step, folder, environment, timeout);
      return launcher.get().unwrap(step, execute(launch, folder, environment, QUEUE_TIMEOUT));
    } finally {
      if (step.isProgram()) {
        programs.release();
      }
    }
  }

  private Outcome execute(
      Step step, WorkFolder folder, Map<String, String> environment, Duration timeout)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(sandbox.inNewSession(step, environment))
            .directory(folder.work().toFile());
    builder.redirectInput(NO_INPUT).redirectErrorStream(!step.isProgram());

    builder.environment().putAll(environment);
    Optional.ofNullable(builder.environment().remove(USERS_LOCALE))
        .ifPresent(locale -> builder.environment().put("LC_ALL", locale));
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
      if (ending != Ending.ITSELF && options.launcher().isPresent()) {
        // A launcher needs a moment to take back what it has started elsewhere.
        process.toHandle().destroy();
        process.onExit().completeOnTimeout(process, 1, TimeUnit.SECONDS).join();
      }
      watchdog.kill(process);
      if (ending != Ending.ITSELF) {
        StrayProcesses.kill(root.path(), folder.temporary()::equals);
      }
    }
    Duration time = Duration.ofNanos(System.nanoTime() - started);
    if (!open.await(30, TimeUnit.MILLISECONDS)) {
      // A process that left the group holds a pipe open.
      StrayProcesses.kill(root.path(), folder.temporary()::equals);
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
