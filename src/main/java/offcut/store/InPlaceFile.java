package offcut.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import offcut.core.Refusal;
import offcut.core.Source;

/** The user's file under the C-Reduce contract: reduced where it is, with its original kept. */
public record InPlaceFile(Path file) {

  /**
   * Copies the file to {@code FILE.orig}. If that holds some other text already, the copy goes to
   * {@code FILE.orig.2} and so on, so that no version of the user's is lost.
   */
  public void backUp() {
    try {
      Path copy = Path.of(file + ".orig");
      for (int number = 2; Files.exists(copy) && Files.mismatch(copy, file) >= 0; number++) {
        copy = Path.of(file + ".orig." + number);
      }
      if (!Files.exists(copy)) {
        AtomicFiles.write(copy, Files.readAllBytes(file));
      }

    } catch (IOException failure) {
      throw Refusal.badInput("Cannot keep a copy of " + file + ": " + failure.getMessage() + ".");
    }
  }

  public void save(Source source) {
    try {
      AtomicFiles.write(Files.exists(file) ? file.toRealPath() : file, source.bytes());
    } catch (IOException failure) {
      throw Refusal.fault("Cannot write " + file + ": " + Refusal.causeOf(failure) + ".");
    }
  }
}
