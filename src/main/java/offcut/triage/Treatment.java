package offcut.triage;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import offcut.core.Refusal;
import offcut.exec.Folders;
import offcut.exec.Runner;
import offcut.pipeline.CompileSubject;
import offcut.pipeline.Progress;
import offcut.pipeline.Reduction;
import offcut.pipeline.Settings;
import offcut.pipeline.Sitting;

/** Reduces the members of groups, each in an output folder of its own, or goes on with that. */
record Treatment(Path out, Census census, Settings settings, Runner runner, Progress progress) {
  /** Holds the results that serve only to tell which group a failure belongs to. */
  private static final String MEMBERS = "members";

  private static final int MOST_TRIED = 3;

  /** One member's trouble leaves the next to be tried, and no group's stops another. */
  Group reduce(Group group, boolean isForGrouping, int jobs, Optional<Duration> limit)
      throws IOException, InterruptedException {
    String remark = group.remark();
    for (Casualty member : Iterables.limit(group.members(), MOST_TRIED)) {
      Path folder = folderOf(member, isForGrouping);
      for (Casualty.Way way : member.ways()) {
        try {
          Reduction.Result result =
              open(way, member, folder, isForGrouping, limit).run(runner, jobs);
          return new Group(
              Stream.concat(
                      Stream.of(member),
                      group.members().stream().filter(other -> !other.equals(member)))
                  .toList(),
              Optional.of(new Group.Reduced(folder, result.files(), result.report().tokens())),
              result.ranOutOfTime() ? "Its time ran out; offcut resume goes on with it." : "");
        } catch (RuntimeException trouble) {
          remark =
              trouble instanceof Refusal refusal
                  ? refusal.unlessFault()
                  : "A fault in offcut: " + trouble;
          progress.note(member.name() + ": " + remark);
        }
      }
    }
    return new Group(group.members(), Optional.empty(), remark);
  }

  private Reduction open(
      Casualty.Way way,
      Casualty member,
      Path folder,
      boolean isForGrouping,
      Optional<Duration> limit)
      throws IOException {
    Sitting sitting = Sitting.within(limit);
    Progress named = progress.about(member.name());
    boolean reports = !isForGrouping && settings.reporting().wanted();
    if (Reduction.hasResultIn(folder)) {
      return reports
          ? Reduction.resumeToReport(folder, sitting, named)
          : Reduction.resume(folder, Optional.empty(), List.of(), sitting, named);
    }
    Folders.delete(folder);
    Map<String, String> dependencies = new TreeMap<>(way.dependencies());
    dependencies.putAll(settings.inputs().dependencies());
    Settings own =
        settings.with(
            new Settings.Inputs(
                settings.inputs().isPlainText(), settings.inputs().keepsIncludes(), dependencies),
            way.running(),
            new Settings.Reporting(reports, settings.reporting().compilers()));
    return Reduction.start(
        new CompileSubject(way.command()), own, Optional.of(folder), sitting, named);
  }

  /** A member that comes to stand for its group moves up to the top. */
  private Path folderOf(Casualty member, boolean isForGrouping) throws IOException {
    String name =
        (census.casualties().indexOf(member) + 1)
            + "-"
            + Ascii.truncate(member.name().replaceAll("[^A-Za-z\\d]+", "-"), 60, "");
    Path top = out.resolve(name);
    Path below = out.resolve(MEMBERS).resolve(name);
    if (!isForGrouping && Files.exists(below) && !Files.exists(top)) {
      Files.move(below, top);
    }
    return isForGrouping && !Files.exists(top) ? below : top;
  }
}
