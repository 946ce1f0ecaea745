package offcut.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Refusal;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.pipeline.RunSettings;
import offcut.toolchain.Command;
import offcut.toolchain.Language;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for a failure that shows only after the compile, or only at times. */
final class RunOptions {
  @Option(
      names = "--run",
      paramLabel = "CMD",
      description = "Run this after the compile: the failure is the program's, or a later tool's.")
  @Nullable String run;

  @Option(
      names = "--reference",
      paramLabel = "CMD",
      description = "A good compile of the same file. Default: another -O level, or offload off.")
  @Nullable String reference;

  @Option(
      names = "--reference-run",
      paramLabel = "CMD",
      description = "How to run the reference build. Default: as --run.")
  @Nullable String referenceRun;

  @Option(
      names = "--tolerance",
      paramLabel = "R",
      description = "Numbers in the output are the same if within this relative distance.")
  double tolerance;

  @Option(
      names = "--hang",
      paramLabel = "S",
      description = "The failure is that the last step runs longer than S seconds.")
  @Nullable Double hang;

  @Option(
      names = "--repeat",
      paramLabel = "N",
      description =
          "A candidate counts if it fails in one of N runs. Default: by the measured rate.")
  @Nullable Integer repeat;

  @Option(
      names = "--run-jobs",
      paramLabel = "N",
      description = "Programs at a time, for a shared GPU. Default: as --jobs.")
  @Nullable Integer runJobs;

  RunSettings settings(Optional<Command> command, int jobs) {
    require(
        command.isPresent() || (run == null && hang == null),
        "--run and --hang need a compiler command after --; a test script decides by its exit status.");
    require(
        run != null || (reference == null && referenceRun == null && tolerance == 0),
        "--reference, --reference-run and --tolerance need --run, which says how to run the program.");
    require(tolerance >= 0 && tolerance < 1, "--tolerance must be at least 0 and below 1.");
    require(repeat == null || repeat >= 1, "--repeat must be at least 1.");
    require(runJobs == null || runJobs >= 1, "--run-jobs must be at least 1.");
    return new RunSettings(
        Optional.ofNullable(run),
        Optional.ofNullable(reference)
            .flatMap(line -> command.map(failing -> reference(line, failing))),
        Optional.ofNullable(referenceRun),
        Options.seconds("--hang", hang),
        tolerance,
        runJobs == null ? jobs : runJobs,
        Optional.ofNullable(repeat));
  }

  private static Command reference(String line, Command failing) {
    List<String> words = new ArrayList<>(ShellWords.split(line));
    require(
        !words.isEmpty() && words.equals(ShellWords.toRun(line)),
        "--reference must be one compiler command, with no shell syntax but quotes.");
    if (words.stream()
        .noneMatch(
            word ->
                word.endsWith(failing.fileName())
                    || (!word.startsWith("-") && Language.ofFile(word).isPresent()))) {
      words.add(failing.source().toString());
    }
    Executables.requireCompiler(words.get(0));
    Command good = Command.parse(words, failing.origin().folder());
    require(
        good.fileName().equals(failing.fileName()),
        "--reference compiles "
            + good.fileName()
            + ", and must compile "
            + failing.fileName()
            + " as the failing command does.");
    return good;
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw Refusal.badInput(message);
    }
  }
}
