package offcut.cli;

import static offcut.core.OffcutException.require;

import java.time.Duration;
import java.util.Optional;
import offcut.detect.RunOptions;
import offcut.toolchain.ReferenceLine;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;
import picocli.CommandLine.Option;

/** The options for a failure that shows only after the compile, or only at times. */
final class RunFlags {
  @Option(
      names = "--run",
      paramLabel = "CMD",
      description = "Run this after the compile: the failure is the program's, or a later tool's.")
  Optional<String> run = Optional.empty();

  @Option(
      names = "--reference",
      paramLabel = "CMD",
      description = "A good compile of the same file. Default: another -O level, or offload off.")
  Optional<String> reference = Optional.empty();

  @Option(
      names = "--reference-run",
      paramLabel = "CMD",
      description = "How to run the reference build. Default: as --run.")
  Optional<String> referenceRun = Optional.empty();

  @Option(
      names = "--tolerance",
      paramLabel = "R",
      description = "Numbers in the output are the same if within this relative distance.")
  double tolerance;

  @Option(
      names = "--hang",
      paramLabel = "S",
      description = "The failure is that the last step runs longer than S seconds.")
  Optional<Double> hang = Optional.empty();

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description =
          "A candidate counts if it fails in one of N runs. Default: by the measured rate.")
  Optional<Integer> repeat = Optional.empty();

  @Option(
      names = "--run-jobs",
      paramLabel = "N",
      description = "Programs at a time on a node, for a shared GPU. Default: as --jobs.")
  int runJobs = Integer.MAX_VALUE;

  @Option(
      names = "--worse",
      paramLabel = "MEASURE",
      description =
          "The failure is more registers, spills, stack, code-size, time or memory than under --reference.")
  Optional<String> worse = Optional.empty();

  @Option(
      names = "--by",
      paramLabel = "RATIO",
      description = "How much worse a result must be. Default: half of the original's gap.")
  Optional<Double> by = Optional.empty();

  RunOptions settings(Optional<Command> failing) {
    if (worse.isPresent()) {
      require(
          Signature.Gap.MEASURES.contains(worse.get()),
          "--worse takes one of " + String.join(", ", Signature.Gap.MEASURES) + ".");
      require(
          failing.isPresent() && reference.isPresent(),
          "--worse needs a compiler command after --, and the better build as --reference.");
      require(
          run.isEmpty() && hang.isEmpty() && referenceRun.isEmpty(),
          "--worse measures a compile, so it does not go with --run, --reference-run or --hang.");
    }
    require(
        failing.isPresent() || (run.isEmpty() && hang.isEmpty()),
        "--run and --hang need a compiler command after --; a test script decides by its exit status.");
    require(
        run.isPresent()
            || worse.isPresent()
            || (reference.isEmpty() && referenceRun.isEmpty() && tolerance == 0),
        "--reference, --reference-run and --tolerance need --run, which says how to run the program.");
    return checked(
        failing.flatMap(command -> reference.map(line -> ReferenceLine.parse(line, command))));
  }

  /** Each file gets its own reference later. */
  RunOptions forTriage() {
    require(
        worse.isEmpty(),
        "--worse needs the compile of one source after --, and not a build, a link, C++ modules or a triage.");
    boolean hasReference = reference.isPresent() || referenceRun.isPresent();
    require(run.isPresent() || !hasReference, "--reference and --reference-run need --run.");
    return checked(Optional.empty());
  }

  private RunOptions checked(Optional<Command> good) {
    require(tolerance >= 0 && tolerance < 1, "--tolerance must be at least 0 and below 1.");
    require(repeat.orElse(1) >= 1, "--repeat must be at least 1.");
    require(runJobs >= 1, "--run-jobs must be at least 1.");
    require(by.isEmpty() || worse.isPresent(), "--by needs --worse.");
    require(
        by.map(ratio -> ratio > 1 && ratio < Double.MAX_VALUE).orElse(true),
        "--by must be a number above 1.");
    Optional<Duration> limit = ReductionFlags.seconds("--hang", hang);
    return new RunOptions(
        run,
        good,
        referenceRun,
        limit,
        tolerance,
        runJobs,
        repeat,
        worse.map(name -> new RunOptions.Measure(name, by)));
  }
}
