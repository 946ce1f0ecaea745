package offcut.toolchain;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** Tells the files of the user's project from those of libraries. */
public final class UsersFiles {
  private static final List<String> BUILD_FILES =
      Text.words("CMakeLists.txt Makefile GNUmakefile meson.build configure.ac");

  /** Headers of more bytes than this are cut like a library, whoever has written them. */
  public static final long MOST_OWN_BYTES = 300_000;

  private final Map<String, Path> sources = new HashMap<>();
  private final List<Path> searchedFolders = new ArrayList<>();
  private final Path workFolder;
  private final Path sourceFolder;
  private final Path project;

  /** For a command, whose sources go by their last names in a preprocessor's line markers. */
  public UsersFiles(Command command) {
    this(command.origin().folder(), command.source());
    Streams.forEachPair(
        command.sources().stream(), command.origin().sources().stream(), sources::put);
    command
        .origin()
        .sources()
        .forEach(source -> searchedFolders.add(source.normalize().getParent()));
    NearbySources.searched(command)
        .forEach(folder -> searchedFolders.add(workFolder.resolve(folder).normalize()));
  }

  public UsersFiles(Path workFolder, Path source) {
    this.workFolder = workFolder;
    sourceFolder = requireNonNull(source.toAbsolutePath().normalize().getParent());
    project = projectAround(sourceFolder, workFolder.normalize());
  }

  /**
   * The checkout that holds a folder, or else the outermost folder of the same build. With no build
   * file, a command that runs just above the source's folder stands for one.
   */
  private static Path projectAround(Path start, Path workFolder) {
    Path project = workFolder.equals(start.getParent()) ? workFolder : start;
    int gaps = 0;
    for (Path folder = start; folder != null && gaps < 2; folder = folder.getParent()) {
      Path here = folder;
      if (Files.exists(here.resolve(".git"))) {
        return here;
      }
      boolean builds = BUILD_FILES.stream().anyMatch(name -> Files.exists(here.resolve(name)));
      project = builds ? here : project;
      gaps = builds ? 0 : gaps + 1;
    }
    return project;
  }

  private Path pathOf(String file) {
    return sources.getOrDefault(file, workFolder.resolve(file)).normalize();
  }

  public boolean isUsers(String file) {
    return !file.startsWith("<")
        && pathOf(file).startsWith(project)
        && !SourceNames.isOfTheSystem(pathOf(file));
  }

  /**
   * A file's name as an include would spell it, so from the nearest folder that the command
   * searches. The name goes into a bug report, which must not give away the user's other folders.
   */
  public String nameOf(String file) {
    Path path = pathOf(file);
    if (SourceNames.isOfTheSystem(path)) {
      return path.toString();
    }
    Optional<Path> searched =
        searchedFolders.stream().filter(path::startsWith).max(comparingInt(Path::getNameCount));
    return searched
        .map(folder -> folder.relativize(path).toString())
        .orElse(SourceNames.withoutFolder(file));
  }

  /**
   * The headers that are cut as the user's own code: those of the project, or of a part of it near
   * the source if those are too many.
   */
  public Set<String> ownAmong(Set<String> headers) {
    List<Predicate<Path>> circles =
        List.of(
            file -> true,
            file -> file.startsWith(sourceFolder),
            file -> sourceFolder.equals(file.getParent()));
    for (Predicate<Path> circle : circles) {
      Set<String> inside =
          headers.stream()
              .filter(it -> isUsers(it) && circle.test(pathOf(it)))
              .collect(toImmutableSet());
      if (inside.stream()
              .filter(it -> !sources.containsKey(it))
              .mapToLong(it -> pathOf(it).toFile().length())
              .sum()
          <= MOST_OWN_BYTES) {
        return inside;
      }
    }
    return Set.of();
  }
}
