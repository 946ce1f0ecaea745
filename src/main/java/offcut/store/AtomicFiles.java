package offcut.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import offcut.core.Refusal;

/** Writes a file so that it is whole, old or new, at every instant. */
final class AtomicFiles {
  private AtomicFiles() {}

  static void write(Path file, byte[] content) {
    Path draft = file.resolveSibling("." + file.getFileName() + ".offcut");
    try {
      // Unlike a channel, a stream is not broken by the interrupt of --max-time.
      try (OutputStream out = new FileOutputStream(draft.toFile())) {
        out.write(content);
      }
      if (Files.exists(file)) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException failure) {
      throw Refusal.fault("Cannot write " + file + ": " + failure.getMessage() + ".");
    }
  }
}
