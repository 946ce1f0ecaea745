package offcut.build.watch;

import static java.util.Comparator.comparingInt;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.toolchain.command.SourceNames;

/**
 * The processes of a build, read from the records that {@code observe.c} describes as they come in.
 */
public final class BuildLog {
  private static final int FIXED_FIELDS = 6;

  private final Map<String, BuildProcess> processes = new LinkedHashMap<>();
  private final List<String> fields = new ArrayList<>();
  private String rest = "";
  private int records;

  /** Takes more of the log, one char for each byte. It may end in the middle of a record. */
  void read(String bytes) {
    List<String> pieces = Splitter.on('\0').splitToList(rest + bytes);
    rest = pieces.get(pieces.size() - 1);
    pieces.subList(0, pieces.size() - 1).forEach(piece -> fields.add(Text.decode(piece)));
    int at = 0;
    for (int end = endOfRecord(at); end <= fields.size(); end = endOfRecord(at)) {
      add(fields.subList(at, end));
      at = end;
    }
    fields.subList(0, at).clear();
  }

  private int endOfRecord(int start) {
    boolean isExit = start < fields.size() && fields.get(start).equals("exit");
    return isExit ? start + 3 : endOfList(endOfList(start + FIXED_FIELDS));
  }

  private int endOfList(int count) {
    return count + 1 + (count < fields.size() ? Integer.parseInt(fields.get(count)) : 0);
  }

  private void add(List<String> entry) {
    String id = entry.get(1);
    records++;
    if (entry.get(0).equals("exit")) {
      BuildProcess.Exit exit = new BuildProcess.Exit(Integer.parseInt(entry.get(2)), records);
      processes.computeIfPresent(id, (same, process) -> process.ending(exit));
      return;
    }
    int variables = FIXED_FIELDS + 1 + Integer.parseInt(entry.get(FIXED_FIELDS));
    Map<String, String> environment = new HashMap<>();
    for (String variable : entry.subList(variables + 1, entry.size())) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(variable);
      environment.put(parts.get(0), parts.get(parts.size() - 1));
    }
    BuildProcess before = processes.get(id);
    processes.put(
        id,
        new BuildProcess(
            id,
            before == null ? entry.get(2) : before.parent(),
            entry.get(0).equals("tool"),
            Instant.ofEpochMilli(Long.parseLong(entry.get(3))),
            Path.of(entry.get(4)),
            entry.get(5),
            List.copyOf(entry.subList(FIXED_FIELDS + 1, variables)),
            environment,
            records,
            Optional.empty()));
  }

  int records() {
    return records;
  }

  /** In the order of their starts. */
  public List<BuildProcess> tools() {
    return processes.values().stream()
        .filter(BuildProcess::isTool)
        .sorted(comparingInt(BuildProcess::started))
        .toList();
  }

  /** The runs of make that no other one has started. */
  public List<BuildProcess> outermostMakes() {
    return processes.values().stream()
        .filter(one -> one.isMake() && ancestorsOf(one).noneMatch(BuildProcess::isMake))
        .toList();
  }

  private Stream<BuildProcess> ancestorsOf(BuildProcess process) {
    return Stream.iterate(
        processes.get(process.parent()), Objects::nonNull, above -> processes.get(above.parent()));
  }

  /**
   * The tools whose failure may have ended a build that has failed, the likeliest first. A probe
   * that is meant to fail is known by an ancestor that has succeeded, or by the tools that start
   * after it.
   */
  public List<BuildProcess> fatal() {
    List<BuildProcess> tools = tools();
    List<BuildProcess> failed = tools.stream().filter(tool -> !tool.succeeded()).toList();
    List<BuildProcess> passedOn = failed.stream().filter(this::isPassedOn).toList();
    int lastStart = tools.stream().mapToInt(BuildProcess::started).max().orElse(0);
    List<BuildProcess> likely = passedOn.isEmpty() ? failed : passedOn;
    return Stream.concat(
            likely.stream().filter(tool -> tool.ended() > lastStart),
            Lists.reverse(likely).stream().filter(tool -> tool.ended() <= lastStart))
        .toList();
  }

  /**
   * The tools that have failed in a build that still runs, the latest first, since probes come
   * early.
   */
  public List<BuildProcess> failedSoFar() {
    return Lists.reverse(tools()).stream()
        .filter(tool -> tool.exit().isPresent() && !tool.succeeded())
        .filter(this::isPassedOn)
        .toList();
  }

  /**
   * The tools that have failed in a pipeline of a shell, as in {@code cc a.c | tee log}, whose
   * status is that of its last command.
   */
  public List<BuildProcess> hiddenByPipes() {
    return tools().stream().filter(tool -> !tool.succeeded() && isPiped(tool)).toList();
  }

  /** Whether no process above a failed tool has got over that failure. */
  private boolean isPassedOn(BuildProcess tool) {
    return ancestorsOf(tool).noneMatch(BuildProcess::succeeded);
  }

  private boolean isPiped(BuildProcess tool) {
    boolean isOfShell = ancestorsOf(tool).limit(1).noneMatch(BuildProcess::isMake);
    return isOfShell
        && processes.values().stream()
            .anyMatch(
                other ->
                    !other.isTool()
                        && other.parent().equals(tool.parent())
                        && other.ended() > tool.ended()
                        && (other.started() < tool.ended() || isFilter(other)));
  }

  /** The end of a pipeline may be so slow to start that a quick failure is over by then. */
  private static boolean isFilter(BuildProcess process) {
    return SourceNames.withoutFolder(process.executable()).equals("tee");
  }
}
