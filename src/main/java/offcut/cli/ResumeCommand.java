package offcut.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import offcut.core.Refusal;
import offcut.pipeline.Reduction;
import offcut.triage.Triage;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offcut resume}. */
@Command(name = "resume", description = "Go on with a run that was stopped.", sortOptions = false)
final class ResumeCommand implements Callable<Integer> {
  @Parameters(paramLabel = "OUT", description = "The run's output folder.")
  Path out = Path.of("");

  @Option(
      names = "--back-to",
      paramLabel = "N",
      description = "Go on from result N of OUT/history.")
  @Nullable Integer backTo;

  @Mixin SittingOptions options = new SittingOptions();
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (Triage.isIn(out)) {
      Refusal.require(
          backTo == null && options.compilers.isEmpty(),
          "--back-to and --compilers are for the folder of one group.");
      return Console.triage(progress -> Triage.resume(out, options.sitting(), progress));
    }
    return Console.run(
        progress ->
            Reduction.resume(
                out,
                Optional.ofNullable(backTo),
                options.compilers(),
                options.sitting(),
                progress));
  }
}
