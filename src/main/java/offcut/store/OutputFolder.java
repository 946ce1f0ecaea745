package offcut.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import offcut.core.Refusal;
import offcut.core.Source;
import offcut.exec.Folders;

/** The folder that receives the result, its script and its report. */
public final class OutputFolder {
  /** Holds what the test needs beside the result. */
  public static final String DEPENDENCIES = "deps";

  private static final String DEFAULT_NAME = "offcut-out";

  private final Path folder;
  private final String resultName;

  private OutputFolder(Path folder, String resultName) {
    this.folder = folder;
    this.resultName = resultName;
  }

  /** Picks the folder without making it, so that a run that cannot start leaves nothing behind. */
  public static OutputFolder choose(Optional<Path> requested, Path source) {
    String extension = MoreFiles.getFileExtension(source);
    String resultName = extension.isEmpty() ? "reduced" : "reduced." + extension;
    if (requested.isPresent()) {
      Path folder = requested.get();
      String[] entries = folder.toFile().list();
      if (Files.exists(folder) && (entries == null || entries.length > 0)) {
        throw Refusal.badInput(
            folder + " exists and is not an empty folder; remove it or choose another --out.");
      }
      return new OutputFolder(folder, resultName);
    }
    Path folder = Path.of(DEFAULT_NAME);
    for (int number = 2; Files.exists(folder, LinkOption.NOFOLLOW_LINKS); number++) {
      folder = Path.of(DEFAULT_NAME + "-" + number);
    }
    return new OutputFolder(folder, resultName);
  }

  public void create(String script, Map<String, String> dependencies) {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<String, String> file : dependencies.entrySet()) {
        Folders.copy(Path.of(file.getValue()), folder.resolve(DEPENDENCIES).resolve(file.getKey()));
      }
      AtomicFiles.write(script(), script.getBytes(UTF_8));
      Files.setPosixFilePermissions(script(), PosixFilePermissions.fromString("rwxr-xr-x"));
    } catch (IOException failure) {
      throw Refusal.badInput(
          "Cannot create the output folder " + folder + ": " + failure.getMessage() + ".");
    }
  }

  public String resultName() {
    return resultName;
  }

  public Path result() {
    return folder.resolve(resultName);
  }

  public Path script() {
    return folder.resolve("repro.sh");
  }

  public Path report() {
    return folder.resolve("report.json");
  }

  public void save(Source source) {
    AtomicFiles.write(result(), source.bytes());
  }

  public void save(Report report) throws IOException {
    String json =
        new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .writerWithDefaultPrettyPrinter()
            .writeValueAsString(report);
    AtomicFiles.write(report(), (json + "\n").getBytes(UTF_8));
  }
}
