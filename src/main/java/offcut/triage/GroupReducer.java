package offcut.triage;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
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
    Path out,
    SurveyResult survey,
    Settings settings,
    Runner runner,
    int jobs,
    Set<FaultVerdict.Fault> stopsAt,
    Progress progress) {
  /** Holds the results that serve only to tell which group a failure belongs to. */
  private static final String MEMBERS = "members";

  private static final int MOST_TRIED = 3;

  /**
   * If one member cannot be reduced, the next is tried, and an error becomes the remark. A member
   * whose failure is not the compiler's becomes a group of its own, since the others' may still be.
   */
  List<Group> reduce(Group group, boolean isForGrouping, Supplier<Optional<Duration>> limit)
      throws IOException, InterruptedException {
    List<Group> groups = new ArrayList<>();
    List<FailingCase> rest = new ArrayList<>(group.members());
    String remark = group.remark();
    int untriable = 0;
    for (FailingCase member : group.members()) {
      if (untriable == MOST_TRIED
          || (!groups.isEmpty() && limit.get().filter(Duration::isNegative).isPresent())) {
        break;
      }
      Group alone = reduce(member, isForGrouping, limit.get());
      if (alone.result().isPresent()) {
        List<FailingCase> members =
            Stream.concat(Stream.of(member), rest.stream()).distinct().toList();
        groups.add(new Group(members, alone.result(), alone.remark(), alone.verdict()));
        return groups;
      } else if (alone.verdict().isPresent()) {
        groups.add(alone);
        rest.remove(member);
      } else {
        remark = alone.remark().isEmpty() ? remark : alone.remark();
        untriable++;
      }
    }
    if (!rest.isEmpty()) {
      groups.add(new Group(rest, Optional.empty(), remark));
    }
    return groups;
  }

  private Group reduce(FailingCase member, boolean isForGrouping, Optional<Duration> limit)
      throws IOException, InterruptedException {
    String remark = "";
    boolean reports = !isForGrouping && settings.reporting().wanted();
    Path folder = folderOf(member, isForGrouping);
    for (Way way : member.ways()) {
      try {
        Session.Result result =
            open(way, folder, reports, limit, progress.about(member.name())).run(runner, jobs);
        return new Group(
            List.of(member),
            Optional.of(new Group.Reduced(folder, result.files(), result.figures().tokens()))
                .filter(any -> !result.isUnreduced()),
            result.ranOutOfTime() ? "Its time ran out; offcut resume goes on with it." : "",
            result.verdict());
      } catch (OffcutException rejection) {
        remark = rejection.messageOrRethrow();
      } catch (RuntimeException fault) {
        remark = "A fault in offcut: " + fault;
      }
      progress.note(member.name() + ": " + remark);
    }
    return new Group(List.of(member), Optional.empty(), remark);
  }

  private Session open(
      Way way, Path folder, boolean reports, Optional<Duration> limit, Progress named)
      throws IOException {
    InvocationOptions invocation = InvocationOptions.within(limit, stopsAt);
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
