package offcut.lang.c.types;

import java.util.List;
import java.util.Set;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/** Tells types from values, which the grammar cannot do for a name alone. */
public record Meanings(Program program) {
  private static final Set<String> SIZE_OPERATORS =
      Tokens.words("sizeof alignof _Alignof __alignof __alignof__ noexcept");

  /** Whether it is {@code sizeof} or the like, whose operand is not evaluated. */
  public static boolean isSizeOperator(Node node) {
    return node.is(Kind.UNARY) && SIZE_OPERATORS.contains(node.word(0));
  }

  public static boolean isCallee(Node node) {
    return Call.through(node).isPresent();
  }

  /** All that a name, a named type or a member access may refer to. */
  public List<Entity> of(Node node) {
    return switch (node.kind()) {
      case PART -> program.names().meanings(node);
      case NAME, NAMED_TYPE, MEMBER -> of(node.last());
      default -> List.of();
    };
  }

  /** Whether it is a name that spells a type. */
  public boolean isType(Node node) {
    if (node.is(Kind.NAMED_TYPE)) {
      boolean isArgument = node.parent().parent().is(Kind.TEMPLATE_ARGUMENTS);
      return !isBareTemplate(node)
          && (!isArgument || node.startsWith("typename") || namesType(node));
    }
    return node.is(Kind.NAME) && node.isExpression() && !isBareTemplate(node) && namesType(node);
  }

  private boolean namesType(Node name) {
    return !of(name).isEmpty() && of(name).stream().allMatch(Meanings::isType);
  }

  /** Outside its own definition, a template's name with no arguments is no type. */
  private boolean isBareTemplate(Node node) {
    Node name = node.is(Kind.NAME) ? node : node.last();
    return !name.last().has(Kind.TEMPLATE_ARGUMENTS)
        && of(name).size() == 1
        && of(name).get(0).first().declaration().isTemplate()
        && of(name).get(0).symbols().stream()
            .noneMatch(symbol -> symbol.declaration().node().contains(node));
  }

  private static boolean isType(Entity entity) {
    return switch (entity.role()) {
      case CLASS, ENUM, TYPEDEF, CONSTRUCTOR -> true;
      case TEMPLATE_PARAMETER -> entity.first().node().is(Kind.TYPE_PARAMETER);
      case USING ->
          !entity.underlying().equals(entity)
              && !entity.underlying().symbols().isEmpty()
              && isType(entity.underlying());
      default -> false;
    };
  }

  /**
   * Whether it is an expression that has one type by itself. A function's name has one for each
   * overload, and a local array's may have a variable length.
   */
  boolean isValue(Node node) {
    if (node.is(Kind.NAMED_TYPE)) {
      return namesValue(node);
    }
    if (!node.isExpression()
        || node.is(Kind.INIT_LIST)
        || (node.is(Kind.LITERAL) && !node.startsWith("this"))) {
      return false;
    }
    if (node.is(Kind.NAME, Kind.MEMBER)) {
      boolean isLocalArray =
          of(node).stream().anyMatch(it -> it.isLocal() && it.first().node().has(Kind.DIMENSION));
      return !isLocalArray
          && (namesValue(node)
              || (!isCallee(node)
                  && of(node).stream()
                      .noneMatch(it -> it.role() == Role.FUNCTION || it.role() == Role.USING)));
    }
    return true;
  }

  private boolean namesValue(Node name) {
    return !of(name).isEmpty()
        && of(name).stream()
            .allMatch(
                it -> it.role().isValue() || (it.role() == Role.TEMPLATE_PARAMETER && !isType(it)));
  }

  /** Whether its value may be needed at compile time, where no opaque one would do. */
  boolean mayBeConstant(Node expression) {
    if (isSizeOperator(expression)
        || expression
            .parent()
            .is(Kind.DIMENSION, Kind.LABEL, Kind.TEMPLATE_ARGUMENTS, Kind.TYPE_ID)) {
      return true;
    }
    Node initialised =
        expression.parent().is(Kind.INITIALIZER) ? expression.parent().parent() : expression;
    if (initialised.is(Kind.ENUMERATOR)
        || (initialised.is(Kind.DECLARATOR)
            && new Declaration(initialised.parent()).isAnyOf("constexpr"))) {
      return true;
    }
    return expression.is(Kind.NAME)
        && !isCallee(expression)
        && of(expression).stream().anyMatch(Meanings::isConstant);
  }

  static boolean isConstant(Entity entity) {
    return switch (entity.role()) {
      case ENUMERATOR, TEMPLATE_PARAMETER -> true;
      case VARIABLE ->
          entity.first().declaration().isAnyOf("constexpr")
              || (!entity.isLocal() && entity.first().declaration().isAnyOf("const"));
      default -> false;
    };
  }

  boolean isPack(Node part) {
    return part.is(Kind.PART)
        && of(part).stream()
            .anyMatch(
                it ->
                    it.isLocal()
                        && it.role() != Role.VARIABLE
                        && ListSlots.isPack(it.first().declaration().node()));
  }
}
