package offcut.lang.c.names;

import java.util.List;
import java.util.Optional;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** A view of a function's declaration or definition, or of a lambda. */
public record FunctionDecl(Node node, Optional<Node> parameterList, Optional<Node> body) {
  public static Optional<FunctionDecl> of(Node node) {
    if (node.is(Kind.LAMBDA)) {
      return Optional.of(
          new FunctionDecl(node, node.child(Kind.PARAMETERS), node.child(Kind.BLOCK)));
    }
    if (!node.is(Kind.DECLARATION) || new Declaration(node).isAnyOf("typedef")) {
      return Optional.empty();
    }
    Optional<Node> body =
        node.child(Kind.FUNCTION_BODY).flatMap(definition -> definition.child(Kind.BLOCK));
    return node.child(Kind.DECLARATOR)
        .flatMap(declarator -> new Declarator(declarator).parameters())
        .map(list -> new FunctionDecl(node, Optional.of(list), body));
  }

  /** The function or lambda in whose body or parameter list a node stands. */
  public static Optional<FunctionDecl> around(Node inner) {
    for (Node node = inner.parent(); !node.isRoot(); node = node.parent()) {
      Optional<FunctionDecl> function = of(node);
      if (function.isPresent()) {
        return function;
      }
    }
    return Optional.empty();
  }

  /** The function that holds this lambda or local class's member, or else this one. */
  public FunctionDecl outermost() {
    return around(node).map(FunctionDecl::outermost).orElse(this);
  }

  public Declaration declaration() {
    return new Declaration(node);
  }

  public Optional<Node> name() {
    return node.child(Kind.DECLARATOR).flatMap(declarator -> new Declarator(declarator).name());
  }

  public boolean isMain() {
    return node.parent().isRoot() && name().filter(name -> name.text().equals("main")).isPresent();
  }

  /** The parameters; none for {@code (void)}. */
  public List<Node> parameters() {
    return parameterList
        .filter(list -> list.size() != 3 || !list.word(1).equals("void"))
        .map(Node::children)
        .orElse(List.of());
  }

  /** Its own return statements, not those of lambdas inside it. */
  public List<Node> returns() {
    return body.stream()
        .flatMap(block -> block.subtree(Kind.RETURN_STATEMENT))
        .filter(statement -> around(statement).orElseThrow().node == node)
        .toList();
  }

  public Optional<Node> trailingReturn() {
    return node.child(Kind.DECLARATOR).orElse(node).child(Kind.TRAILING_RETURN);
  }

  public boolean deducesReturnType() {
    return trailingReturn().isEmpty()
        && (node.is(Kind.LAMBDA) || declaration().type().filter(FunctionDecl::isAuto).isPresent());
  }

  private static boolean isAuto(Node type) {
    return type.startsWith("auto") || type.spelling().equals("decltype ( auto )");
  }

  /** Whether it is declared to return a value, so that its body needs a return statement. */
  public boolean returnsValue() {
    Node typed = trailingReturn().map(Node::first).orElse(node);
    Declaration result = new Declaration(typed);
    if (result.type().isEmpty()) {
      // Of the functions with no return type, only a conversion operator returns a value.
      return name().filter(name -> name.last().has(Kind.TYPE_ID)).isPresent();
    }
    boolean pointer =
        typed.child(Kind.DECLARATOR).filter(declarator -> declarator.has(Kind.POINTER)).isPresent();
    return !deducesReturnType() && (pointer || !result.hasType("void"));
  }
}
