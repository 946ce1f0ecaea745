package offcut.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import offcut.exec.Folders;

/** The output folders that an earlier release wrote. */
public final class OldFolders {
  private OldFolders() {}

  /** Copies them, with their inputs, as if they had been written in this folder. */
  public static void copyTo(Path folder, int format) throws IOException {
    Folders.copy(Path.of("src/test/resources/format-" + format), folder);
    for (Path file : Folders.filesUnder(folder)) {
      if (file.toString().matches(".*\\.(json|sh)")) {
        Files.writeString(file, Files.readString(file).replace("/srv/project", folder.toString()));
      }
    }
  }
}
