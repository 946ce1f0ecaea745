package offcut.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Builds that are only described, for the tests of what reads them. */
final class Trees {
  private Trees() {}

  /** The steps of these command lines, all in one folder. */
  static BuildGraph graph(Path folder, String... lines) {
    BuildGraph graph = new BuildGraph(UnaryOperator.identity());
    graph.add(Stream.of(lines).flatMap(line -> BuildCommand.in(line, folder).stream()).toList());
    return graph;
  }

  /** The opened link of the program "app". */
  static OpenLink open(Path folder, String... lines) throws Exception {
    BuildGraph graph = graph(folder, lines);
    Build build =
        new Build() {
          @Override
          public Optional<BuildStep> stepFor(Path output) {
            return graph.stepFor(output);
          }

          @Override
          public Path fileOf(Path output) {
            return output;
          }

          @Override
          public List<Archived> membersOf(Path archive) {
            return ((BuildStep.Archive) graph.stepFor(archive).orElseThrow())
                .members().stream()
                    .map(object -> new Archived(object.getFileName().toString(), object, object))
                    .toList();
          }
        };
    return LinkOpener.open(
        (BuildStep.Link) graph.stepFor(folder.resolve("app")).orElseThrow(), build);
  }
}
