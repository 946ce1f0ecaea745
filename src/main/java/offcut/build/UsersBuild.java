package offcut.build;

import static java.util.Comparator.comparingInt;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.exec.Runner;
import offcut.toolchain.CompilationDatabase;
import offcut.toolchain.command.SourceNames;

/**
 * The build in the user's tree. What it was seen to run is believed first. For any other file, its
 * own runs of make are repeated as dry runs; then the folders around the file are asked, for a
 * compilation database, Ninja's list, CMake's link scripts and a Makefile; and last the object
 * itself.
 */
final class UsersBuild implements Build {
  private final BuildListing listing;
  private final KeptFiles kept;
  private final BuildGraph graph;
  private final Deque<BuildCommand> makes;
  private final Set<Path> asked = new HashSet<>();

  /** It is given the tools that the build was seen to run, and its own runs of make. */
  UsersBuild(Runner runner, KeptFiles kept, List<BuildCommand> seen, List<BuildCommand> makes) {
    listing = new BuildListing(runner);
    this.kept = kept;
    this.makes = new ArrayDeque<>(makes);
    graph = new BuildGraph(kept::locate);
    graph.add(seen);
  }

  @Override
  public Optional<BuildStep> stepFor(Path output) throws IOException, InterruptedException {
    if (!SourceNames.isOfTheSystem(output)) {
      askAround(output);
    }
    if (lacks(output) && output.toString().matches("(?s).*\\.(o|obj)") && isNew(output)) {
      graph.add(new DebugRecord(listing).compileOf(output).stream().toList());
    }
    Optional<BuildStep> step = graph.stepFor(output);
    return step.orElse(null) instanceof BuildStep.Compile compile
        ? Optional.of(new BuildStep.Compile(output, kept.withHeaders(compile.command())))
        : step;
  }

  private void askAround(Path file) throws IOException, InterruptedException {
    while (lacks(file) && !makes.isEmpty()) {
      graph.add(listing.ofMake(makes.remove()));
    }
    List<Path> folders =
        Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent).toList();
    for (Path folder : folders) {
      if (lacks(file) && isNew(folder.resolve("compile_commands.json"))) {
        graph.add(BuildListing.of(CompilationDatabase.read(folder)));
      }
      if (lacks(file)
          && (isNew(folder.resolve("build.ninja")) || isNew(folder.resolve("CMakeCache.txt")))) {
        graph.add(listing.ofGenerated(folder));
      }
    }
    for (Path folder : folders) {
      if (lacks(file)
          && Stream.of("GNUmakefile", "makefile", "Makefile")
              .map(folder::resolve)
              .anyMatch(this::isNew)) {
        graph.add(listing.ofMake(new BuildCommand(List.of("make"), folder)));
      }
    }
  }

  private boolean lacks(Path file) {
    return graph.stepFor(file).isEmpty();
  }

  private boolean isNew(Path file) {
    return Files.isRegularFile(file) && asked.add(file);
  }

  /** An object that an earlier build has made and deleted is compiled again. */
  @Override
  public Path fileOf(Path output) throws IOException, InterruptedException {
    Path file = kept.locate(output);
    if (!Files.exists(file) && stepFor(output).orElse(null) instanceof BuildStep.Compile compile) {
      Optional<String> object = listing.compile(compile.command());
      return object.isPresent() ? kept.keep(output, object.get()) : file;
    }
    return file;
  }

  @Override
  public List<Archived> membersOf(Path archive) throws IOException, InterruptedException {
    Path file = kept.locate(archive);
    List<String> names = listing.membersOf(file);
    List<Archived> members = new ArrayList<>();
    Boolean hasSources = null;
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      int earlier = Collections.frequency(names.subList(0, i), name);
      List<Path> objects = objectsNamed(name, archive, Collections.frequency(names, name));
      Path object = earlier < objects.size() ? objects.get(earlier) : archive.resolveSibling(name);
      // The archive's own copy is taken where the object is gone, or may be another of that name.
      boolean isThere =
          name.contains("/") || (Files.exists(object) && Collections.frequency(names, name) == 1);
      boolean isKnown = !isThere && stepFor(object).isPresent();
      if (!isThere && !isKnown && hasSources == null) {
        hasSources = new DebugRecord(listing).hasSources(file);
      }
      if (isThere || !(isKnown || Boolean.TRUE.equals(hasSources))) {
        members.add(new Archived(name, object, object));
        continue;
      }
      Path copy =
          kept.keep(
              archive.resolveSibling(archive.getFileName() + "-" + i).resolve(name),
              listing.extract(file, name, earlier));
      members.add(new Archived(name, isKnown ? object : copy, copy));
    }
    return members;
  }

  /**
   * Those that went into an archive under one name. If its own command is not known, the nearest.
   */
  private List<Path> objectsNamed(String member, Path archive, int count)
      throws IOException, InterruptedException {
    if (member.contains("/")) {
      return Collections.nCopies(count, archive.resolveSibling(member).normalize());
    }
    if (stepFor(archive).orElse(null) instanceof BuildStep.Archive made) {
      List<Path> listed =
          made.members().stream().filter(object -> object.endsWith(member)).toList();
      if (listed.size() >= count) {
        return listed;
      }
    }
    return graph.all(BuildStep.Compile.class).stream()
        .map(BuildStep::output)
        .filter(object -> object.endsWith(member))
        .sorted(comparingInt(object -> archive.relativize(object).getNameCount()))
        .limit(count)
        .toList();
  }
}
