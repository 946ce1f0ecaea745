package offcut.triage.cmake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.build.Link;
import offcut.build.SourceLink;
import offcut.core.ShellWords;
import offcut.store.SourceFiles;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;

/** A test with the program that it runs, and the commands that build that from some sources. */
record TestProgram(CTest test, Project project, Link link) {
  private static final int MOST_TRIED_ALONE = 8;
  private static final Pattern STRING = Pattern.compile("\"([\\w][\\w ./-]{0,200})\"");

  /** The program of the project's that a test's command names, also behind a launcher. */
  static Optional<TestProgram> of(CTest test, Project project)
      throws IOException, InterruptedException {
    for (String word : test.command()) {
      Optional<Link> link = project.linkOf(test.folder().resolve(word));
      if (link.isPresent() && link.get().isProgram()) {
        return Optional.of(new TestProgram(test, project, link.get()));
      }
    }
    return Optional.empty();
  }

  TestProgram plus(List<String> arguments) {
    return new TestProgram(test.plus(arguments), project, link);
  }

  /** Builds the program, unless that was tried before. */
  boolean canBeBuilt() throws IOException, InterruptedException {
    return project.obstacleTo(link).isEmpty() && project.link(link).succeeded();
  }

  /** Where offcut builds it. */
  Path copy() {
    return project.stored(link.output());
  }

  /** The test's command, with another file in this program's place. */
  List<String> line(String program) {
    return test.line(
        word -> test.folder().resolve(word).normalize().equals(link.output()) ? program : word);
  }

  /** The test's command as {@code --run} takes it. */
  String runLine() {
    return ShellWords.join(line("./a.out"));
  }

  /**
   * Sets of sources to reduce, with the rest compiled once: all that the linker takes, which gives
   * a self-contained result, and else the test's own, and else one at a time.
   */
  List<List<Path>> choices() throws IOException, InterruptedException {
    String trace = project.link(link).output();
    List<Path> own = project.objectsOf(link, false);
    List<Path> taken = new ArrayList<>(project.objectsOf(link, true));
    Predicate<Path> isInTrace = object -> trace.contains(project.stored(object).toFile().getName());
    taken.removeIf(object -> !own.contains(object) && !isInTrace.test(object));
    return Stream.concat(Stream.of(taken, own), own.stream().limit(MOST_TRIED_ALONE).map(List::of))
        .filter(objects -> !objects.isEmpty())
        // No one command has the flags of both nvcc and the host's compiler.
        .filter(objects -> objects.stream().map(this::isForNvcc).distinct().count() == 1)
        .map(objects -> objects.stream().map(this::sourceOf).toList())
        .distinct()
        .toList();
  }

  /** Compiles these sources with their flags, and links them with the other objects. */
  Optional<Command> command(List<Path> sources, Path folder)
      throws IOException, InterruptedException {
    List<Path> all = project.objectsOf(link, true);
    List<Command> compiles = new ArrayList<>();
    List<Flag> linking = new ArrayList<>(project.storedFlags(link));

    for (Path source : sources) {
      Optional<Path> object = all.stream().filter(any -> sourceOf(any).equals(source)).findFirst();
      if (object.isEmpty()) {
        return Optional.empty();
      }
      Command compile = project.compileOf(object.get());
      compiles.add(compile);

      linking.removeIf(Flag.of(project.stored(object.get()).toString())::equals);
    }
    if (SourceLink.isByNvcc(compiles.get(0))) {
      leaveDeviceLinkToNvcc(linking);
    } else if (project.failedDeviceLinkOf(link).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(SourceLink.of(compiles, link.program(), linking, folder));
  }

  /** The build's device link is of the sources as they were, so nvcc must do its own. */
  private void leaveDeviceLinkToNvcc(List<Flag> linking) throws IOException, InterruptedException {
    for (Path input : link.inputs()) {
      if (project.linkOf(input).filter(Link::isForDevice).isPresent()) {
        linking.removeIf(Flag.of(project.stored(input).toString())::equals);
      }
    }
  }

  private boolean isForNvcc(Path object) {
    return SourceLink.isByNvcc(project.compileOf(object));
  }

  /** The files in the test's folder that its command or a string in its sources names. */
  Map<String, String> data() throws IOException, InterruptedException {
    List<String> names = new ArrayList<>();
    test.command().forEach(word -> names.add(word.replaceFirst("^-[\\w-]+=", "")));
    for (Path object : project.objectsOf(link, false)) {
      String text = SourceFiles.read(sourceOf(object));
      STRING.matcher(text).results().forEach(string -> names.add(string.group(1)));
    }
    Map<String, String> data = new TreeMap<>();
    for (String name : names) {
      Path path = Path.of(name).normalize();
      Path file = test.folder().resolve(path);
      boolean isProgram = file.equals(link.output()) && Files.isExecutable(file);
      if (!path.isAbsolute() && !path.startsWith("..") && Files.isRegularFile(file) && !isProgram) {
        data.put(path.toString(), file.toString());
      }
    }
    return data;
  }

  private Path sourceOf(Path object) {
    return project.compileOf(object).source();
  }
}
