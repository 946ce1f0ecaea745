package offcut.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import offcut.pipeline.Check;
import offcut.report.Lab;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offcut check}, whose statuses are those of {@code git bisect run}. */
@Command(
    name = "check",
    description =
        "Exit with 1 if the result still fails, 0 if it passes, and 125 if it fails in another way.")
final class CheckCommand implements Callable<Integer> {
  /** Ends a bisection, where any lower status would judge the commit. */
  static final int OWN_FAULT = 128;

  private static final int CANNOT_TELL = 125;

  @Parameters(paramLabel = "OUT", description = "The run's output folder.")
  Path out = Path.of("");

  @Option(
      names = "--compiler",
      paramLabel = "PATH",
      description = "In place of the run's compiler.")
  @Nullable String compiler;

  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Lab.Trial trial = Check.run(out, Optional.ofNullable(compiler));
    System.out.println(
        trial.fate().words() + (trial.message().isEmpty() ? "" : ": " + trial.message()));
    return switch (trial.fate()) {
      case FAILS -> 1;
      case PASSES -> 0;
      case FAILS_DIFFERENTLY -> CANNOT_TELL;
    };
  }
}
