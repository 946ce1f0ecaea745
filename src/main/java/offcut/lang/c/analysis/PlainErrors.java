package offcut.lang.c.analysis;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/**
 * Counts the errors that edits most often bring in, and that no class or template can excuse: a
 * pointer where a number must stand or the reverse, and a directive or kernel of the wrong form.
 */
record PlainErrors(Program program) {
  private static final Set<String> FOR_NUMBERS = Tokens.words("* / % << >> & | ^");

  /** A pointer converts to bool, an attribute can make a vector of a number, and auto hides all. */
  private static final List<String> OTHER_TYPES =
      List.of("bool", "Bool", "vector", "auto", "decltype", "typeof");

  long count() {
    return program
            .nodes(Kind.UNARY, Kind.SUBSCRIPT, Kind.MEMBER, Kind.BINARY, Kind.ASSIGNMENT)
            .filter(this::isIllTyped)
            .count()
        + DirectiveRegion.all(program).stream().filter(PlainErrors::lacksItsLoop).count()
        + program.nodes(Kind.CLAUSE).filter(PlainErrors::lacksOperator).count()
        + program.functions().filter(PlainErrors::isKernelWithValue).count()
        + program.nodes(Kind.LITERAL).filter(PlainErrors::isMisplaced).count();
  }

  private boolean isIllTyped(Node node) {
    if (node.children().isEmpty()) {
      return false;
    }
    Optional<Integer> left = depthOf(node.first());
    if (left.isEmpty() || node.is(Kind.MEMBER)) {
      return left.isPresent();
    }
    if (node.is(Kind.UNARY)) {
      return node.startsWith("*") && left.get() == 0;
    }
    if (node.is(Kind.SUBSCRIPT)) {
      // A subscript may have its pointer in the brackets.
      return node.last().children().stream()
          .flatMap(index -> depthOf(index).stream())
          .anyMatch(depth -> (depth == 0) == (left.get() == 0));
    }
    Optional<Integer> right = depthOf(node.last());
    if (right.isEmpty()) {
      return false;
    }
    if (node.is(Kind.BINARY)) {
      return FOR_NUMBERS.contains(Call.operatorOf(node)) && left.get() + right.get() > 0;
    }
    return Call.operatorOf(node).equals("=")
        && (left.get() == 0) != (right.get() == 0)
        && !node.last().startsWith("0");
  }

  /**
   * How many pointers or array bounds lie between an expression and a number. Nothing unless
   * declarations with built-in types alone decide that.
   */
  private Optional<Integer> depthOf(Node node) {
    if (node.children().isEmpty()) {
      return Optional.of(0).filter(any -> node.is(Kind.LITERAL) && node.word(0).matches("\\d+"));
    }
    return switch (node.kind()) {
      case NAME -> declaredDepth(program.names().meanings(node.last()));
      case PARENTHESES -> depthOf(node.last());
      case SUBSCRIPT -> pointedTo(node.first());
      case UNARY ->
          node.startsWith("*")
              ? pointedTo(node.first())
              : depthOf(node.first()).filter(any -> node.startsWith("&")).map(depth -> depth + 1);
      case BINARY ->
          depthOf(node.last())
              .filter(depth -> depth == 0 && depthOf(node.first()).equals(Optional.of(0)));
      default -> Optional.empty();
    };
  }

  private Optional<Integer> pointedTo(Node pointer) {
    return depthOf(pointer).filter(depth -> depth > 0).map(depth -> depth - 1);
  }

  private static Optional<Integer> declaredDepth(List<Entity> meanings) {
    if (meanings.size() != 1 || meanings.get(0).symbols().size() != 1) {
      return Optional.empty();
    }
    Symbol variable = meanings.get(0).first();
    Node declarator = variable.node();

    boolean isNumber =
        variable.role().isValue()
            && declarator.is(Kind.DECLARATOR)
            && !declarator.has(Kind.NESTED)
            && !declarator.has(Kind.PARAMETERS)
            && variable.declaration().type().filter(it -> it.is(Kind.BUILTIN_TYPE)).isPresent()
            && OTHER_TYPES.stream().noneMatch(variable.declaration().node().text()::contains);
    long pointers =
        declarator.children(Kind.POINTER).stream().filter(it -> it.startsWith("*")).count();
    return Optional.of((int) pointers + declarator.children(Kind.DIMENSION).size())
        .filter(any -> isNumber);
  }

  /** A loop construct needs a {@code for} that starts, tests and steps a counter. */
  private static boolean lacksItsLoop(DirectiveRegion region) {
    if (!region.extent().is(Kind.DIRECTED)
        || !region.name().isOfLoop()
        || region.name().movesData()) {
      return false;
    }
    Node statement = region.extent().last();
    if (!statement.startsWith("for")) {
      return statement.is(Kind.EMPTY_STATEMENT, Kind.EXPRESSION_STATEMENT, Kind.LOOP);
    }
    List<String> parts = Splitter.on(';').splitToList(statement.first().text());
    return parts.size() == 3
        && (CharMatcher.anyOf("={)").matchesNoneOf(parts.get(0))
            || CharMatcher.anyOf("<>!").matchesNoneOf(parts.get(1))
            || CharMatcher.anyOf("+-=").matchesNoneOf(parts.get(2)));
  }

  private static boolean lacksOperator(Node clause) {
    return clause.word(0).endsWith("reduction") && !clause.text().contains(":");
  }

  private static boolean isKernelWithValue(FunctionDecl function) {
    return function.body().isPresent()
        && function.returnsValue()
        && !function.declaration().attributes("global").isEmpty();
  }

  /** No standard allows a change of a literal, or 0 as a divisor or as an array's bound. */
  private static boolean isMisplaced(Node literal) {
    Node parent = literal.parent();
    if (literal.startsWith("this")) {
      return false;
    }
    return (parent.is(Kind.ASSIGNMENT, Kind.POSTFIX) && parent.first().equals(literal))
        || (parent.is(Kind.UNARY) && parent.word(0).matches("\\+\\+|--"))
        || (literal.startsWith("0")
            && (parent.is(Kind.DIMENSION) || literal.word(-1).matches("[/%]=?")));
  }
}
