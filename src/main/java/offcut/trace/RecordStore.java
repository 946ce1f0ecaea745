package offcut.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;

/**
 * Keeps the files that recordings and their drivers write. They may be large, so they stay on disk
 * where tests can share a folder. On a cluster they travel with the tests, and are kept small.
 */
final class RecordStore implements AutoCloseable {
  private static final long BYTES_ON_DISK = 384L << 20;
  private static final long BYTES_IN_MEMORY = 16L << 20;

  /** A file that a test has written. It has a path if it is on disk. */
  record Stored(ByteSource bytes, Optional<Path> path) {}

  /** What a request's steps did, and the file that they left if they succeeded. */
  record Kept(Observation observed, Optional<Stored> file) {}

  private final Runner runner;
  private final Optional<Path> folder;
  private int files;

  /** Only the site itself knows its folders, and the other runner runs the tests. */
  RecordStore(Runner site, Runner runner) {
    this.runner = runner;
    folder = site.scratchFolder();
  }

  /** How large a recording may be. */
  long budget() {
    return folder.isPresent() ? BYTES_ON_DISK : BYTES_IN_MEMORY;
  }

  Kept run(Request request, String name) throws InterruptedException {
    if (folder.isEmpty()) {
      Observation observed = runner.run(request.wanting(name));
      return new Kept(
          observed,
          observed
              .file()
              .filter(any -> observed.succeeded())
              .map(
                  text ->
                      new Stored(ByteSource.wrap(text.getBytes(ISO_8859_1)), Optional.empty())));
    }
    Path path = folder.get().resolve(Integer.toString(files++));
    List<Step> steps = new ArrayList<>(request.steps());
    steps.add(Step.trusted(List.of("mv", name, path.toString())));
    Observation all = runner.run(request.running(request.files(), steps));
    return new Kept(
        new Observation(
            all.outcomes().stream().limit(request.steps().size()).toList(), Optional.empty()),
        Optional.of(new Stored(MoreFiles.asByteSource(path), Optional.of(path)))
            .filter(any -> all.succeeded()));
  }

  /** The same request, whose test finds a stored file under this name. */
  Request giving(Request request, String name, Stored file) throws IOException {
    return file.path.isPresent()
        ? request.withCopy(name, file.path.get())
        : request.withFile(name, file.bytes.asCharSource(ISO_8859_1).read());
  }

  @Override
  public void close() throws IOException {
    if (folder.isPresent()) {
      Folders.delete(folder.get());
    }
  }
}
