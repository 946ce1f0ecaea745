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
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.exec.Folders;
import offcut.exec.Runner;
import offcut.input.CommandInput;
import offcut.session.InvocationOptions;
import offcut.session.Session;
import offcut.session.Settings;
import offcut.session.Settings.Reporting;
import offcut.store.OutputFolder;
import offcut.triage.survey.FailingCase;
import offcut.triage.survey.FailingCase.Way;
import offcut.triage.survey.SurveyResult;

/** Reduces the members of groups, each in an output folder of its own, which may be resumed. */
record GroupReducer(
    Path out, SurveyResult survey, Settings settings, Runner runner, int jobs, Progress progress) {
  /** Holds the results that serve only to tell which group a failure belongs to. */
  private static final String MEMBERS = "members";

  private static final int MOST_TRIED = 3;

  /** If one member cannot be reduced, the next is tried. An error becomes the remark. */
  Group reduce(Group group, boolean isForGrouping, Optional<Duration> limit)
      throws IOException, InterruptedException {
    String remark = group.remark();
    boolean reports = !isForGrouping && settings.reporting().wanted();
    for (FailingCase member : Iterables.limit(group.members(), MOST_TRIED)) {
      Path folder = folderOf(member, isForGrouping);
      Progress named = progress.about(member.name());
      for (Way way : member.ways()) {
        try {
          Session.Result result = open(way, folder, reports, limit, named).run(runner, jobs);
          return new Group(
              Stream.concat(Stream.of(member), group.members().stream()).distinct().toList(),
              Optional.of(new Group.Reduced(folder, result.files(), result.figures().tokens())),
              result.ranOutOfTime() ? "Its time ran out; offcut resume goes on with it." : "");
        } catch (OffcutException rejection) {
          remark = rejection.messageOrRethrow();
        } catch (RuntimeException fault) {
          remark = "A fault in offcut: " + fault;
        }
        progress.note(member.name() + ": " + remark);
      }
    }
    return new Group(group.members(), Optional.empty(), remark);
  }

  private Session open(
      Way way, Path folder, boolean reports, Optional<Duration> limit, Progress named)
      throws IOException {
    InvocationOptions invocation = InvocationOptions.within(limit);
    if (Session.hasResultIn(folder)) {
      Reporting more = new Reporting(reports, List.of());
      return Session.resume(folder, Optional.empty(), more, invocation, named);
    }
    Folders.delete(folder);
    Map<String, String> dependencies = new TreeMap<>(way.dependencies());
    dependencies.putAll(settings.dependencies());
    Reporting reporting = new Reporting(reports, settings.reporting().compilers());
    Settings own = settings.with(dependencies, way.running(), reporting);
    CommandInput input = new CommandInput(List.of(way.command()));
    return Session.start(
        input, own, () -> OutputFolder.create(Optional.of(folder)), invocation, named);
  }

  /** The folder of a member that becomes its group's representative moves out of members/. */
  private Path folderOf(FailingCase member, boolean isForGrouping) throws IOException {
    String words = Ascii.truncate(member.name().replaceAll("[^A-Za-z\\d]+", "-"), 60, "");
    String name = (survey.failures().indexOf(member) + 1) + "-" + words;
    Path top = out.resolve(name);
    Path below = out.resolve(MEMBERS).resolve(name);
    if (!isForGrouping && Files.exists(below) && !Files.exists(top)) {
      Files.move(below, top);
    }
    return isForGrouping && !Files.exists(top) ? below : top;
  }
}
