package offcut.report;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.experiment.ReducedCase;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** The files that {@code repro.sh} needs, and that the attachment lacks. */
final class OutsideFiles {
  private static final Pattern PATH = Pattern.compile("(?:^|^-[A-Za-z]|[=,:]|\\s'?)(/[^,:']+)");
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^\\s*#\\s*include\\s*[\"<](/[^\">]+)");

  private OutsideFiles() {}

  /**
   * Each flag that is left was tested to be needed, so any path in one is. The tools themselves do
   * not count.
   */
  static List<String> of(ReducedCase reduced) {
    InterestingnessTest test = reduced.test();
    if (test.command().isEmpty()) {
      return List.of();
    }
    Stream<Command> commands =
        Stream.concat(
            test.command().stream(), test.reference().map(ReferenceBuild::command).stream());
    Stream<String> words =
        Stream.concat(
            commands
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
