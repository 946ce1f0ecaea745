package offcut.exec.local;

import static offcut.exec.ParallelExecutor.READERS;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import offcut.core.Text;
import offcut.exec.ParallelExecutor;
import offcut.exec.Step;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a loaded copy of each front end, and runs a job in a fork of it. Loading takes two thirds
 * of a small compile. fork-server.c has both the server and the client that a step becomes.
 *
 * <p>A step runs plainly until its server is up, and for good where there can be none, as for a
 * compiler that is linked statically. So no test waits for a server.
 */
final class ForkServers implements AutoCloseable {
  private static final String SOURCE = "fork-server.c";

  private final Path folder;
  private final Map<String, Path> serverFolders = new HashMap<>();
  private final List<Process> servers = new ArrayList<>();
  private @Nullable Future<Boolean> isBuilt;

  ForkServers(Path folder) {
    this.folder = folder;
  }

  /**
   * The confined form of a step, as a client of its compiler's server. The server is confined by
   * the same wrapper, and so are its forks.
   */
  synchronized Step wrap(Step step, Step confined, Map<String, String> environment)
      throws IOException, InterruptedException {
    if (isBuilt == null) {
      isBuilt = READERS.submit(this::build);
    }
    if (!isBuilt.isDone() || !ParallelExecutor.await(isBuilt)) {
      return confined;
    }
    String compiler = step.arguments().get(0);
    List<String> wrapper =
        confined.arguments().subList(0, confined.arguments().size() - step.arguments().size());
    if (!serverFolders.containsKey(compiler)) {
      serverFolders.put(compiler, start(wrapper, compiler, environment));
    }
    return confined.behind(
        List.of(
            folder.resolve("client").toString(),
            String.valueOf(serverFolders.get(compiler)),
            Integer.toString(wrapper.size())));
  }

  /** A folder that is mounted without the right to execute has no use for the programs. */
  private boolean build() throws InterruptedException {
    try {
      Path source =
          Files.writeString(
              Files.createDirectories(folder).resolve(SOURCE),
              Text.resource(ForkServers.class, SOURCE));
      return HostCompiler.program(source, folder.resolve("client"), "CLIENT")
          && Files.isExecutable(folder.resolve("client"))
          && HostCompiler.library(source, folder.resolve("server.so"));
    } catch (IOException cannotWrite) {
      return false;
    }
  }

  /**
   * LD_PRELOAD splits its value at blanks, so the library is named from the server's own folder.
   */
  private Path start(List<String> wrapper, String compiler, Map<String, String> environment)
      throws IOException {
    Path home = Files.createDirectory(folder.resolve(Integer.toString(serverFolders.size())));
    ProcessBuilder server =
        new ProcessBuilder("setsid", "env", "LD_PRELOAD=../server.so", compiler, "--version")
            .directory(home.toFile());
    // The server outlives the test whose wrapper it has, so it gets a folder of its own in that
    // one's place.
    String test = environment.getOrDefault("TMPDIR", "");
    server
        .command()
        .addAll(
            1,
            Lists.transform(
                wrapper,
                word -> word.startsWith(test) ? home + word.substring(test.length()) : word));
    server.environment().putAll(environment);
    server.environment().remove(StrayProcesses.MARK);
    servers.add(
        server.redirectErrorStream(true).redirectOutput(ProcessBuilder.Redirect.DISCARD).start());
    return home;
  }

  @Override
  public synchronized void close() {
    servers.forEach(Process::destroyForcibly);
  }
}
