package offcut.build;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.core.Text;
import offcut.exec.Folders;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.store.SourceFiles;
import offcut.toolchain.message.Diagnostics;

/** Asks a build's own files and tools for its commands. Nothing is written to the build. */
public record BuildListing(Runner runner) {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final String ANSWER = "answer";
  private static final Set<String> LINK_SCRIPTS = Set.of("link.txt", "dlink.txt");
  private static final String DISCOVERS = "CTEST_FILE=";
  private static final Pattern MAY_BUILD =
      Pattern.compile("(?s).*(\\.(o|obj|rsp)\\b|@| -c |" + DISCOVERS + ").*");
  private static final Pattern CHANGES_FOLDER =
      Pattern.compile("^\\S*make(?:\\[\\d+])?: (Entering|Leaving) directory '(.*)'$");

  /**
   * Ninja's commands, or the links and test discoveries of CMake's Makefiles. The File API would
   * alter the build.
   */
  public List<BuildCommand> ofGenerated(Path build) throws IOException, InterruptedException {
    List<BuildCommand> commands = new ArrayList<>();
    if (Files.exists(build.resolve("build.ninja"))) {
      Observation listed = ask(Step.of(shell("ninja -C \"$1\" -t compdb -x", build)));
      OffcutException.require(
          listed.succeeded(),
          "ninja cannot list the commands of " + build + Diagnostics.quoteCause(listed));
      for (JsonNode edge : Json.MAPPER.readTree(Text.decode(listed.file().orElse("")))) {
        commands.addAll(in(edge.path("command").asText(), build));
      }
      return commands;
    }
    try (Stream<Path> files = Files.walk(build)) {
      for (Path file :
          files
              .filter(
                  it -> it.endsWith("build.make") || LINK_SCRIPTS.stream().anyMatch(it::endsWith))
              .toList()) {
        Path folder = file.resolve("../../..").normalize();
        Stream<String> lines = Text.decode(SourceFiles.read(file)).lines();
        if (file.endsWith("build.make")) {
          lines =
              lines.filter(line -> line.contains(DISCOVERS)).map(line -> line.replace("$$", "$"));
        }
        lines.forEach(line -> commands.addAll(in(line, folder)));
      }
    }
    return commands;
  }

  /** All that make would run. It is confined, since even with -n it remakes makefiles. */
  List<BuildCommand> ofMake(Path build) throws InterruptedException {
    Step dryRun = Step.of(shell("LC_ALL=C make -C \"$1\" -n -B -k -w", build)).asLaterTool();
    Deque<Path> folders = new ArrayDeque<>(List.of(build));
    List<BuildCommand> commands = new ArrayList<>();
    for (String line :
        Text.decode(ask(dryRun).file().orElse("")).replace("\\\n", " ").lines().toList()) {
      Matcher change = CHANGES_FOLDER.matcher(line);
      if (!change.matches()) {
        commands.addAll(in(line, folders.element()));
      } else if (change.group(1).equals("Entering")) {
        folders.push(Path.of(change.group(2)));
      } else if (folders.size() > 1) {
        folders.pop();
      }
    }
    return commands;
  }

  /** The compile that an object's debug information records, which lacks the flags -I and -D. */
  Optional<BuildCommand> ofObject(Path object, String compiler) throws InterruptedException {
    String dump =
        Text.decode(
            ask(Step.of(shell("readelf --debug-dump=info --dwarf-depth=1 \"$1\"", object)))
                .file()
                .orElse(""));
    Function<String, Optional<String>> attribute =
        name ->
            Text.find(Pattern.compile("DW_AT_" + name + " *: (?:\\(.*?\\): )*(.*)"), dump)
                .map(found -> found.group(1));
    Path folder = Path.of(attribute.apply("comp_dir").orElse("/"));
    List<String> words = new ArrayList<>(List.of(compiler));
    Text.words(attribute.apply("producer").orElse("")).stream()
        .filter(word -> word.matches("-([Ofm]|std=).*"))
        .forEach(words::add);
    return attribute
        .apply("name")
        .filter(source -> Files.isRegularFile(folder.resolve(source)))
        .map(
            source ->
                new BuildCommand(
                    Stream.concat(words.stream(), Stream.of("-c", source, "-o", object.toString()))
                        .toList(),
                    folder));
  }

  /** The names of an archive's members, or their paths if it is thin. */
  List<String> membersOf(Path archive) throws InterruptedException {
    return Text.decode(ask(Step.of(shell("ar t \"$1\"", archive))).file().orElse(""))
        .lines()
        .toList();
  }

  /** Copies a member whose own file is gone, and says if it could. */
  boolean extract(Path archive, String member, Path copy) throws IOException, InterruptedException {
    Observation printed =
        ask(
            Step.of(
                List.of(
                    "sh",
                    "-c",
                    "ar p \"$1\" \"$2\" >" + ANSWER,
                    "sh",
                    archive.toString(),
                    member)));
    Folders.write(copy, printed.file().orElse("").getBytes(ISO_8859_1));
    return printed.succeeded();
  }

  private static List<String> shell(String script, Path argument) {
    return List.of("sh", "-c", script + " >" + ANSWER, "sh", argument.toString());
  }

  private Observation ask(Step step) throws InterruptedException {
    return runner.run(new Request(Map.of(), Map.of(), List.of(step), LIMIT, Optional.of(ANSWER)));
  }

  private static List<BuildCommand> in(String line, Path folder) {
    return MAY_BUILD.matcher(line).matches() ? BuildCommand.in(line, folder) : List.of();
  }
}
