package offcut.store.format;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The options of a run, in both kinds of manifest. */
public record SettingsJson(
    Optional<Integer> jobs,
    PlacementJson placement,
    Optional<String> match,
    Optional<Duration> timeout,
    List<String> skipped,
    boolean thorough,
    boolean renameAll,
    Inputs inputs,
    Extras extras,
    Running running,
    Reporting reporting,
    Map<String, String> environment) {

  /** Where tests run. */
  public record PlacementJson(
      Optional<LauncherJson> launcher,
      Optional<Path> workFolder,
      Optional<List<String>> slurm,
      Optional<SandboxJson> sandbox) {}

  /** {@code --no-sandbox} and {@code --allow-write}. */
  public record SandboxJson(boolean confines, List<Path> writable) {}

  /** {@code --launcher}. */
  public record LauncherJson(List<String> command, boolean onlyRuns) {}

  /** {@code --not-c}, {@code --keep-includes} and {@code --deps}. */
  public record Inputs(
      boolean isPlainText, boolean keepsIncludes, Map<String, String> dependencies) {}

  /** The flags of C-Reduce and C-Vise. */
  public record Extras(
      Optional<Integer> alsoInteresting, boolean printsDiffs, double stoppingThreshold) {}

  /** {@code --run} and what goes with it. */
  public record Running(
      Optional<String> run,
      Optional<CommandJson> reference,
      Optional<String> referenceRun,
      Optional<Duration> hang,
      double tolerance,
      int programs,
      Optional<Integer> repeat,
      Optional<String> worse,
      Optional<Double> by) {}

  /** {@code --no-report} and {@code --compilers}. */
  public record Reporting(boolean wanted, List<String> compilers) {}
}
