package offcut.toolchain.llvm;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.Driver;
import offcut.toolchain.job.Workbench;

/** The passes that {@code opt} runs, and the command that runs only some of them. */
final class OptPipeline {
  private static final Pattern PIPELINE = Pattern.compile("--?p(asses)?[= ].*|-O[0-3sz]");

  /** A pass with its parameters, which is no adaptor around others. */
  private static final Pattern PASS = Pattern.compile("(?<![^,(])[\\w-]++(?:<[^>]*>)?+(?![(<])");

  private OptPipeline() {}

  /** Nothing unless it is a command of opt's that names a pipeline. */
  static Optional<Driver.Pipeline> of(Workbench bench) throws InterruptedException {
    Command command = bench.command();
    if (!SourceNames.withoutFolder(command.program()).startsWith("opt") || !command.has(PIPELINE)) {
      return Optional.empty();
    }
    Command printing = command.plus("-print-pipeline-passes", "-disable-output");
    String pipeline =
        bench
            .run(printing.arguments(), Optional.empty())
            .output()
            .lines()
            .filter(line -> line.matches("[\\w-]\\S*"))
            .findFirst()
            .orElse("")
            .replaceAll(",(BitcodeWriterPass|print)$", "");
    List<Integer> starts = PASS.matcher(pipeline).results().map(MatchResult::start).toList();
    return Optional.of(
            new Driver.Pipeline(
                starts, kept -> command.without(PIPELINE).plus("-passes=" + only(kept, pipeline))))
        .filter(any -> !starts.isEmpty());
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
