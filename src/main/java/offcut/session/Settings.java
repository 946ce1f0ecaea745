package offcut.session;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import offcut.core.Progress;
import offcut.detect.RunOptions;
import offcut.detect.TestOptions;
import offcut.exec.RuntimeVariables;
import offcut.exec.Site;
import offcut.exec.local.LocalSite;
import offcut.exec.local.SiteOptions;
import offcut.exec.sandbox.SandboxOptions;
import offcut.exec.slurm.Allocation;
import offcut.exec.slurm.SlurmSite;
import offcut.lang.api.PassOptions;

/**
 * The options that hold for a whole run, also after {@code resume}.
 *
 * @param isPlainText whether the source is read as text, whatever its language
 * @param dependencies the absolute path of each file that a test needs, by its name in a test
 * @param environment the user's variables that steer offload runtimes
 */
public record Settings(
    Optional<Integer> jobs,
    Placement placement,
    Optional<String> match,
    Optional<Duration> timeout,
    PassOptions passes,
    boolean isPlainText,
    Map<String, String> dependencies,
    Extras extras,
    RunOptions running,
    Reporting reporting,
    Map<String, String> environment) {

  /** The manifest of an older release may hold the GPUs that its first invocation had. */
  public Settings {
    environment = RuntimeVariables.withoutGpuBinding(environment);
  }

  /**
   * What the flags of C-Reduce and C-Vise ask for.
   *
   * @param stoppingThreshold the share of the bytes whose removal is enough
   */
  public record Extras(
      Optional<Integer> alsoInteresting, boolean printsDiffs, double stoppingThreshold) {}

  /**
   * Whether to run the experiments and write {@code report.md}.
   *
   * @param compilers those for the table; if none, the versions on PATH
   */
  public record Reporting(boolean wanted, List<String> compilers) {}

  public TestOptions testOptions() {
    int cores = Runtime.getRuntime().availableProcessors();
    int jobsPerCore = placement.slurm().isPresent() ? 1 : Math.max(1, jobs.orElse(1) / cores);
    return new TestOptions(match, timeout, running, dependencies, environment, jobsPerCore);
  }

  /** Opens the place for the tests, by the run's own options unless the invocation has others. */
  public Site open(InvocationOptions invocation, Path out, Progress progress)
      throws IOException, InterruptedException {
    Optional<Integer> tasks = invocation.jobs().or(() -> jobs);
    Placement place = invocation.placement().orElse(Placement.HERE).over(placement);
    return open(place, tasks, out, progress::note);
  }

  /** On a cluster this asks for the user's number of tasks, if any, and may wait in the queue. */
  Site open(Placement place, Optional<Integer> tasks, Path out, Consumer<String> notes)
      throws IOException, InterruptedException {
    // A launcher's nodes are taken to share the output folder.
    Optional<Path> work =
        place.workFolder().or(() -> place.launcher().map(any -> out.toAbsolutePath()));
    SandboxOptions sandbox = place.sandbox().orElse(SandboxOptions.DEFAULT);
    SiteOptions options =
        new SiteOptions(running.programs(), environment, work, place.launcher(), sandbox);
    return place.slurm().isPresent()
        ? new SlurmSite(Allocation.get(place.slurm().get(), tasks, notes), options, notes)
        : new LocalSite(options, notes);
  }

  public int jobsAt(Site site, InvocationOptions invocation) {
    return invocation.jobs().or(() -> jobs).orElse(site.cores());
  }

  public Settings with(
      Map<String, String> otherFiles, RunOptions otherRuns, Reporting otherReporting) {
    return new Settings(
        jobs,
        placement,
        match,
        timeout,
        passes,
        isPlainText,
        otherFiles,
        extras,
        otherRuns,
        otherReporting,
        environment);
  }
}
