package offcut.lang.c.replay;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** The statements of a program that may be the one that goes wrong. */
public final class Regions {
  public static final String TO_HOST = "region-to-host";
  private static final int MOST_LOOPS = 8;

  private Regions() {}

  /** Removes all directives of one offloaded region, so that it runs on the host. */
  public static Stream<Edit> toHost(Program program) {
    List<Node> regions = outermost(program, DirectiveRegion::offloads);
    return regions.size() < 2 ? Stream.empty() : regions.stream().map(Regions::withoutDirectives);
  }

  static Edit withoutDirectives(Node node) {
    return Edit.all(node.subtree(Kind.CONSTRUCT).map(construct -> Edit.delete(construct.parent())));
  }

  /**
   * The offloaded regions, or else the parallel ones, or else the loops that call nothing of the
   * program's.
   */
  static List<Node> suspects(Program program) {
    List<Node> regions = outermost(program, DirectiveRegion::offloads);
    if (regions.isEmpty()) {
      regions = outermost(program, it -> it.name().isConcurrent());
    }
    if (!regions.isEmpty() || OffloadModel.of(program).contains(OffloadModel.KERNELS)) {
      return regions;
    }
    List<Node> loops =
        program
            .ownCode()
            .nodes(Kind.LOOP)
            .filter(
                loop ->
                    !CodeEdits.mentions(loop, program, entity -> entity.role() == Role.FUNCTION))
            .toList();
    // An optimiser has the most to do where there is the most arithmetic on arrays.
    return notNested(loops).stream()
        .sorted(Comparator.comparingLong(loop -> -loop.subtree(Kind.SUBSCRIPT).count()))
        .limit(MOST_LOOPS)
        .toList();
  }

  private static List<Node> outermost(Program program, Predicate<DirectiveRegion> wanted) {
    return notNested(
        DirectiveRegion.all(program).stream()
            .filter(wanted)
            .map(DirectiveRegion::extent)
            .filter(node -> node.is(Kind.DIRECTED))
            .toList());
  }

  private static List<Node> notNested(List<Node> inSourceOrder) {
    List<Node> outer = new ArrayList<>();
    for (Node node : inSourceOrder) {
      if (outer.isEmpty() || !outer.get(outer.size() - 1).contains(node)) {
        outer.add(node);
      }
    }
    return outer;
  }
}
