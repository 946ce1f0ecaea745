package offcut.build;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import offcut.core.OffcutException;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.CompilationDatabase;

/**
 * How the files of a build were made. What the build was seen to run comes first, and then what the
 * folders around a file tell: a compilation database, Ninja, CMake's link scripts, and make.
 */
final class BuildIndex {
  private final BuildListing listing;
  private final Map<Path, Command> compiles = new LinkedHashMap<>();
  private final Map<Path, Link> links = new LinkedHashMap<>();
  private final Set<Path> asked = new HashSet<>();

  BuildIndex(BuildListing listing, List<BuildCommand> seen) {
    this.listing = listing;
    Lists.reverse(seen).forEach(this::add);
  }

  private void add(BuildCommand command) {
    try {
      command.objects().forEach(compiles::putIfAbsent);
      Link.of(command).ifPresent(link -> links.putIfAbsent(link.output(), link));
    } catch (OffcutException responseFileIsGone) {
      // Another source of commands may know this one.
    }
  }

  Optional<Command> compileOf(Path object) throws IOException, InterruptedException {
    askAround(object, () -> compiles.containsKey(object));
    return Optional.ofNullable(compiles.get(object));
  }

  /** The same, or else what the object records of itself. */
  Optional<Command> compileOf(Path object, String compiler)
      throws IOException, InterruptedException {
    if (compileOf(object).isEmpty()) {
      listing.ofObject(object, compiler).ifPresent(this::add);
    }
    return Optional.ofNullable(compiles.get(object));
  }

  Optional<Link> linkOf(Path output) throws IOException, InterruptedException {
    askAround(output, () -> links.containsKey(output));
    return Optional.ofNullable(links.get(output));
  }

  /**
   * The objects that went into an archive under a name. If its own command is not known, the
   * nearest.
   */
  List<Path> objectsIn(Path archive, String member, int count)
      throws IOException, InterruptedException {
    if (member.contains("/")) {
      return List.of(archive.resolveSibling(member).normalize());
    }
    List<Path> listed =
        linkOf(archive).stream()
            .flatMap(link -> link.inputs().stream())
            .filter(input -> input.endsWith(member))
            .toList();
    if (listed.size() >= count) {
      return listed;
    }
    Comparator<Path> byDistance = comparingInt(object -> archive.relativize(object).getNameCount());
    List<Path> known =
        compiles.keySet().stream()
            .filter(object -> object.endsWith(member))
            .sorted(byDistance)
            .limit(count)
            .toList();
    return known.isEmpty() ? List.of(archive.resolveSibling(member)) : known;
  }

  /**
   * From the file's folder upwards, until the question is answered. A dry run of make is the last
   * resort.
   */
  private void askAround(Path file, BooleanSupplier isAnswered)
      throws IOException, InterruptedException {
    List<Path> folders =
        Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent).toList();
    for (Path folder : folders) {
      if (!isAnswered.getAsBoolean() && isNew(folder.resolve("compile_commands.json"))) {
        CompilationDatabase.read(folder)
            .entries()
            .forEach(entry -> BuildCommand.in(entry.line(), entry.folder()).forEach(this::add));
      }
      if (!isAnswered.getAsBoolean()
          && (isNew(folder.resolve("build.ninja")) || isNew(folder.resolve("CMakeCache.txt")))) {
        listing.ofGenerated(folder).forEach(this::add);
      }
    }
    for (Path folder : folders) {
      if (!isAnswered.getAsBoolean()
          && Stream.of("GNUmakefile", "makefile", "Makefile")
              .map(folder::resolve)
              .anyMatch(this::isNew)) {
        listing.ofMake(folder).forEach(this::add);
      }
    }
  }

  private boolean isNew(Path file) {
    return Files.isRegularFile(file) && asked.add(file);
  }
}
