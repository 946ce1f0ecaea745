package offcut.cli;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import offcut.core.Refusal;
import offcut.passes.Passes;
import offcut.pipeline.Settings;
import offcut.toolchain.Command;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a reduction. */
final class Options {
  @Option(
      names = {"-j", "--jobs", "--n"},
      paramLabel = "N",
      description = "Tests at a time. Default: the cores available.")
  int jobs = Runtime.getRuntime().availableProcessors();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "DIR",
      description = "Output folder. Default: offcut-out, offcut-out-2, ...")
  @Nullable Path out;

  @Option(
      names = "--match",
      paramLabel = "REGEX",
      description = "The failure's text, in place of the inferred signature.")
  @Nullable String match;

  @Option(
      names = "--timeout",
      paramLabel = "S",
      description = "Limit for one test. Default: from the first run's time.")
  @Nullable Double timeout;

  @Option(
      names = "--max-time",
      paramLabel = "S",
      description = "Stop after S seconds with the best result so far.")
  @Nullable Double maxTime;

  @Option(names = "--thorough", description = "Search on where the default gives up.")
  boolean thorough;

  @Option(names = "--rename", description = "Shorten all names, not only those of libraries.")
  boolean rename;

  @Option(
      names = "--only",
      paramLabel = "PASS",
      split = ",",
      description = "Use only these passes.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--skip",
      paramLabel = "PASS",
      split = ",",
      description = "Do not use these passes.")
  List<String> skip = new ArrayList<>();

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Write every test to a trace that Perfetto opens.")
  @Nullable Path trace;

  @Option(names = "--no-report", description = "Accepted; offcut writes no report.md yet.")
  boolean noReport;

  @Mixin RunOptions running = new RunOptions();

  /** Takes the compiler command, if that is the entry point. */
  Settings settings(Optional<Command> command) {
    if (match != null && command.isEmpty()) {
      throw Refusal.badInput(
          "--match needs a compiler command after --; a test script decides by its exit status.");
    }
    if (jobs < 1) {
      throw Refusal.badInput("--jobs must be at least 1.");
    }
    return new Settings(
        jobs,
        Optional.ofNullable(out),
        pattern(),
        seconds("--timeout", timeout),
        seconds("--max-time", maxTime),
        Optional.ofNullable(trace),
        passes(),
        thorough,
        rename,
        running.settings(command, jobs));
  }

  private Optional<String> pattern() {
    try {
      return Optional.ofNullable(match).map(regex -> Pattern.compile(regex).pattern());
    } catch (PatternSyntaxException mistake) {
      throw Refusal.badInput(
          "--match is not a regular expression: " + mistake.getDescription() + ".");
    }
  }

  static Optional<Duration> seconds(String option, @Nullable Double value) {
    if (value != null && !(value > 0 && value < Integer.MAX_VALUE)) {
      throw Refusal.badInput(option + " must be a positive number of seconds.");
    }
    return Optional.ofNullable(value)
        .map(seconds -> Duration.ofMillis((long) Math.ceil(seconds * 1000)));
  }

  private List<Passes.Listing> passes() {
    for (String name : Iterables.concat(only, skip)) {
      if (Passes.ALL.stream().noneMatch(pass -> pass.name().equals(name))) {
        throw Refusal.badInput("There is no pass " + name + " (see offcut --list-passes).");
      }
    }
    return Passes.ALL.stream()
        .filter(
            pass -> (only.isEmpty() || only.contains(pass.name())) && !skip.contains(pass.name()))
        .toList();
  }
}
