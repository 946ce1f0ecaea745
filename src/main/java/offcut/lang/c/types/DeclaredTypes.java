package offcut.lang.c.types;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/**
 * Works types out from declarations alone. That is nearly exact for C. For C++ it serves where no
 * compiler can be asked, as under a test script, and knows nothing that depends on a template.
 */
record DeclaredTypes(Program program, Facts facts) {
  private static final Set<String> COMPARISONS = Tokens.words("< > <= >= == != && ||");

  Optional<CType> of(Node node) {
    return switch (node.kind()) {
      case BUILTIN_TYPE ->
          Optional.of(CType.builtIn(node.spelling())).filter(type -> !type.core().contains("auto"));
      case NAMED_TYPE, NAME, MEMBER -> earlier(node).flatMap(this::of);
      case CLASS_TYPE ->
          Optional.of(
              classNamed(node.child(Kind.NAME).map(Node::text).orElse("at" + node.start())));
      case ENUM_TYPE -> Optional.of(CType.INT);
      case TYPE_ID ->
          node.child(Kind.DECLARATOR).map(facts::typeOf).orElseGet(() -> specified(node));
      case DECLARATOR -> ofDeclarator(node);
      case LITERAL ->
          node.startsWith("this") ? Optional.empty() : Optional.of(ofLiteral(node.word(0)));
      case ASSIGNMENT, POSTFIX -> facts.typeOf(node.first());
      case CALL ->
          facts
              .typeOf(node.first())
              .map(
                  callee ->
                      new Meanings(program)
                              .of(node.first()).stream().anyMatch(it -> it.role().isValue())
                          ? element(callee.withLayers(List.of()))
                          : callee);
      case CAST -> node.first().children().stream().findFirst().flatMap(facts::typeOf);
      case SUBSCRIPT -> facts.typeOf(node.first()).map(DeclaredTypes::element);
      case PARENTHESES, COMMA, CONDITIONAL ->
          node.children().isEmpty() ? Optional.empty() : facts.typeOf(node.last());
      case UNARY -> ofUnary(node);
      case BINARY -> ofBinary(node);
      default -> Optional.empty();
    };
  }

  /** What a name refers to. That it must come earlier keeps a faulty program from looping. */
  private Optional<Symbol> earlier(Node name) {
    return new Meanings(program)
        .of(name).stream()
            .findFirst()
            .map(Entity::first)
            .filter(
                symbol ->
                    symbol.node().end() <= name.start()
                        || symbol.role() == Role.CLASS
                        || (symbol.role() == Role.FIELD
                            && name.isExpression()
                            && !symbol.node().contains(name)));
  }

  private Optional<CType> of(Symbol symbol) {
    return switch (symbol.role()) {
      case CLASS -> Optional.of(classNamed(symbol.entity().name()));
      case ENUM, ENUMERATOR -> Optional.of(CType.INT);
      case USING ->
          symbol
              .node()
              .child(Kind.NAME)
              .flatMap(name -> new Meanings(program).of(name).stream().findFirst())
              .filter(target -> target.first().node().end() <= symbol.node().start())
              .flatMap(target -> of(target.first()));
      default ->
          facts
              .typeOf(symbol.node().child(Kind.TYPE_ID).orElse(symbol.node()))
              .map(
                  type ->
                      symbol.role().isValue() && !type.isReference()
                          ? type.inside(CType.REFERENCE)
                          : type);
    };
  }

  private static CType classNamed(String name) {
    return new CType(name, CType.Sort.CLASS, 0, 1, List.of());
  }

  private Optional<CType> specified(Node declaration) {
    return new Declaration(declaration).type().flatMap(facts::typeOf);
  }

  /** For a function, the type that it returns. A bound that is no constant counts as 1. */
  private Optional<CType> ofDeclarator(Node declarator) {
    if (declarator.has(Kind.NESTED)) {
      return Optional.of(classNamed(declarator.spelling()).inside(CType.POINTER));
    }
    Optional<CType> specified = specified(declarator.parent());
    if (specified.isEmpty()
        && !declarator.has(Kind.DIMENSION)
        && declarator.children(Kind.POINTER).stream().noneMatch(it -> it.startsWith("*"))) {
      return declarator.items(Kind.INITIALIZER).stream()
          .findFirst()
          .flatMap(facts::typeOf)
          .map(CType::decayed);
    }
    CType type = specified.orElse(CType.INT);
    for (Node pointer : declarator.children(Kind.POINTER)) {
      type = type.inside(pointer.word(0).startsWith("&") ? CType.REFERENCE : CType.POINTER);
    }
    for (Node dimension : Lists.reverse(declarator.children(Kind.DIMENSION))) {
      type =
          type.inside(
              Math.max(
                  1, dimension.children().stream().findFirst().flatMap(facts::valueOf).orElse(1L)));
    }
    return Optional.of(type);
  }

  private static CType ofLiteral(String text) {
    if (text.contains("\"") || text.equals("nullptr")) {
      return CType.VOID.inside(CType.POINTER);
    }
    return text.matches("\\d*\\..*") ? CType.builtIn("double") : CType.INT;
  }

  /** Of an object's subscript or call nothing is known, but that it can be assigned to. */
  private static CType element(CType array) {
    return (array.isIndirect() ? array.element() : CType.INT).inside(CType.REFERENCE);
  }

  private Optional<CType> ofUnary(Node node) {
    if (node.children().isEmpty() || node.startsWith("!") || Meanings.isSizeOperator(node)) {
      return Optional.of(CType.INT);
    }
    return facts
        .typeOf(node.first())
        .map(
            type ->
                node.startsWith("*")
                    ? element(type)
                    : node.startsWith("&") ? type.value().inside(CType.POINTER) : type.value());
  }

  private Optional<CType> ofBinary(Node node) {
    if (COMPARISONS.contains(Call.operatorOf(node))) {
      return Optional.of(CType.INT);
    }
    Optional<CType> left = facts.typeOf(node.first()).map(CType::decayed);
    return left.filter(type -> !type.equals(CType.INT))
        .or(() -> facts.typeOf(node.last()).map(CType::decayed));
  }

  Optional<Long> valueOf(Node node) {
    if (node.is(Kind.LITERAL)) {
      return Optional.ofNullable(Longs.tryParse(node.word(0).replaceFirst("(?i)[ul]+$", "")));
    }
    if (!node.is(Kind.NAME)) {
      return Optional.empty();
    }
    Optional<Symbol> constant =
        earlier(node).filter(symbol -> Meanings.isConstant(symbol.entity()));
    if (constant.isEmpty() || constant.get().role() == Role.TEMPLATE_PARAMETER) {
      return Optional.empty();
    }
    Node declared = constant.get().node();
    Optional<Node> value = declared.items(Kind.INITIALIZER).stream().findFirst();
    return value.isEmpty() && declared.is(Kind.ENUMERATOR)
        ? Optional.of((long) declared.parent().children().indexOf(declared))
        : value.flatMap(facts::valueOf);
  }
}
