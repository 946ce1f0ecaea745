package offcut.lang.c.check;

import java.util.List;
import java.util.stream.Stream;
import offcut.core.Defect;
import offcut.core.Finding;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.lower.Directive;
import offcut.toolchain.message.SourceLine;

/**
 * Finds a directive's loop whose body assigns its counter, its bound or its step. A compiler counts
 * the iterations before the first, so such a loop does something else than it does in plain C.
 */
record LoopForm(Program program, CRegions regions) {
  List<Finding> breaches(Directive directive, List<Node> loops) {
    if (directive.has("seq", "auto")) {
      return List.of();
    }
    Node body = loops.get(loops.size() - 1).last();
    return loops.stream()
        .flatMap(this::controlling)
        .distinct()
        .flatMap(
            variable ->
                variable.uses().stream()
                    .filter(use -> body.contains(use) && isAssigned(SymbolTable.reference(use)))
                    .limit(1)
                    .map(use -> finding(variable, regions.lineOf(use))))
        .toList();
  }

  /** The variables in the test and the increment. A loop over a range has neither. */
  private Stream<Entity> controlling(Node loop) {
    int initEnd = loop.start() + loop.text().indexOf(';');
    return loop.subtree(Kind.NAME)
        .filter(
            name -> name.isExpression() && name.start() > initEnd && !loop.last().contains(name))
        .flatMap(name -> program.names().meaning(name).stream())
        .filter(CRegions::hasAddress);
  }

  private static boolean isAssigned(Node use) {
    Node outer = use.parent();
    return outer.is(Kind.ASSIGNMENT)
        ? outer.first().equals(use)
        : outer.size() == use.size() + 1
            && outer.spelling().matches("(\\+\\+|--) .*|.* (\\+\\+|--)");
  }

  private static Finding finding(Entity variable, SourceLine line) {
    return new Finding(
        Defect.UNDEFINED,
        "the body of a directive's loop changes its counter, its bound or its step",
        variable.name(),
        line.file(),
        line.line());
  }
}
