package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.passes.rewrite.ReduceConstants;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.search.Cancellation;

/**
 * Rewrites a function's body with {@link PlainExpressions}. Each simple statement gets a line of
 * its own, so that one which does not compile can be told by its number.
 */
record PlainStatements(PlainTypes types, Variables variables, PlainExpressions expressions) {
  private static final Pattern KEPT_SPECIFIER =
      Pattern.compile(".*(static|volatile|shared|_Atomic|thread).*");

  String of(Node node) {
    Cancellation.check();
    return switch (node.kind()) {
      case BLOCK -> node.children().stream().map(this::of).collect(joining("", "{\n", "}\n"));
      case DECLARATION -> declaration(node);
      case RETURN_STATEMENT -> (node.children().isEmpty() ? "" : result(node.first())) + ";\n";
      case TRY_STATEMENT -> of(node.first());
      case DIRECTIVE -> directive(node);
      case DIRECTED -> of(node.first()) + of(node.last());
      case CONDITION -> condition(node) + "\n";
      case ASM_OPERANDS, INDEX ->
          Value.rebuild(node, it -> it.is(Kind.INDEX) ? it.text() : part(it));
      default ->
          node.kind().isStatement()
              ? Value.rebuild(node, this::part).replaceFirst("^if constexpr", "if") + "\n"
              : "";
    };
  }

  private String part(Node child) {
    return child.isExpression() ? expressions.of(child).text() : of(child);
  }

  /** A value that was returned is stored, since a region or a kernel can return none. */
  private String result(Node expression) {
    Value value = expressions.of(expression);
    if (value.type().isPointer() || value.type().spelling().equals("void")) {
      return expressions.opaqueCall(PlainType.of("void"), List.of(expression)).text();
    }
    return variables
            .valueOf(new Variables.Place("result", "result", value.type(), List.of()), false)
            .text()
        + " = "
        + value.text();
  }

  private String condition(Node node) {
    Optional<Node> range =
        node.subtree(Kind.INITIALIZER).filter(it -> it.startsWith(":")).findFirst();
    if (range.isPresent()) {
      return "(; " + expressions.of(range.get().last()).text() + ";)";
    }
    return Value.rebuild(
        node,
        child ->
            child.is(Kind.DECLARATION)
                ? of(child).lines().findFirst().orElse("").replaceFirst(";$", "")
                : part(child));
  }

  private String declaration(Node node) {
    String specifiers =
        node.children().stream()
            .filter(child -> child.is(Kind.SPECIFIER, Kind.ATTRIBUTE))
            .map(Node::spelling)
            .filter(KEPT_SPECIFIER.asMatchPredicate())
            .map(word -> word + " ")
            .collect(joining());
    StringBuilder out = new StringBuilder();
    for (Symbol symbol : types.program().names().declaredBy(node)) {
      if (symbol.role() == Role.VARIABLE
          && symbol.node().is(Kind.DECLARATOR)
          && types.constant(symbol.entity()).isEmpty()) {
        variable(symbol, specifiers).ifPresent(line -> out.append(line).append(";\n"));
      }
    }
    return out.toString();
  }

  private Optional<String> variable(Symbol symbol, String specifiers) {
    Optional<Node> value =
        symbol
            .node()
            .child(Kind.INITIALIZER)
            .filter(it -> !it.children().isEmpty())
            .map(Node::last);
    if (variables.isObject(symbol.entity()) && specifiers.contains("shared")) {
      // Its size is not known, and is what such an object most often fails by.
      String name = variables.declare(symbol.entity(), types.guessed().withPointers(1));
      return Optional.of(
          specifiers + types.guessed().declare(name) + "[" + ReduceConstants.LARGE_BOUND + "]");
    }
    if (variables.isObject(symbol.entity())) {
      // What is computed for a constructor may be what fails.
      return value
          .filter(it -> !it.is(Kind.LAMBDA) && it.size() > 2)
          .map(
              it ->
                  expressions
                      .opaqueCall(
                          PlainType.of("void"),
                          it.is(Kind.ARGUMENTS, Kind.INIT_LIST) ? it.children() : List.of(it))
                      .text());
    }
    PlainType type = types.of(symbol);
    List<Node> dimensions = symbol.node().children(Kind.DIMENSION);
    String bounds =
        dimensions.stream()
            .map(
                it ->
                    "["
                        + (it.children().isEmpty() ? "1" : expressions.of(it.first()).index())
                        + "]")
            .collect(joining());
    String initializer = "";
    if (value.isPresent() && dimensions.isEmpty()) {
      Value initial = initialValue(value.get(), type, symbol.declaration().hasType("auto"));
      type = symbol.declaration().hasType("auto") ? initial.type() : type;
      initializer = " = " + initial.text();
    }
    String name = variables.declare(symbol.entity(), type.withPointers(dimensions.size()));
    return Optional.of(specifiers + type.declare(name) + bounds + initializer);
  }

  private Value initialValue(Node value, PlainType type, boolean isDeduced) {
    if (value.is(Kind.ARGUMENTS, Kind.INIT_LIST)) {
      return value.children().size() == 1
          ? initialValue(value.first(), type, isDeduced)
          : expressions.opaqueCall(type, value.children());
    }
    return isDeduced ? expressions.of(value, type.isPointer()) : expressions.as(type, value);
  }

  String directive(Node node) {
    return "\n"
        + (node.has(Kind.CONSTRUCT) ? clauses(node).replaceFirst("^# ", "#") : node.text().strip())
        + "\n";
  }

  private String clauses(Node node) {
    if (!node.is(Kind.CLAUSE_ITEM) || node.children().isEmpty()) {
      return node.is(Kind.MODIFIERS) ? node.spelling() : Value.rebuild(node, this::clauses);
    }
    Node item = node.first();
    boolean isKeyword =
        item.is(Kind.NAME) && types.program().names().meanings(item.last()).isEmpty();
    return isKeyword || !item.isExpression()
        ? item.spelling()
        : expressions.of(item, item.is(Kind.NAME, Kind.MEMBER)).text();
  }
}
