package offcut.exec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Runs each request in a folder of its own, and each step in a process group of its own. */
public final class LocalRunner implements Runner, AutoCloseable {
  /** Matches the path of any test's work folder or temporary folder. */
  public static final Pattern FOLDER = Pattern.compile("/[^=,]*offcut-\\d+/\\d+(?:/work)?");

  private static final File NO_INPUT = new File("/dev/null");

  private final Path root;
  private final Watchdog watchdog;
  private final AtomicLong folders = new AtomicLong();
  private final ExecutorService readers =
      Executors.newCachedThreadPool(new ThreadFactoryBuilder().setDaemon(true).build());

  public LocalRunner() throws IOException {
    String temporary = System.getenv().getOrDefault("TMPDIR", "");
    root =
        Files.createTempDirectory(
            Path.of(temporary.isEmpty() ? "/tmp" : temporary).toAbsolutePath(), "offcut-");
    watchdog = new Watchdog(root);
  }

  @Override
  public Observation run(Request request) throws IOException, InterruptedException {
    Path folder = Files.createDirectory(root.resolve(Long.toString(folders.incrementAndGet())));
    try {
      Path work = Files.createDirectory(folder.resolve("work"));
      for (Map.Entry<String, String> file : request.files().entrySet()) {
        Path path = work.resolve(file.getKey());
        if (file.getKey().contains("/")) {
          MoreFiles.createParentDirectories(path);
        }
        // Unlike a channel, a stream is not broken by the interrupt that cancels a test.
        try (OutputStream out = new FileOutputStream(path.toFile())) {
          out.write(file.getValue().getBytes(ISO_8859_1));
        }
      }
      return runSteps(request, work, folder);
    } finally {
      remove(folder);
    }
  }

  private Observation runSteps(Request request, Path work, Path temporary)
      throws IOException, InterruptedException {
    long started = System.nanoTime();
    Capture output = new Capture();
    OptionalInt status = OptionalInt.of(0);
    for (int i = 0; i < request.steps().size() && status.orElse(1) == 0; i++) {
      Step step = request.steps().get(i);
      ProcessBuilder builder =
          new ProcessBuilder(Lists.asList("setsid", step.arguments().toArray(String[]::new)))
              .directory(work.toFile())
              .redirectInput(NO_INPUT)
              .redirectErrorStream(true);
      builder.environment().putAll(step.environment());
      builder.environment().put("TMPDIR", temporary.toString());
      status = await(builder.start(), step, started + request.timeout().toNanos(), output);
    }
    Optional<Path> wanted = request.wanted().map(work::resolve).filter(Files::isRegularFile);
    Optional<String> file =
        wanted.isPresent()
            ? Optional.of(Files.readString(wanted.get(), ISO_8859_1))
            : Optional.empty();
    return new Observation(
        status.orElse(1),
        status.isEmpty(),
        output.text(),
        Duration.ofNanos(System.nanoTime() - started),
        file);
  }

  /** Returns the exit status, or nothing if the deadline passed. */
  private OptionalInt await(Process process, Step step, long deadline, Capture output)
      throws IOException, InterruptedException {
    watchdog.watch(process);
    Future<?> reading =
        readers.submit(
            () ->
                output.drain(
                    process.getInputStream(),
                    step.decisive(),
                    process.toHandle()::destroyForcibly));
    boolean ended;
    try {
      ended = process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    } finally {
      watchdog.kill(process);
    }
    try {
      reading.get(1, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException heldOpen) {
      // A process that left the group still holds the pipe. The step's own output has been read.
    }
    return ended ? OptionalInt.of(process.exitValue()) : OptionalInt.empty();
  }

  private static void remove(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException stillWritten) {
      // A process that is being killed may add files. The watchdog removes them at the end.
    }
  }

  @Override
  public void close() throws IOException {
    watchdog.close();
  }
}
