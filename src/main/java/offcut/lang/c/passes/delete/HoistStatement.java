package offcut.lang.c.passes.delete;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.api.Pass;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Replaces a statement by one of its parts: {@code if (c) a(); else b();} becomes {@code c;},
 * {@code a();} or {@code b();}. It also removes braces that are not needed.
 */
public final class HoistStatement implements Pass<Program> {
  @Override
  public Stream<Edit> edits(Program program) {
    Stream<Edit> compounds =
        program
            .nodes(Kind.IF_STATEMENT, Kind.LOOP, Kind.SWITCH_STATEMENT, Kind.TRY_STATEMENT)
            .flatMap(outer -> outer.children().stream().flatMap(child -> hoist(child, outer)));
    Stream<Node> blocks = program.nodes(Kind.BLOCK).filter(HoistStatement::hasOptionalBraces);
    return Stream.concat(compounds, blocks.map(block -> Edit.hoist(block.inside(), block)));
  }

  private static boolean hasOptionalBraces(Node block) {
    return block.parent().is(Kind.BLOCK, Kind.OPAQUE)
        || (block.children().size() == 1 && block.parent().kind().isStatement());
  }

  private static Stream<Edit> hoist(Node child, Node outer) {
    if (child.is(Kind.CONDITION)) {
      return child.children().stream()
          .filter(Node::isExpression)
          .map(test -> Edit.replace(outer, test.text() + ";"));
    }
    if (!child.kind().isStatement()) {
      return Stream.empty();
    }
    Span kept = child.is(Kind.BLOCK) && outer.parent().is(Kind.BLOCK) ? child.inside() : child;
    Stream<Edit> withVariable =
        outer.items(Kind.CONDITION).stream()
            .filter(part -> part.is(Kind.DECLARATION))
            .map(variable -> hoistWithVariable(kept, variable, outer));
    return Stream.concat(Stream.of(Edit.hoist(kept, outer)), withVariable);
  }

  /** Keeps the loop variable: {@code for (int x : v) f(x);} becomes {@code int x = v[0]; f(x);}. */
  private static Edit hoistWithVariable(Span body, Node variable, Node outer) {
    String declaration = variable.text();
    Optional<Node> range = variable.last().child(Kind.INITIALIZER).filter(i -> i.startsWith(":"));
    if (range.isPresent()) {
      String declarator = declaration.substring(0, range.get().start() - variable.start());
      declaration = declarator + "= " + range.get().first().text() + "[0]";
    }
    return hoistAfter(declaration, body, outer);
  }

  private static Edit hoistAfter(String declaration, Span body, Node outer) {
    boolean inBlock = outer.parent().is(Kind.BLOCK);
    String opening = (inBlock ? "" : "{") + declaration + ";\n";
    return Edit.replace(Span.of(outer.start(), body.start()), opening)
        .and(Edit.replace(Span.of(body.end(), outer.end()), inBlock ? "" : "}"));
  }

  /** {@code for (int i = 0; i < 8; i++) f(i);} becomes {@code int i = 7; f(i);}. */
  public static Stream<Edit> lastIteration(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node loop :
        program.nodes(Kind.LOOP).filter(it -> !it.parent().is(Kind.DIRECTED)).toList()) {
      List<Node> parts = loop.items(Kind.CONDITION);
      Optional<Node> first =
          parts.stream()
              .limit(1)
              .filter(part -> part.is(Kind.DECLARATION))
              .flatMap(part -> part.last().items(Kind.INITIALIZER).stream())
              .findFirst();
      if (first.isPresent()
          && parts.size() == 3
          && parts.get(1).spelling().matches("\\w+ <=? (0|[1-9]\\d{0,8})")) {
        int bound =
            Integer.parseInt(parts.get(1).word(2)) - (parts.get(1).word(1).equals("<") ? 1 : 0);
        String declaration =
            program.text(parts.get(0), Edit.replace(first.get(), Integer.toString(bound)));
        edits.add(hoistAfter(declaration, loop.last(), loop));
      }
    }
    return edits.stream();
  }
}
