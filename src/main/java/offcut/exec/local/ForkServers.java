package offcut.exec.local;

import static offcut.exec.ParallelExecutor.READERS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.ParallelExecutor;
import offcut.exec.Step;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a loaded copy of each of clang's front ends, and runs a job in a fork of it. Loading takes
 * two thirds of a small compile. fork-server.c has both the server and the client that a step
 * becomes.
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

  /** The step as a client of its compiler's server, if it may be one. */
  synchronized Step wrap(Step step, Map<String, String> environment)
      throws IOException, InterruptedException {
    if (!step.mayBeForked()) {
      return step;
    }
    if (isBuilt == null) {
      isBuilt = READERS.submit(this::build);
    }
    if (!isBuilt.isDone() || !ParallelExecutor.await(isBuilt)) {
      return step;
    }
    String compiler = step.arguments().get(0);
    if (!serverFolders.containsKey(compiler)) {
      serverFolders.put(compiler, start(compiler, environment));
    }
    Stream<String> client =
        Stream.of(folder.resolve("client"), serverFolders.get(compiler)).map(Path::toString);
    return step.running(Stream.concat(client, step.arguments().stream()).toList());
  }

  /** A folder that is mounted without the right to execute has no use for the programs. */
  private boolean build() throws InterruptedException {
    try {
      Path source =
          Files.writeString(
              Files.createDirectories(folder).resolve(SOURCE),
              Text.resource(ForkServers.class, SOURCE));
      return HostCompiler.build(source, folder.resolve("client"), "-DCLIENT")
          && Files.isExecutable(folder.resolve("client"))
          && HostCompiler.build(source, folder.resolve("server.so"), "-shared", "-fPIC", "-ldl");
    } catch (IOException cannotWrite) {
      return false;
    }
  }

  /**
   * LD_PRELOAD splits its value at blanks, so the library is named from the server's own folder.
   */
  private Path start(String compiler, Map<String, String> environment) throws IOException {
    Path home = Files.createDirectory(folder.resolve(Integer.toString(serverFolders.size())));
    ProcessBuilder server =
        new ProcessBuilder("setsid", "env", "LD_PRELOAD=../server.so", compiler, "--version")
            .directory(home.toFile());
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
