package offcut.store;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import offcut.core.OffcutException;
import offcut.exec.Folders;
import offcut.store.format.ManifestFile;

/** The folder that receives a run's results, held by one process at a time. */
public final class OutputFolder implements AutoCloseable {
  /** Holds what the test needs beside the result. */
  public static final String DEPENDENCIES = "deps";

  /** Holds the files of a build that the user's tree lacks. */
  public static final String BUILT = "built";

  /** Holds a patch for each workaround that changes the source. */
  public static final String WORKAROUNDS = "workarounds";

  public static final String MANIFEST = ManifestFile.NAME;
  public static final String SCRIPT = "repro.sh";
  public static final String FIGURES = "report.json";
  public static final String REPORT = "report.md";
  public static final String IR = "reduced.ll";
  public static final String ATTACHMENT = "attachment.zip";
  public static final String OTHERS = "others";
  private static final String LOCK = ".lock";
  private static final String DEFAULT_NAME = "offcut-out";

  private final Path path;
  private final boolean isNew;
  private final RandomAccessFile lock;

  private OutputFolder(Path path, boolean isNew) throws IOException {
    this.path = path;
    this.isNew = isNew;
    lock = new RandomAccessFile(path.resolve(LOCK).toFile(), "rw");
    if (!Folders.tryLock(lock, true)) {
      lock.close();
      throw OffcutException.badInput(path + " is in use by another run of offcut.");
    }
  }

  /** Takes a new or empty folder. */
  public static OutputFolder create(Optional<Path> requested) {
    Path path = requested.orElse(Path.of(DEFAULT_NAME));
    try {
      if (requested.isPresent()) {
        requireFree(path);
        boolean isNew = !Files.exists(path);
        return new OutputFolder(Files.createDirectories(path), isNew);
      }
      for (int number = 2; ; number++) {
        try {
          return new OutputFolder(Files.createDirectory(path), true);
        } catch (FileAlreadyExistsException taken) {
          path = Path.of(DEFAULT_NAME + "-" + number);
        }
      }
    } catch (IOException failure) {
      String cause = " (" + OffcutException.causeOf(failure) + "); choose another with --out.";
      throw OffcutException.badInput("Cannot create the output folder " + path + cause);
    }
  }

  /** Rejects a path that {@link #create} would not take. */
  public static void requireFree(Path path) {
    String[] entries =
        path.toFile().list((folder, name) -> !name.equals(LOCK) && !name.endsWith(".offcut"));
    String resume = Files.exists(path.resolve(MANIFEST)) ? "go on with offcut resume, " : "";
    String advice = resume + "remove it or choose another --out.";
    boolean isFree = !Files.exists(path) || (entries != null && entries.length == 0);
    OffcutException.require(isFree, path + " exists and is not an empty folder; " + advice);
  }

  /** Takes the folder of an earlier run. */
  public static OutputFolder reopen(Path path) {
    try {
      return new OutputFolder(path, false);
    } catch (IOException failure) {
      throw OffcutException.badInput("Cannot write in " + path, failure);
    }
  }

  public Path path() {
    return path;
  }

  public Path file(String name) {
    return path.resolve(name);
  }

  public History history() {
    return new History(file("history"));
  }

  public void copyIn(Map<String, String> dependencies) throws IOException {
    for (Map.Entry<String, String> file : dependencies.entrySet()) {
      Folders.copy(Path.of(file.getValue()), file(DEPENDENCIES).resolve(file.getKey()));
    }
  }

  /** Leaves things as they were before {@link #create}, for a run that had nothing to do. */
  public void discard() throws IOException {
    close();
    MoreFiles.deleteDirectoryContents(path.toRealPath(), RecursiveDeleteOption.ALLOW_INSECURE);
    if (isNew) {
      Files.delete(path);
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
