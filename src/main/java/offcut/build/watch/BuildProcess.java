package offcut.build.watch;

import com.google.common.base.Splitter;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.exec.Executables;
import offcut.toolchain.command.CommandParser;
import offcut.toolchain.command.SourceNames;

/**
 * One process of a build, as the last program that it has executed, unless a tool came before that.
 *
 * @param isTool whether it is a compiler or an archiver
 * @param executable the path by which it was started, which for a script is the script's
 * @param environment empty but for tools and make
 * @param started the place of its start among all starts and exits
 * @param exit nothing if it is running, or was killed
 */
public record BuildProcess(
    String id,
    String parent,
    boolean isTool,
    Instant time,
    Path folder,
    String executable,
    List<String> arguments,
    Map<String, String> environment,
    int started,
    Optional<Exit> exit) {

  /** Its status, and the place of its exit among all starts and exits. */
  public record Exit(int status, int place) {}

  /** The variables that shells, build tools and offcut set for their own use. */
  private static final Pattern PLUMBING =
      Pattern.compile(
          "_|(OLD)?PWD|SHLVL|TMPDIR|LD_PRELOAD|ASAN_OPTIONS|LC_ALL|OFFCUT_\\w+|G?MAKE\\w*|GNUMAKEFLAGS|MFLAGS|\\w*\\W.*");

  BuildProcess ending(Exit end) {
    return new BuildProcess(
        id,
        parent,
        isTool,
        time,
        folder,
        executable,
        arguments,
        environment,
        started,
        Optional.of(end));
  }

  public boolean succeeded() {
    return exit.filter(end -> end.status == 0).isPresent();
  }

  /** The place of its exit. One that has logged none counts as running to the end. */
  int ended() {
    return exit.map(Exit::place).orElse(Integer.MAX_VALUE);
  }

  boolean isMake() {
    return SourceNames.withoutFolder(executable).matches("g?make");
  }

  /**
   * The command line that does the same in its folder, from a process that has the user's
   * variables.
   */
  public List<String> words(Map<String, String> users) {
    List<String> words = new ArrayList<>();
    MapDifference<String, String> changes =
        Maps.difference(withoutPlumbing(users), withoutPlumbing(environment));
    changes.entriesOnlyOnLeft().keySet().forEach(name -> words.add("--unset=" + name));
    for (String name :
        Sets.union(changes.entriesOnlyOnRight().keySet(), changes.entriesDiffering().keySet())) {
      words.add(name + "=" + environment.get(name));
    }
    if (!words.isEmpty()) {
      words.add(0, "env");
    }
    words.add(program());
    words.addAll(arguments);
    return words;
  }

  private static SortedMap<String, String> withoutPlumbing(Map<String, String> variables) {
    return new TreeMap<>(Maps.filterKeys(variables, name -> !PLUMBING.matcher(name).matches()));
  }

  /** Its name if the user's PATH has the same program, and else its path. */
  private String program() {
    String name = SourceNames.withoutFolder(executable);
    // A compiler cache under a compiler's name runs the next program of that name.
    Stream<Path> onPath =
        Splitter.on(':')
            .splitToStream(environment.getOrDefault("PATH", ""))
            .map(place -> folder.resolve(place).resolve(name));
    Path own = folder.resolve(executable).normalize();
    Path path =
        isCache(own) && !name.matches(CommandParser.CACHES)
            ? onPath
                .filter(other -> Files.isExecutable(other) && !isCache(other))
                .findFirst()
                .orElse(own)
            : own;
    return Executables.find(name).equals(Optional.of(path)) ? name : path.toString();
  }

  private static boolean isCache(Path program) {
    return Executables.realPath(program.toString())
        .filter(file -> String.valueOf(file.getFileName()).matches(CommandParser.CACHES))
        .isPresent();
  }
}
