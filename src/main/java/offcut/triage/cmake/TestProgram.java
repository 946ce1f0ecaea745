package offcut.triage.cmake;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.build.BuildStep.Link;
import offcut.build.LinkOpener;
import offcut.build.OpenLink;
import offcut.core.ShellWords;
import offcut.store.SourceFiles;
import offcut.toolchain.command.Command;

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
    List<Path> taken = taken().withSources().stream().map(OpenLink.Member::source).toList();
    List<Path> own = ownSources();
    return Stream.concat(Stream.of(taken, own), own.stream().limit(MOST_TRIED_ALONE).map(List::of))
        .filter(sources -> !sources.isEmpty())
        .distinct()
        .toList();
  }

  private OpenLink taken() throws IOException, InterruptedException {
    return LinkOpener.open(link, project).takenIn(project.link(link).output());
  }

  /** Those that are in no library. */
  private List<Path> ownSources() throws IOException, InterruptedException {
    return LinkOpener.open(link, project).withSources().stream()
        .filter(member -> member.library().isEmpty())
        .map(OpenLink.Member::source)
        .toList();
  }

  /** Compiles these sources, each with its own flags, and links them with the other objects. */
  Optional<Command> command(List<Path> sources, Path folder)
      throws IOException, InterruptedException {
    OpenLink taken = taken();
    List<OpenLink.Member> left = new ArrayList<>(taken.withSources());
    List<OpenLink.Member> compiled = new ArrayList<>();
    for (Path source : sources) {
      int index = Lists.transform(left, OpenLink.Member::source).indexOf(source);
      if (index < 0) {
        return Optional.empty();
      }
      compiled.add(left.remove(index));
    }
    return Optional.of(taken.command(compiled, folder));
  }

  /** The files in the test's folder that its command or a string in its sources names. */
  Map<String, String> data() throws IOException, InterruptedException {
    List<String> names = new ArrayList<>();
    test.command().forEach(word -> names.add(word.replaceFirst("^-[\\w-]+=", "")));
    for (Path source : ownSources()) {
      String text = SourceFiles.read(source);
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
}
