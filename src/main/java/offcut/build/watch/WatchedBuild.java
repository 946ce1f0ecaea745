package offcut.build.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import offcut.core.OffcutException;
import offcut.core.Text;
import offcut.exec.ParallelExecutor;
import offcut.exec.local.HostCompiler;
import offcut.exec.local.LocalSite;
import offcut.exec.local.UsersProcess;

/**
 * One run of the user's build command.
 *
 * @param status nothing if it was ended
 * @param wasStopped whether it was ended because offcut is to stop
 * @param printed the end of its output, one char for each byte
 * @param folder holds what {@code observe.c} has saved, and goes when its site is closed
 */
public record WatchedBuild(
    OptionalInt status, boolean wasStopped, BuildLog log, String printed, Path folder) {
  private static final String NO_PARENT = "o" + "0".repeat(20);
  private static final long POLL_MILLIS = 100;
  private static final int MOST_PRINTED = 1 << 20;
  private static final long LEAST_ROOM = 1 << 20;

  /**
   * Runs it here, in the user's own environment. Its output goes to standard error.
   *
   * @param tools a POSIX extended expression for the names of compilers and archivers
   * @param limit how long one tool may run, and how long the build may go without starting or
   *     ending a process
   */
  public static WatchedBuild run(
      List<String> words, String tools, Optional<Duration> limit, LocalSite site)
      throws IOException, InterruptedException {
    Path folder = site.newFolder();
    ProcessBuilder builder =
        new ProcessBuilder(new ArrayList<>(words))
            .redirectInput(ProcessBuilder.Redirect.INHERIT)
            .redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.merge(
        "LD_PRELOAD", compileObserver(folder).toString(), (users, ours) -> users + ":" + ours);
    // A program with the address sanitizer that the build runs would refuse any preloaded library.
    environment.merge(
        "ASAN_OPTIONS", "verify_asan_link_order=0", (users, ours) -> users + ":" + ours);
    environment.putAll(
        Map.of(
            "OFFCUT_WATCH",
            folder.toString(),
            "OFFCUT_TOOLS",
            "^(" + tools + ")$",
            "OFFCUT_PARENT",
            NO_PARENT));
    Path file = Files.createFile(folder.resolve("log"));
    BuildLog log = new BuildLog();
    OptionalInt status = OptionalInt.empty();
    boolean wasStopped = false;
    CompletableFuture<String> printed;
    try (InputStream records = new FileInputStream(file.toFile());
        UsersProcess build = site.startInPlace(builder)) {
      printed =
          CompletableFuture.supplyAsync(
              () -> echo(build.leader().getInputStream()), ParallelExecutor.READERS);
      try {
        status = await(build.leader(), records, log, limit);
      } catch (InterruptedException stop) {
        // The log is read before the build is ended, since that makes its tools fail too.
        log.read(new String(records.readAllBytes(), ISO_8859_1));
        wasStopped = true;
      }
    }
    if (!Files.exists(file)) {
      throw full(folder, "during");
    }
    return new WatchedBuild(status, wasStopped, log, printed.join(), folder);
  }

  private static OptionalInt await(
      Process build, InputStream records, BuildLog log, Optional<Duration> limit)
      throws IOException, InterruptedException {
    Instant lastNews = Instant.now();
    while (true) {
      boolean hasEnded = build.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
      int before = log.records();
      log.read(new String(records.readAllBytes(), ISO_8859_1));
      if (hasEnded) {
        return OptionalInt.of(build.exitValue());
      }
      lastNews = log.records() > before ? Instant.now() : lastNews;
      if (limit.isPresent()
          && (lastNews.plus(limit.get()).isBefore(Instant.now())
              || overdue(log, limit.get()).isPresent())) {
        return OptionalInt.empty();
      }
    }
  }

  private static Optional<BuildProcess> overdue(BuildLog log, Duration limit) {
    return log.tools().stream()
        .filter(tool -> tool.exit().isEmpty() && tool.time().plus(limit).isBefore(Instant.now()))
        .findFirst();
  }

  /** The tool that has passed the limit, if the build was ended for that. */
  public Optional<BuildProcess> hanging(Duration limit) {
    return overdue(log, limit);
  }

  /** The folder that has each deleted file under its whole path. */
  public Path saved() {
    return folder.resolve("saved");
  }

  /**
   * The file that has what a tool has read from standard input, if it has read its source there.
   */
  public Optional<Path> inputOf(BuildProcess tool) {
    return Optional.of(folder.resolve("input-" + tool.id())).filter(Files::exists);
  }

  private static String echo(InputStream output) {
    StringBuilder kept = new StringBuilder();
    byte[] block = new byte[8192];
    try (output) {
      for (int count = output.read(block); count >= 0; count = output.read(block)) {
        System.err.write(block, 0, count);
        kept.append(new String(block, 0, count, ISO_8859_1));
        kept.delete(0, kept.length() > 2 * MOST_PRINTED ? MOST_PRINTED : 0);
      }
    } catch (IOException closed) {
      // The build was ended, and what it has written until then is all there is.
    }
    return kept.toString();
  }

  private static Path compileObserver(Path folder) throws IOException, InterruptedException {
    Path library = folder.resolve("observe.so");
    OffcutException.require(
        !library.toString().matches("(?s).*[\\s:].*"),
        "To watch a build, TMPDIR must have no blank or colon in it.");
    if (folder.toFile().getUsableSpace() < LEAST_ROOM) {
      throw full(folder, "before");
    }
    Path source =
        Files.writeString(
            folder.resolve("observe.c"), Text.resource(WatchedBuild.class, "observe.c"));
    OffcutException.require(
        HostCompiler.library(source, library),
        "To watch a build, offcut needs a working C compiler on PATH. Or give it the failing command itself.");
    return library;
  }

  private static OffcutException full(Path folder, String when) {
    Path temporary = folder.resolve("../..").normalize();
    return OffcutException.fault(
        "No space left on device in "
            + temporary
            + " "
            + when
            + " the build; free some, or set TMPDIR to another folder.");
  }
}
