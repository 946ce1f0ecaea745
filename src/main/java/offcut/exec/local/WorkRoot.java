package offcut.exec.local;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import offcut.core.OffcutException;
import offcut.exec.Folders;

/** The folder that holds one process's work folders. It is locked for as long as that lives. */
record WorkRoot(Path path, RandomAccessFile lock) implements AutoCloseable {
  private static final String PREFIX = "offcut-";
  private static final String LOCK = "lock";

  /** This process's roots. Opening and closing their lock files would release the locks. */
  private static final Set<Path> OWN = ConcurrentHashMap.newKeySet();

  static WorkRoot createIn(Path parent) {
    try {
      Path path = Files.createTempDirectory(Files.createDirectories(parent).toRealPath(), PREFIX);
      OWN.add(path);
      RandomAccessFile lock = new RandomAccessFile(path.resolve(LOCK).toFile(), "rw");
      // Only a file that was locked has a length, so a run that is starting is not taken for dead.
      lock.setLength(Folders.tryLock(lock, false) ? 1 : 0);
      removeAbandoned(parent.toRealPath());
      return new WorkRoot(path, lock);
    } catch (IOException failure) {
      throw unusable(parent, failure);
    }
  }

  static OffcutException unusable(Path parent, IOException failure) {
    String cause = " (" + OffcutException.causeOf(failure) + "); set TMPDIR or --work-dir.";
    return OffcutException.fault("Cannot make work folders in " + parent + cause);
  }

  /** Removes the folders of runs that were killed together with their watchdog. */
  private static void removeAbandoned(Path parent) {
    for (String name : Folders.namesIn(parent)) {
      Path folder = parent.resolve(name);
      File file = folder.resolve(LOCK).toFile();
      boolean isOthers = name.matches(PREFIX + "\\d+") && !OWN.contains(folder);
      if (isOthers && !Files.isSymbolicLink(folder) && file.length() == 1) {
        try (RandomAccessFile theirs = new RandomAccessFile(file, "rw")) {
          if (Folders.tryLock(theirs, false)) {
            StrayProcesses.kill(folder, test -> true);
            Folders.delete(folder);
          }
        } catch (IOException notOurs) {
          // It is another user's, or another run is removing it.
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
