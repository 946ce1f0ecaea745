package offcut.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import offcut.core.Json;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.experiment.ReducedCase;
import offcut.experiment.advice.Workarounds;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.SourceFiles;
import offcut.toolchain.command.SourceNames;

/** The zip file for a bug report. It has only the paths and the data that the case needs. */
public final class Attachment {
  private static final Pattern LINE_MARKER = Pattern.compile("(?dm)^# \\d+ \"/.*");

  private Attachment() {}

  /**
   * The result and its script go in as they are, since they must run. The others lose the user's
   * folders, and {@code report.json} the commands of its workarounds, which are the user's own.
   */
  static void write(OutputFolder folder, ReducedCase reduced, List<String> ofExperiments)
      throws IOException {
    List<Path> hidden = PrivatePaths.foldersOf(reduced.test());
    Set<String> results = reduced.files().keySet();
    List<String> asTheyAre = new ArrayList<>(results);
    asTheyAre.addAll(List.of(OutputFolder.SCRIPT, OutputFolder.REPORT));
    reduced
        .test()
        .copies()
        .keySet()
        .forEach(name -> asTheyAre.add(OutputFolder.DEPENDENCIES + "/" + name));
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      zip.setLevel(Deflater.BEST_SPEED);
      for (String name :
          ImmutableSet.copyOf(
              Iterables.concat(asTheyAre, List.of(OutputFolder.FIGURES), ofExperiments))) {
        for (Path file :
            Files.exists(folder.file(name))
                ? Folders.filesUnder(folder.file(name))
                : List.<Path>of()) {
          zip.putNextEntry(new ZipEntry(folder.path().relativize(file).toString()));
          if (results.contains(name)) {
            zip.write(withoutFoldersInMarkers(SourceFiles.read(file), hidden).getBytes(ISO_8859_1));
          } else if (asTheyAre.contains(name) || name.endsWith(".sh")) {
            Files.copy(file, zip);
          } else {
            String text =
                name.equals(OutputFolder.FIGURES)
                    ? withoutUsersCommands(file)
                    : Text.decode(SourceFiles.read(file));
            String shown = PrivatePaths.hide(text, hidden);
            zip.write(
                shown.equals(text) && !name.equals(OutputFolder.FIGURES)
                    ? Files.readAllBytes(file)
                    : shown.getBytes(UTF_8));
          }
        }
      }
    }
    AtomicFiles.write(folder.file(OutputFolder.ATTACHMENT), archive.toByteArray());
  }

  private static String withoutUsersCommands(Path figures) throws IOException {
    JsonNode json = Json.MAPPER.readTree(figures.toFile());
    for (JsonNode workaround : json.path(Workarounds.FIELD)) {
      ((ObjectNode) workaround).putNull("patch").putArray("command");
    }
    return Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(json) + "\n";
  }

  /**
   * The result of a stopped run may still have the preprocessor's line markers, whose folders no
   * compile needs.
   */
  static String withoutFoldersInMarkers(String source, List<Path> hidden) {
    return LINE_MARKER
        .matcher(source)
        .replaceAll(
            marker ->
                Matcher.quoteReplacement(
                    Text.encode(PrivatePaths.hide(Text.decode(marker.group()), hidden))));
  }

  /** The files of the user's that an output folder's attachment holds. */
  public static List<String> inputsIn(Path folder) throws IOException {
    Path file = folder.resolve(OutputFolder.ATTACHMENT);
    if (!Files.exists(file)) {
      return List.of();
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(
              name -> name.startsWith(OutputFolder.DEPENDENCIES + "/") && !name.endsWith("/.keep"))
          .map(SourceNames::withoutFolder)
          .toList();
    }
  }
}
