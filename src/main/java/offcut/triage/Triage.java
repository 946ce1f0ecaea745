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
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import offcut.check.FaultVerdict;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.detect.TestOptions;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.exec.Site;
import offcut.session.InvocationOptions;
import offcut.session.Settings;
import offcut.store.OutputFolder;
import offcut.triage.survey.SurveyResult;
import offcut.triage.survey.SurveyRunner;

/**
 * One invocation of a triage: the survey, the grouping, and a reduction for each group.
 *
 * @param onlyLists whether it stops after grouping by signature
 */
public record Triage(
    OutputFolder folder,
    TriageManifest manifest,
    boolean onlyLists,
    InvocationOptions invocation,
    Progress progress) {
  /** One search cannot keep a large machine busy, so several run side by side. */
  private static final int JOBS_PER_GROUP = 4;

  /** How an invocation ended. */
  public record Result(SurveyResult survey, List<Group> groups, boolean ranOutOfTime) {}

  public static Triage resume(Path out, InvocationOptions invocation, Progress progress) {
    OutputFolder folder = OutputFolder.reopen(out);
    return new Triage(folder, TriageManifest.read(out), false, invocation, progress);
  }

  public Result run() throws IOException, InterruptedException {
    Stopwatch clock = Stopwatch.createStarted();
    // A new triage whose input is rejected before the survey ends leaves no folder behind.
    boolean mayDiscard = !Files.exists(folder.file(OutputFolder.MANIFEST));
    manifest.writeTo(folder);
    try (Site site = manifest.settings().open(invocation, folder.path(), progress)) {
      int jobs = manifest.settings().jobsAt(site, invocation);
      Optional<SurveyResult> stored = manifest.result();
      SurveyResult survey = stored.isPresent() ? stored.get() : survey(site, jobs);
      mayDiscard = false;
      List<Group> groups = Group.bySignature(survey.failures(), false);
      if (onlyLists || !Files.exists(folder.file(Summary.PAGE))) {
        Summary.write(folder, survey, groups);
      }
      if (!onlyLists) {
        groups = reduce(survey, site, jobs, clock);
        Summary.write(folder, survey, groups);
      }
      return new Result(survey, groups, isOutOfTime(clock));
    } catch (OffcutException rejection) {
      if (mayDiscard && !rejection.isTransient()) {
        folder.discard();
      }
      throw rejection;
    } finally {
      folder.close();
    }
  }

  private SurveyResult survey(Runner site, int jobs) throws IOException, InterruptedException {
    progress.stage("surveying");
    Path store = folder.file(OutputFolder.BUILT).toAbsolutePath();
    TestOptions options = manifest.settings().testOptions();
    var runner = new SurveyRunner(site, new ParallelExecutor(jobs), options, progress, store);
    SurveyResult result = manifest.survey().take(runner);
    if (result.passed() == 0 && result.failures().isEmpty()) {
      var first = result.notRun().entrySet().stream().findFirst();
      Optional<String> why = first.map(item -> "; for " + item.getKey() + ": " + item.getValue());
      throw OffcutException.badInput(
          "Nothing could be tried" + why.orElse(", since the build has no entries."));
    }
    manifest.with(result).writeTo(folder);
    return result;
  }

  /** Where a signature says too little, each failure is reduced, and the results are compared. */
  private List<Group> reduce(SurveyResult survey, Runner site, int jobs, Stopwatch clock)
      throws InterruptedException {
    Settings settings = manifest.settings();
    List<Group> all = Group.bySignature(survey.failures(), true);
    int leastJobs = settings.placement().slurm().isPresent() ? 1 : JOBS_PER_GROUP;
    int atOnce = Math.max(1, Math.min(all.size(), jobs / leastJobs));
    int jobsEach = (jobs + atOnce - 1) / atOnce;
    ParallelExecutor executor = new ParallelExecutor(atOnce);
    // Unless --anyway is given, only what may be the compiler's fault is reduced.
    Set<FaultVerdict.Fault> stopsAt =
        invocation.stopsAt().isEmpty()
            ? Set.of()
            : Set.of(FaultVerdict.Fault.PROGRAM, FaultVerdict.Fault.ROUNDING);
    var reducer =
        new GroupReducer(folder.path(), survey, settings, site, jobsEach, stopsAt, progress);
    AtomicInteger started = new AtomicInteger();
    ParallelExecutor.Task<Group, List<Group>> finish =
        group ->
            isOutOfTime(clock)
                ? List.of(group.withRemark("--max-time came first; offcut resume goes on with it."))
                : reducer.reduce(
                    announced(group, started, all.size()), false, () -> timeLeft(clock));
    List<Group> specific = all.stream().filter(group -> group.first().isSpecific()).toList();
    List<Group> groups = new ArrayList<>();
    executor.map(specific, finish).forEach(groups::addAll);
    List<Group> vague = new ArrayList<>(all);
    vague.removeIf(group -> group.first().isSpecific());
    vague.sort(comparing(group -> group.first().cost()));
    Duration budgetEnd = clock.elapsed().plus(manifest.budget());
    Duration end = Comparators.min(budgetEnd, invocation.maxTime().orElse(budgetEnd));
    List<Group> blamed =
        new BlameGrouping(settings, site, jobs, stopsAt)
            .of(vague, progress, () -> clock.elapsed().compareTo(end) < 0);
    vague.removeIf(
        single -> blamed.stream().anyMatch(group -> group.members().contains(single.first())));
    executor
        .map(blamed, group -> remarking(group.remark(), finish.on(group)))
        .forEach(groups::addAll);
    ParallelExecutor.Task<Group, List<Group>> reduceForGrouping =
        single -> {
          // Half of what is left, so that one slow member cannot starve the rest.
          Duration limit = end.minus(clock.elapsed()).dividedBy(2);
          return limit.isNegative()
              ? List.of(single)
              : reducer.reduce(single, true, () -> Optional.of(limit));
        };
    List<Group> singles =
        executor.map(vague, reduceForGrouping).stream().flatMap(List::stream).toList();
    Predicate<Group> wasTried =
        group ->
            group.verdict().isPresent() || group.result().isPresent() || !group.remark().isEmpty();
    List<Group> alike = Group.byResult(singles.stream().filter(wasTried).toList());
    executor
        .map(alike, one -> one.result().isPresent() ? finish.on(one) : List.of(one))
        .forEach(groups::addAll);
    var untried = singles.stream().filter(wasTried.negate()).map(Group::first).toList();
    for (List<Group> done : executor.map(Group.bySignature(untried, false), finish)) {
      groups.addAll(
          remarking("The --budget ran out, so these are grouped by their signature alone.", done));
    }
    return groups;
  }

  /** Says how failures were grouped, but not of those that have left for a verdict of their own. */
  private static List<Group> remarking(String remark, List<Group> groups) {
    return groups.stream()
        .map(
            group ->
                group.result().isEmpty() && group.verdict().isPresent()
                    ? group
                    : group.withRemark((remark + " " + group.remark()).strip()))
        .toList();
  }

  /** The total is an upper bound, since groups may yet be merged. */
  private Group announced(Group group, AtomicInteger started, int total) {
    if (!group.first().ways().isEmpty()) {
      progress.note(
          "Group "
              + started.incrementAndGet()
              + " of at most "
              + total
              + ": "
              + group.first().name());
    }
    return group;
  }

  private boolean isOutOfTime(Stopwatch clock) {
    return timeLeft(clock).filter(Duration::isNegative).isPresent();
  }

  private Optional<Duration> timeLeft(Stopwatch clock) {
    return invocation.maxTime().map(limit -> limit.minus(clock.elapsed()));
  }
}
