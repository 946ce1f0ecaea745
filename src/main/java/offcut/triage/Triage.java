package offcut.triage;

import static java.util.Comparator.comparing;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import offcut.core.Refusal;
import offcut.exec.Crew;
import offcut.exec.Runner;
import offcut.exec.Site;
import offcut.pipeline.Manifest;
import offcut.pipeline.Progress;
import offcut.pipeline.Settings;
import offcut.pipeline.Sitting;
import offcut.store.Json;
import offcut.store.Manifests;
import offcut.store.OutputFolder;

/** One sitting of a triage: the survey, the grouping, and a reduction for each group. */
public final class Triage {
  private static final int VERSION = 1;
  private static final int JOBS_PER_GROUP = 4;

  /**
   * The manifest of a triage's folder, which is a released format.
   *
   * @param budget for the reductions that only tell which group a failure belongs to
   */
  public record Plan(
      int version, Survey survey, Settings settings, Duration budget, Optional<Census> census) {}

  /** How a sitting ended. */
  public record Result(Census census, List<Group> groups, boolean ranOutOfTime) {}

  private final OutputFolder folder;
  private final Sitting sitting;
  private final Progress progress;
  private final Stopwatch clock = Stopwatch.createStarted();
  private final boolean onlyLists;
  private Plan plan;

  private Triage(
      OutputFolder folder, Plan plan, boolean onlyLists, Sitting sitting, Progress progress) {
    this.folder = folder;
    this.plan = plan;
    this.onlyLists = onlyLists;
    this.sitting = sitting;
    this.progress = progress;
  }

  public static Triage start(
      Survey survey,
      Settings settings,
      Duration budget,
      boolean onlyLists,
      Optional<Path> out,
      Sitting sitting,
      Progress progress) {
    return new Triage(
        OutputFolder.create(out),
        new Plan(VERSION, survey, settings, budget, Optional.empty()),
        onlyLists,
        sitting,
        progress);
  }

  public static boolean isIn(Path out) {
    return Manifests.isOfTriage(Manifests.read(out, Math.max(VERSION, Manifest.VERSION)));
  }

  public static Triage resume(Path out, Sitting sitting, Progress progress) {
    OutputFolder folder = OutputFolder.reopen(out);
    return new Triage(
        folder,
        Manifests.bind(out, Manifests.read(out, VERSION), Plan.class),
        false,
        sitting,
        progress);
  }

  public Path folder() {
    return folder.path();
  }

  public Result run() throws IOException, InterruptedException {
    boolean isFirstSitting = !Files.exists(folder.file(OutputFolder.MANIFEST));
    Json.write(folder.file(OutputFolder.MANIFEST), plan);
    try (Site site = plan.settings.open(sitting, folder.path(), progress)) {
      int jobs = plan.settings.jobsAt(site, sitting);
      Census census = plan.census.isPresent() ? plan.census.get() : survey(site, jobs);
      List<Group> groups = Group.bySignature(census.casualties(), false);
      if (onlyLists || !Files.exists(folder.file(Summary.PAGE))) {
        Summary.write(folder, census, groups);
      }
      if (!onlyLists) {
        groups = treat(new Treatment(folder.path(), census, plan.settings, site, progress), jobs);
        Summary.write(folder, census, groups);
      }
      return new Result(census, groups, timeLeft().filter(Duration::isNegative).isPresent());
    } catch (Refusal refusal) {
      if (isFirstSitting && !refusal.isPassing() && plan.census.isEmpty()) {
        folder.discard();
      }
      throw refusal;
    } finally {
      folder.close();
    }
  }

  private Census survey(Runner runner, int jobs) throws IOException, InterruptedException {
    progress.stage("surveying");
    Census census =
        plan.survey.take(
            new Examiner(
                runner,
                new Crew(jobs),
                plan.settings,
                progress,
                folder.file("built").toAbsolutePath()));
    if (census.passed() == 0 && census.casualties().isEmpty()) {
      throw Refusal.badInput(
          "Nothing could be tried"
              + census.notRun().entrySet().stream()
                  .findFirst()
                  .map(first -> "; for " + first.getKey() + ": " + first.getValue())
                  .orElse(", since the build has no entries."));
    }
    plan = new Plan(VERSION, plan.survey, plan.settings, plan.budget, Optional.of(census));
    Json.write(folder.file(OutputFolder.MANIFEST), plan);
    return census;
  }

  private List<Group> treat(Treatment treatment, int jobs)
      throws IOException, InterruptedException {
    List<Group> all = Group.bySignature(treatment.census().casualties(), true);
    // One search cannot keep a large machine busy, so several run side by side.
    int abreast =
        Math.max(
            1,
            Math.min(
                all.size(),
                jobs / (plan.settings.placement().slurm().isPresent() ? 1 : JOBS_PER_GROUP)));
    Crew crew = new Crew(abreast);
    int share = (jobs + abreast - 1) / abreast;
    Crew.Task<Group, Group> finish =
        group ->
            timeLeft().filter(Duration::isNegative).isPresent()
                ? new Group(
                    group.members(),
                    group.result(),
                    "--max-time came first; offcut resume goes on with it.")
                : treatment.reduce(group, false, share, timeLeft());
    List<Group> groups =
        new ArrayList<>(
            crew.map(all.stream().filter(group -> group.first().isTelling()).toList(), finish));

    List<Group> untold =
        all.stream()
            .filter(group -> !group.first().isTelling())
            .sorted(comparing(group -> group.first().cost()))
            .toList();
    Stopwatch spent = Stopwatch.createStarted();
    List<Group> singles =
        crew.map(
            untold,
            single -> {
              // Half of what is left, so that one slow member cannot starve the rest.
              Duration left =
                  Comparators.min(
                      plan.budget.minus(spent.elapsed()), timeLeft().orElse(plan.budget));
              return left.isNegative()
                  ? single
                  : treatment.reduce(single, true, share, Optional.of(left.dividedBy(2)));
            });
    Predicate<Group> wasTried = group -> group.result().isPresent() || !group.remark().isEmpty();
    List<Group> alike = new ArrayList<>(Group.byResult(singles.stream().filter(wasTried).toList()));
    List<Group> overdue =
        Group.bySignature(
            singles.stream().filter(wasTried.negate()).map(Group::first).toList(), false);
    groups.addAll(crew.map(alike, group -> group.result().isPresent() ? finish.on(group) : group));
    for (Group group : crew.map(overdue, finish)) {
      groups.add(
          new Group(
              group.members(),
              group.result(),
              ("The --budget ran out, so these are grouped by their signature alone. "
                      + group.remark())
                  .strip()));
    }
    return groups;
  }

  private Optional<Duration> timeLeft() {
    return sitting.maxTime().map(limit -> limit.minus(clock.elapsed()));
  }
}
