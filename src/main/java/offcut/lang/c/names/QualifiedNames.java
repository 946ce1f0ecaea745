package offcut.lang.c.names;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** The names of functions and classes, with the namespaces and classes that they stand in. */
public final class QualifiedNames {
  private QualifiedNames() {}

  /**
   * Of a class, an enum or a function's declaration, with no template arguments: {@code
   * md::Force::at}. A lambda has none.
   */
  public static String of(Node node) {
    Optional<Node> name =
        FunctionDecl.of(node).flatMap(FunctionDecl::name).or(() -> node.child(Kind.NAME));
    return name.map(it -> scopeOf(node) + spell(it)).orElse("");
  }

  /** What stands before that name: {@code md::Force::}. An unnamed namespace adds nothing. */
  public static String scopeOf(Node node) {
    Optional<Node> outer = node.enclosing(Kind.NAMESPACE, Kind.CLASS_TYPE);
    return outer.map(it -> it.has(Kind.NAME) ? of(it) + "::" : scopeOf(it)).orElse("");
  }

  private static String spell(Node name) {
    return name.children().stream()
        .map(part -> (part.startsWith("~") ? "~" : "") + Resolver.nameOf(part))
        .collect(joining("::"));
  }
}
