package offcut.lang.c.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** The parallel and offloaded regions of a program. */
public final class Regions {
  public static final String TO_HOST = "region-to-host";

  private Regions() {}

  /** Removes all directives of one offloaded region, so that it runs on the host. */
  public static Stream<Edit> toHost(Program program) {
    List<Node> regions = outermost(program, DirectiveRegion::offloads);
    return regions.size() < 2 ? Stream.empty() : regions.stream().map(Regions::withoutDirectives);
  }

  static Edit withoutDirectives(Node node) {
    return Edit.all(node.subtree(Kind.CONSTRUCT).map(construct -> Edit.delete(construct.parent())));
  }

  static List<Node> outermost(Program program, Predicate<DirectiveRegion> wanted) {
    return notNested(
        DirectiveRegion.all(program).stream()
            .filter(wanted)
            .map(DirectiveRegion::extent)
            .filter(node -> node.is(Kind.DIRECTED))
            .toList());
  }

  static List<Node> notNested(List<Node> inSourceOrder) {
    List<Node> outer = new ArrayList<>();
    for (Node node : inSourceOrder) {
      if (outer.isEmpty() || !outer.get(outer.size() - 1).contains(node)) {
        outer.add(node);
      }
    }
    return outer;
  }
}
