package offcut.build;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.store.SourceFiles;
import offcut.toolchain.CompilationDatabase;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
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
      Observation listed =
          ask(List.of("ninja", "-C", build.toString(), "-t", "compdb", "-x"), Map.of());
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

  /**
   * All that a run of make would do from scratch. Even with -n it remakes makefiles, in the
   * sandbox.
   */
  List<BuildCommand> ofMake(BuildCommand make) throws InterruptedException {
    List<String> dryRun = Lists.newArrayList("env", "-C", make.folder().toString(), "LC_ALL=C");
    dryRun.addAll(make.words());
    dryRun.addAll(Text.words("-n -B -k -w"));
    Deque<Path> folders = new ArrayDeque<>(List.of(make.folder()));
    List<BuildCommand> commands = new ArrayList<>();
    for (String line : Text.decode(printedBy(dryRun)).replace("\\\n", " ").lines().toList()) {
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

  public static List<BuildCommand> of(CompilationDatabase database) {
    return database.entries().stream()
        .flatMap(entry -> BuildCommand.in(entry.line(), entry.folder()).stream())
        .toList();
  }

  /** The names of an archive's members, or their paths if it is thin. */
  List<String> membersOf(Path archive) throws InterruptedException {
    return Text.decode(printedBy(List.of("ar", "t", archive.toString()))).lines().toList();
  }

  /** The bytes of a member, which has so many others of its name before it. */
  String extract(Path archive, String member, int earlier) throws InterruptedException {
    // ar counts members only when it extracts them, and not when it prints them.
    List<String> line =
        ShellWords.inShell(
            "mkdir m && cd m && ar xN \"$@\" && cat -- \"$3\"",
            Integer.toString(earlier + 1),
            archive.toString(),
            member);
    return printedBy(line);
  }

  /** The bytes of the object that a command makes of the user's source, if it compiles. */
  Optional<String> compile(Command command) throws InterruptedException {
    Step step = Compiler.step(command.withSourceFolders().writing(Path.of(ANSWER)));
    Source source = Source.of(SourceFiles.read(command.source()));
    return runner
        .run(new Request(command.fileName(), source, List.of(step), LIMIT).wanting(ANSWER))
        .file();
  }

  /** All that a tool prints, of which a step's outcome would keep only a part. */
  String printedBy(List<String> line) throws InterruptedException {
    return printedBy(line, Map.of());
  }

  String printedBy(List<String> line, Map<String, String> files) throws InterruptedException {
    return ask(line, files).file().orElse("");
  }

  private Observation ask(List<String> line, Map<String, String> files)
      throws InterruptedException {
    Step step =
        Step.tool(
            ShellWords.inShell("exec \"$@\" >" + ANSWER, line.toArray(String[]::new)), Map.of());
    return runner.run(new Request(files, Map.of(), List.of(step), LIMIT, Optional.of(ANSWER)));
  }

  private static List<BuildCommand> in(String line, Path folder) {
    return MAY_BUILD.matcher(line).matches() ? BuildCommand.in(line, folder) : List.of();
  }
}
