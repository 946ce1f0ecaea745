package offcut.build;

import com.google.common.collect.FluentIterable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The steps of a build, by the file that each makes. Tracing, links and triage all ask this. */
public final class BuildGraph {
  private final UnaryOperator<Path> locate;
  private final Map<Path, BuildStep> steps = new LinkedHashMap<>();

  /**
   * The function gives the path of a file that a step reads: its own, or a copy's if it is gone.
   */
  public BuildGraph(UnaryOperator<Path> locate) {
    this.locate = locate;
  }

  /**
   * Adds the commands of one account of the build. Of those that make one file the last holds, but
   * an archive gets the members of all. What an earlier account has said of a file stays.
   */
  public synchronized void add(List<BuildCommand> commands) {
    Map<Path, BuildStep> more = new LinkedHashMap<>();
    for (BuildCommand command : commands) {
      BuildStep.in(command, locate)
          .forEach(step -> more.merge(step.output(), step, BuildGraph::followedBy));
    }
    more.forEach(steps::putIfAbsent);
  }

  private static BuildStep followedBy(BuildStep earlier, BuildStep later) {
    if (earlier instanceof BuildStep.Archive first && later instanceof BuildStep.Archive second) {
      List<Path> all =
          Stream.concat(first.members().stream(), second.members().stream()).distinct().toList();
      return new BuildStep.Archive(later.output(), all);
    }
    return later;
  }

  public synchronized Optional<BuildStep> stepFor(Path output) {
    return Optional.ofNullable(steps.get(output.normalize()));
  }

  /** All steps of one kind. */
  public synchronized <T extends BuildStep> List<T> all(Class<T> kind) {
    return FluentIterable.from(steps.values()).filter(kind).toList();
  }
}
