package offcut.lang.c.extract;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;
import offcut.lang.c.types.Meanings;

/**
 * Writes expressions for a {@link CodeWriter}. Operators on built-in types stay, and so do the
 * compiler's built-in functions and those of the C library, since a back end fails on those.
 */
record ExpressionWriter(CodeWriter code) {
  String write(Node node) {
    Optional<Long> value =
        code.facts.valueOf(node).filter(any -> !node.is(Kind.LITERAL) && usesForeign(node));
    if (value.isPresent()) {
      return value.get() < 0 ? "(" + value.get() + ")" : value.get().toString();
    }
    String text =
        switch (node.kind()) {
          case NAME -> name(node);
          case LITERAL -> node.startsWith("this") ? self(node) : node.text().replace('\n', ' ');
          case MEMBER -> member(node);
          case CALL -> call(node);
          case LAUNCH ->
              code.isForeign(node.first()) ? opaque(node, node.last().children()) : code.copy(node);
          case CAST -> cast(node);
          case NEW_EXPRESSION -> newObject(node);
          case EXPANSION -> usesForeign(node) ? write(node.first()) : code.copy(node);
          case ASSIGNMENT -> assignment(node);
          case CONDITIONAL ->
              CodeWriter.copy(
                  node, part -> part.equals(node.first()) ? as(CType.BOOL, part) : write(part));
          case BINARY, UNARY, POSTFIX, SUBSCRIPT -> operation(node);
          default -> code.copy(node);
        };
    boolean isCondition = node.parent().is(Kind.CONDITION) && !node.parent().word(-1).equals("for");
    return isCondition && code.isStandIn(node)
        ? code.opaque.callWith(CType.BOOL, node, text)
        : text;
  }

  /** Converts a value, or a list of a constructor's arguments, where no compiler now would. */
  String as(CType wanted, Node value) {
    if (value.is(Kind.ARGUMENTS, Kind.INIT_LIST)) {
      return code.isStandIn(wanted) ? code.opaque.call(wanted, value.children()) : code.copy(value);
    }
    Optional<CType> actual = code.facts.typeOf(value);
    if (actual
            .filter(it -> it.core().equals(wanted.core()) && it.isIndirect() == wanted.isIndirect())
            .isPresent()
        || TypeNames.isClosure(wanted)) {
      return code.write(value);
    }
    if (code.isStandIn(wanted) || code.isStandIn(value)) {
      return code.opaque.call(wanted, List.of(value));
    }
    boolean isOtherPointer =
        wanted.isIndirect()
            && !wanted.isReference()
            && !code.types.isKept(wanted)
            && actual.filter(it -> it.sort() == CType.Sort.CLASS).isPresent();
    return isOtherPointer
        ? "(" + code.types.spell(wanted.decayed()) + ")(" + code.write(value) + ")"
        : code.write(value);
  }

  private boolean usesForeign(Node node) {
    return node.subtree(Kind.NAME).anyMatch(code::isForeign);
  }

  private CType typeOf(Node node) {
    boolean isDiscarded = node.parent().is(Kind.EXPRESSION_STATEMENT);
    return isDiscarded
        ? CType.VOID
        : code.facts.typeOf(node).or(() -> wantedOf(node)).orElse(CType.INT);
  }

  /** The type of the variable that a value goes into, for a value whose own type is not known. */
  private Optional<CType> wantedOf(Node value) {
    Node outer = value.parent();
    boolean isStored = outer.is(Kind.ASSIGNMENT) && outer.last().equals(value);
    return isStored || outer.is(Kind.INITIALIZER)
        ? code.facts.typeOf(isStored ? outer.first() : outer.parent()).map(CType::decayed)
        : Optional.empty();
  }

  private String opaque(Node node, List<Node> operands) {
    return prefixed(code.opaque.call(typeOf(node), operands), node);
  }

  /** Parenthesises a unary expression that takes the place of a postfix one. */
  private static String prefixed(String text, Node place) {
    Node outer = place.parent();
    boolean isOperand =
        outer.is(Kind.CALL, Kind.MEMBER, Kind.SUBSCRIPT, Kind.POSTFIX)
            && outer.first().equals(place);
    return isOperand && !Character.isLetter(text.charAt(0)) && text.charAt(0) != '_'
        ? "(" + text + ")"
        : text;
  }

  private String name(Node node) {
    if (!code.isForeign(node)) {
      return code.copy(node);
    }
    if (code.meanings.isType(node)) {
      return code.types.spell(code.facts.typeOf(node).orElse(CType.INT));
    }
    return node.parent().is(Kind.DIMENSION, Kind.LABEL)
            && code.meanings.of(node).stream().noneMatch(it -> it.role().isValue())
        ? "1"
        : variable(node, node.last().word(0));
  }

  private String variable(Node use, String name) {
    CType type = code.facts.typeOf(use).orElse(CType.INT);
    return prefixed(
        code.boundary
            .variable(use, name, type)
            .orElseGet(() -> code.opaque.call(type.value().inside(CType.REFERENCE), List.of())),
        use);
  }

  private String self(Node node) {
    CType unknown = new CType("Self", CType.Sort.CLASS, 0, 1, List.of(CType.POINTER));
    return code.boundary
        .variable(node, "self", code.facts.typeOf(node).orElse(unknown))
        .orElse("this");
  }

  /** A field of a stand-in is added to it. */
  private String member(Node node) {
    Node object = node.first();
    if (object.is(Kind.NAME) && code.meanings.of(object).isEmpty() && !code.isForeign(object)) {
      // The compiler declares it, as it does threadIdx.
      return node.text();
    }
    String name = node.last().last().word(0);
    Optional<CType> owner =
        code.facts
            .typeOf(object)
            .filter(it -> it.sort() == CType.Sort.CLASS && !code.types.isKept(it));
    if (object.startsWith("this") && object.size() == 1 && code.isForeign(node.last())) {
      return variable(node, name);
    }
    if (owner.isEmpty()) {
      boolean isInherited = !code.meanings.of(node).isEmpty() && code.isForeign(node.last());
      return isInherited ? opaque(node, List.of(object)) : code.copy(node);
    }
    CType type = code.facts.typeOf(node).orElse(CType.INT);
    if (code.types.isKept(type) || (owner.get().isObject() && object.wordAfter().equals("->"))) {
      return prefixed(
          code.opaque.call(type.value().inside(CType.REFERENCE), List.of(object)), node);
    }
    code.types.standIns().addField(owner.get(), name, type);
    return write(object) + object.wordAfter() + name;
  }

  private String assignment(Node node) {
    Optional<CType> target = code.facts.typeOf(node.first());
    if (target.isEmpty() || !node.first().wordAfter().equals("=") || code.isStandIn(node.first())) {
      return operation(node);
    }
    return write(node.first()) + " = " + as(target.get().value(), node.last());
  }

  /** An operator is a call if an operand is a stand-in. */
  private String operation(Node node) {
    List<Node> operands =
        node.is(Kind.SUBSCRIPT)
            ? Stream.concat(Stream.of(node.first()), node.last().children().stream()).toList()
            : node.children();
    if (Meanings.isSizeOperator(node) && node.word(1).equals("...") && usesForeign(node)) {
      return "1";
    }
    boolean isBuiltIn =
        node.is(Kind.UNARY)
            && (node.startsWith("&") || node.startsWith("throw") || Meanings.isSizeOperator(node));
    return !isBuiltIn && operands.stream().anyMatch(code::isStandIn)
        ? opaque(node, operands)
        : code.copy(node);
  }

  private String cast(Node node) {
    Optional<CType> target = code.facts.typeOf(node);
    Node operand =
        node.last().is(Kind.PARENTHESES) && !node.last().children().isEmpty()
            ? node.last().first()
            : node.last();
    boolean converts =
        code.isStandIn(node) || (code.isStandIn(operand) && target.filter(CType::isVoid).isEmpty());
    if (converts
        || target
            .filter(
                it ->
                    it.sort() == CType.Sort.CLASS
                        && !code.types.isKept(it)
                        && node.startsWith("static_cast"))
            .isPresent()) {
      return prefixed(as(target.orElse(CType.INT), operand), node);
    }
    return code.copy(node);
  }

  private String newObject(Node node) {
    boolean constructs =
        node.last().is(Kind.ARGUMENTS, Kind.INIT_LIST)
            && code.facts.typeOf(node).map(CType::element).filter(code::isStandIn).isPresent();
    return constructs || node.first().is(Kind.ARGUMENTS)
        ? opaque(node, constructs ? node.last().children() : node.first().children())
        : code.copy(node);
  }

  private String call(Node node) {
    Node callee = node.first();
    List<Node> arguments = node.last().children();
    if (callee.kind().isType() || code.meanings.isType(callee)) {
      return construction(node, code.facts.typeOf(callee).orElse(CType.INT), arguments);
    }
    boolean isMethod = callee.is(Kind.MEMBER);
    boolean isOfStandIn =
        Stream.of(callee, isMethod ? callee.first() : callee).anyMatch(this::isOrPointsToStandIn);
    boolean isLost =
        callee.is(Kind.NAME, Kind.MEMBER) && code.isForeign(isMethod ? callee.last() : callee);
    boolean isCompilers = callee.is(Kind.NAME) && code.meanings.of(callee).isEmpty();
    if (!isOfStandIn && !isLost && !(isCompilers && arguments.stream().anyMatch(code::isStandIn))) {
      return isMethod
          ? CodeWriter.copy(node, part -> part.equals(callee) ? code.copy(part) : code.write(part))
          : code.copy(node);
    }
    Optional<String> ofLibrary = new NamedCallees(code).functionFor(node);
    if (ofLibrary.isPresent()) {
      return ofLibrary.get() + code.copy(node.last());
    }
    List<Node> operands = new ArrayList<>(arguments);
    if (isMethod ? !callee.first().startsWith("this") : isOfStandIn) {
      operands.add(0, isMethod ? callee.first() : callee);
    }
    return opaque(node, operands);
  }

  private boolean isOrPointsToStandIn(Node node) {
    boolean isFunction = code.meanings.of(node).stream().anyMatch(it -> it.role() == Role.FUNCTION);
    return !isFunction
        && (code.isStandIn(node)
            || code.facts
                .typeOf(node)
                .filter(it -> it.isIndirect() && code.isStandIn(it.element()))
                .isPresent());
  }

  private String construction(Node node, CType type, List<Node> arguments) {
    if (code.types.isKept(type)) {
      return code.copy(node);
    }
    if (code.isStandIn(type) || arguments.size() > 1) {
      return prefixed(code.opaque.call(type, arguments), node);
    }
    return prefixed(
        "("
            + code.types.spell(type)
            + ")("
            + (arguments.isEmpty() ? "0" : as(type, arguments.get(0)))
            + ")",
        node);
  }
}
