package offcut.report;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Runner;
import offcut.experiment.Budget;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.command.SourceNames;

/** The files that {@code repro.sh} needs, and that the attachment lacks. */
final class OutsideFiles {
  private static final Pattern PATH = Pattern.compile("(?:^|^-[A-Za-z]|[=,:]|\\s'?)(/[^,:']+)");
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\\s*#\\s*include\\s*[\"<](/[^\">]+)");

  private OutsideFiles() {}

  /**
   * Within the user's own folders an experiment decides, and elsewhere the paths that the case
   * names.
   */
  static List<String> find(ReducedCase reduced, Runner runner, Budget budget, int jobs)
      throws InterruptedException {
    Set<String> files = new TreeSet<>(namedBy(reduced));
    // One run of a flaky case that passes shows nothing.
    List<Path> folders =
        reduced.rate() < 1 ? List.of() : outermost(PrivatePaths.foldersOf(reduced.test()));
    for (Path folder : folders) {
      Optional<List<Path>> needed = new NeededFiles(reduced, runner, budget, jobs, folder).find();
      if (needed.isPresent()) {
        files.removeIf(file -> Path.of(file).normalize().startsWith(folder));
        needed.get().forEach(file -> files.add(file.toString()));
      }
    }
    return List.copyOf(files);
  }

  private static List<Path> outermost(List<Path> folders) {
    List<Path> usable =
        folders.stream()
            .map(Path::normalize)
            .distinct()
            .filter(folder -> folder.getNameCount() > 0 && Files.isDirectory(folder))
            .toList();
    return usable.stream()
        .filter(folder -> usable.stream().filter(folder::startsWith).count() == 1)
        .toList();
  }

  /**
   * Each flag that is left was tested to be needed, so any path in one is. The tools themselves do
   * not count.
   */
  static List<String> namedBy(ReducedCase reduced) {
    InterestingnessTest test = reduced.test();
    if (test.command().isEmpty()) {
      return List.of();
    }
    Stream<String> words =
        Stream.concat(
            reduced.test().commands().stream()
                .flatMap(command -> command.flags().stream())
                .flatMap(flag -> flag.words().stream()),
            test.run().stream().flatMap(step -> step.arguments().stream().skip(1)));
    Stream<MatchResult> paths =
        Stream.concat(
            words.flatMap(word -> PATH.matcher(word).results()),
            INCLUDE.matcher(Text.decode(reduced.source().text())).results());
    return paths
        .map(found -> found.group(1))
        .flatMap(path -> Stream.of(path, path.replaceFirst("\\s.*", "")))
        .filter(path -> new File(path).exists() && !SourceNames.isOfTheSystem(Path.of(path)))
        .distinct()
        .toList();
  }
}
