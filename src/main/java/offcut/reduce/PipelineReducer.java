package offcut.reduce;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Source;
import offcut.exec.ParallelExecutor.Task;
import offcut.search.SubsetSearch;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;

/** Delta-debugs the passes that {@code opt} runs. */
final class PipelineReducer {
  private static final Pattern PIPELINE = Pattern.compile("--?p(asses)?[= ].*|-O[0-3sz]");

  /** A pass with its parameters, which is no adaptor around others. */
  private static final Pattern PASS = Pattern.compile("(?<![^,(])[\\w-]++(?:<[^>]*>)?+(?![(<])");

  private PipelineReducer() {}

  /** The command with only the passes that the failure needs, if it is one of opt's. */
  static Optional<Command> reduce(
      Compiler compiler, Source source, int jobs, Task<Command, Boolean> fails)
      throws InterruptedException {
    Command command = compiler.command();
    if (!SourceNames.withoutFolder(command.program()).matches("opt(-\\d+)?")
        || !command.has(PIPELINE)) {
      return Optional.empty();
    }
    String printed =
        compiler
            .run(
                command.plus("-print-pipeline-passes", "-disable-output").arguments(),
                source,
                Optional.empty())
            .output();
    String pipeline =
        printed
            .lines()
            .filter(line -> line.matches("[\\w-]\\S*"))
            .findFirst()
            .orElse("")
            .replaceAll(",(BitcodeWriterPass|print)$", "");
    List<Integer> starts = PASS.matcher(pipeline).results().map(MatchResult::start).toList();
    Function<List<Integer>, Command> keeping =
        kept -> command.without(PIPELINE).plus("-passes=" + only(kept, pipeline));
    if (starts.isEmpty()
        || SubsetSearch.firstThatHolds(List.of(keeping.apply(starts)), 1, fails).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        keeping.apply(SubsetSearch.minimal(starts, jobs, kept -> fails.on(keeping.apply(kept)))));
  }

  /** Without the other passes, and without the adaptors that are then empty. */
  static String only(List<Integer> kept, String pipeline) {
    String text =
        PASS.matcher(pipeline).replaceAll(pass -> kept.contains(pass.start()) ? "$0" : "");
    for (String before = ""; !before.equals(text); ) {
      before = text;
      text = text.replaceAll("(?<![^,(]),|,(?![^)])|[\\w-]+(<[^>]*>)?\\(\\)", "");
    }
    return text;
  }
}
