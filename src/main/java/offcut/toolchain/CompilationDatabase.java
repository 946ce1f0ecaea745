package offcut.toolchain;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static offcut.core.OffcutException.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.toolchain.command.Command;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** A build's {@code compile_commands.json}. */
public record CompilationDatabase(List<Entry> entries) {
  private static final String NAME = "compile_commands.json";
  private static final int SUGGESTIONS = 3;

  /** One compile, as the build would type it in a folder. A fault in it shows only on use. */
  public record Entry(Path folder, Path file, String line) {
    public Command command() {
      return FamilyTable.parse(ShellWords.split(line), folder);
    }
  }

  /** Takes the file, or the folder that holds it. */
  public static CompilationDatabase read(Path build) {
    Path file = (Files.isRegularFile(build) ? build : build.resolve(NAME)).toAbsolutePath();
    String advice = "; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.";
    require(Files.isRegularFile(file), "There is no " + NAME + " in " + build + advice);
    JsonNode list;
    try {
      list = new ObjectMapper().readTree(file.toFile());
    } catch (IOException failure) {
      throw OffcutException.badInput("Cannot read " + file, failure);
    }
    require(list.isArray(), file + " must hold a list of entries.");
    List<Entry> entries = new ArrayList<>();
    for (JsonNode entry : list) {
      String line =
          entry.has("arguments")
              ? ShellWords.join(
                  Streams.stream(entry.get("arguments")).map(JsonNode::asText).toList())
              : entry.path("command").asText();
      String which = "Entry " + (entries.size() + 1) + " of " + file;
      boolean isComplete = !line.isBlank() && entry.path("file").isTextual();
      require(isComplete, which + " lacks its file or its command.");
      Path folder = file.resolveSibling(entry.path("directory").asText()).normalize();
      entries.add(new Entry(folder, folder.resolve(entry.get("file").asText()).normalize(), line));
    }
    return new CompilationDatabase(entries);
  }

  /** The commands for a file, named by its path or by the end of that. */
  public List<Command> commandsFor(Path file) {
    List<Entry> found = entries.stream().filter(entry -> isSameFile(entry.file, file)).toList();
    if (found.isEmpty()) {
      found = entries.stream().filter(entry -> entry.file.endsWith(file.normalize())).toList();
    }
    List<String> files = found.stream().map(entry -> entry.file.toString()).distinct().toList();
    boolean isAmbiguous = files.size() > 1 && !Files.exists(file);
    require(!isAmbiguous, file + " could be any of " + String.join(", ", files) + ".");
    if (found.isEmpty()) {
      throw OffcutException.badInput(
          NAME + " has no entry for " + file + nearest(String.valueOf(file.getFileName())));
    }
    return usableCommands(found);
  }

  /** Leaves out the entries that cannot be read. If that is all of them, the first says why. */
  private static List<Command> usableCommands(List<Entry> found) {
    List<Command> commands = new ArrayList<>();
    List<OffcutException> faults = new ArrayList<>();
    for (Entry entry : found) {
      try {
        commands.add(entry.command());
      } catch (OffcutException fault) {
        faults.add(fault);
      }
    }
    if (commands.isEmpty()) {
      throw faults.get(0);
    }
    return commands.stream().distinct().toList();
  }

  private String nearest(String name) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return entries.isEmpty()
        ? ", nor any other."
        : entries.stream()
            .map(Entry::file)
            .distinct()
            .sorted(comparingInt(file -> distance.apply(name, String.valueOf(file.getFileName()))))
            .limit(SUGGESTIONS)
            .map(Path::toString)
            .collect(joining(", ", "; the nearest are ", "."));
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other.toAbsolutePath().normalize());
    } catch (IOException missing) {
      return false;
    }
  }
}
