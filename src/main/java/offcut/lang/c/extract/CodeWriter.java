package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.c.types.CType;
import offcut.lang.c.types.Facts;
import offcut.lang.c.types.Meanings;
import offcut.search.Cancellation;

/**
 * Copies statements and declarations token by token, and replaces what lies beyond a {@link
 * Boundary}: a type by its stand-in, a constant by its value, and an operation by an opaque one.
 */
final class CodeWriter {
  final Facts facts;
  final Meanings meanings;
  final Boundary boundary;
  final TypeNames types;
  final Repairs repairs;
  final OpaqueCalls opaque = new OpaqueCalls(this);

  private final ExpressionWriter expressions = new ExpressionWriter(this);
  private final Draft.Marks marks;

  CodeWriter(Facts facts, Boundary boundary, TypeNames types, Repairs repairs, Draft.Marks marks) {
    this.facts = facts;
    this.boundary = boundary;
    this.types = types;
    this.repairs = repairs;
    this.marks = marks;
    meanings = new Meanings(facts.program());
  }

  String write(Node node) {
    Cancellation.check();
    boolean isInList = !node.isRoot() && node.parent().is(Kind.BLOCK, Kind.MEMBERS, Kind.FILE);
    if (!isInList
        && !node.is(Kind.DIRECTIVE)
        && (!node.kind().isStatement() || node.is(Kind.BLOCK))) {
      return plainly(node);
    }
    if (isInList && !boundary.keeps(node)) {
      return "";
    }
    return marks.around(node, repairs.broken().contains(node) ? remainsOf(node) : plainly(node));
  }

  private String plainly(Node node) {
    if (node.isExpression()) {
      return expressions.write(node);
    }
    return switch (node.kind()) {
      case NAMED_TYPE -> namedType(node);
      case CLASS_TYPE, ENUM_TYPE ->
          node.has(Kind.MEMBERS) || node.has(Kind.ENUMERATORS)
              ? typeDefinition(node)
              : namedType(node);
      case INITIALIZER -> initializer(node);
      case MEMBER_INITIALIZERS -> memberInitializers(node);
      case SPECIFIER -> isDropped(node) ? "" : node.spelling();
      case STATIC_ASSERT, CONSTRAINT, CONCEPT -> "";
      case USING -> inheritsFromKept(node) || !isForeign(node.first()) ? copy(node) : "";
      case LABEL ->
          node.parent().is(Kind.MEMBERS) && !boundary.keepsFrontEndForms() ? "" : copy(node);
      case CAPTURES -> captures(node);
      case DIRECTIVE ->
          node.has(Kind.CONSTRUCT) ? copy(node).replaceFirst("^# ", "#") : node.text();
      case ATTRIBUTE ->
          node.subtree(Kind.NAME).anyMatch(this::isForeign)
              ? copy(node)
              : node.text().replace('\n', ' ');
      case DECLARATION -> isTakenApart(node) ? remainsOf(node) : copy(node);
      case MODIFIERS -> node.spelling();
      case IF_STATEMENT ->
          facts
              .valueOf(node.first())
              .map(value -> takenBranch(node, value))
              .orElseGet(() -> copy(node));
      case LOOP -> loop(node);
      case RETURN_STATEMENT -> returned(node, node.children().stream().findFirst());
      default -> copy(node);
    };
  }

  /** A node's own tokens, with each child written anew. */
  String copy(Node node) {
    return copy(node, this::write);
  }

  static String copy(Node node, Function<Node, String> child) {
    StringBuilder out = new StringBuilder();
    int token = node.firstToken();
    for (Node part : node.children()) {
      append(node.tokens(), token, part.firstToken(), out);
      out.append(child.apply(part)).append(' ');
      token = part.endToken();
    }
    append(node.tokens(), token, node.endToken(), out);
    return CharMatcher.is(' ').trimFrom(out);
  }

  private static void append(Tokens tokens, int from, int to, StringBuilder out) {
    for (int i = from; i < to; i++) {
      // A shift to the right is two tokens, since either may close a template's arguments.
      boolean isShift = tokens.spelling(i).equals(">") && tokens.spelling(i + 1).equals(">");
      out.append(tokens.spelling(i)).append(isShift ? "" : " ");
    }
  }

  /** The name of a constructor that a class inherits resolves to nothing. */
  private boolean inheritsFromKept(Node using) {
    return using.parent().parent().is(Kind.CLASS_TYPE)
        && meanings.of(using.first().first()).stream().anyMatch(boundary::keeps);
  }

  /** Whether it binds names to the parts of a stand-in, which has none. */
  private boolean isTakenApart(Node declaration) {
    return declaration.children(Kind.DECLARATOR).stream()
        .anyMatch(
            it ->
                it.has(Kind.BINDINGS)
                    && it.items(Kind.INITIALIZER).stream().anyMatch(this::isStandIn));
  }

  /** What later code needs of a statement that does not compile: its variables, or its return. */
  private String remainsOf(Node node) {
    if (node.is(Kind.RETURN_STATEMENT)) {
      return returned(node, Optional.empty());
    }
    if (node.is(Kind.DECLARATION) && node.parent().is(Kind.BLOCK)) {
      return facts.program().names().declaredBy(node).stream()
          .filter(symbol -> symbol.role() == Role.VARIABLE)
          .map(
              symbol ->
                  types.declare(
                          facts.typeOf(symbol.node()).orElse(CType.INT).value(),
                          symbol.entity().name())
                      + ";")
          .collect(joining(" "));
    }
    return node.kind().isStatement() ? ";" : "";
  }

  /** Whether a name, or a scope or template argument in it, is declared beyond the boundary. */
  boolean isForeign(Node name) {
    for (Node part : name.find(Kind.NAME).map(Node::children).orElse(List.of())) {
      List<Entity> entities = meanings.of(part);
      boolean isCompilers = entities.isEmpty() && part.parent().children().size() == 1;
      boolean isScope =
          !part.equals(part.parent().last())
              && entities.stream().anyMatch(it -> it.role() == Role.NAMESPACE);
      if (!isCompilers && !isScope && entities.stream().noneMatch(boundary::keeps)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a type is that of an object which the small program has only a stand-in for. */
  boolean isStandIn(CType type) {
    return type.isObject() && !types.isKept(type);
  }

  boolean isStandIn(Node expression) {
    return facts
        .typeOf(expression)
        .filter(this::isStandIn)
        .filter(type -> !TypeNames.isClosure(type) || !boundary.keepsClosure(expression))
        .isPresent();
  }

  private String namedType(Node node) {
    Optional<CType> type = facts.typeOf(node);
    // A kept template may compute its type from a stand-in, which has no member types.
    boolean isComputed =
        node.startsWith("typename")
            || (node.has(Kind.NAME) && node.first().last().has(Kind.PARENTHESES));
    boolean isCompilersAlias =
        meanings.of(node).isEmpty()
            && type.filter(it -> it.sort() == CType.Sort.BUILT_IN).isPresent();
    if (!isForeign(node)
        && !(isComputed && type.filter(it -> !TypeNames.isClosure(it)).isPresent())
        && !isCompilersAlias) {
      return copy(node);
    }
    if (!meanings.isType(node) && node.is(Kind.NAMED_TYPE) && facts.valueOf(node).isPresent()) {
      return facts.valueOf(node).get().toString();
    }
    CType known = type.orElse(CType.INT);
    return known.isArray() && !known.isReference()
        ? types.standIns().typedefFor(known)
        : types.spell(known);
  }

  private String typeDefinition(Node node) {
    return boundary.keepsFrontEndForms() ? copy(node) : copy(node).replaceFirst("^class", "struct");
  }

  private boolean isDropped(Node specifier) {
    Node owner = specifier.parent();
    return switch (specifier.word(0)) {
      case "override", "final" -> true;
      case "public", "protected", "private" -> !boundary.keepsFrontEndForms();
      case "constexpr" ->
          owner.items(Kind.DECLARATOR).stream()
              .filter(
                  part ->
                      part.is(Kind.INITIALIZER)
                          && owner.parent().is(Kind.BLOCK)
                          && !part.children().isEmpty())
              .anyMatch(
                  part ->
                      facts.valueOf(part.last()).isEmpty()
                          && part.subtree(Kind.NAME).anyMatch(this::isForeign));
      default -> false;
    };
  }

  private String initializer(Node node) {
    Optional<CType> type =
        Optional.of(node.parent())
            .filter(it -> it.is(Kind.DECLARATOR) && !it.has(Kind.PARAMETERS))
            .flatMap(facts::typeOf);
    if (type.isEmpty()
        || node.children().isEmpty()
        || node.startsWith(":")
        || node.last().is(Kind.LAMBDA)) {
      return copy(node);
    }
    if (type.get().isArray()) {
      return isStandIn(type.get().element()) ? "= {}" : copy(node);
    }
    boolean isList = node.last().is(Kind.ARGUMENTS, Kind.INIT_LIST);
    return isList && !isStandIn(type.get())
        ? copy(node)
        : "= " + expressions.as(type.get(), node.last());
  }

  private String memberInitializers(Node list) {
    List<String> kept = new ArrayList<>();
    for (Node item : list.children()) {
      Optional<CType> type = facts.typeOf(item.first()).filter(this::isStandIn);
      if (!isForeign(item.first())) {
        kept.add(
            type.isPresent()
                ? item.first().spelling() + "(" + expressions.as(type.get(), item.last()) + ")"
                : copy(item));
      }
    }
    return kept.isEmpty() ? "" : ": " + String.join(", ", kept);
  }

  /** A constructor's initialiser as a statement, for a function that has lost its class. */
  String asStore(Node initializer) {
    List<Node> values = initializer.last().children();
    Node field = initializer.first();
    Optional<String> target =
        facts
            .typeOf(field)
            .filter(type -> values.size() == 1 && !type.isObject() && !type.isIndirect())
            .flatMap(type -> boundary.variable(field, field.last().word(0), type));
    String store =
        target
            .map(it -> it + " = " + write(values.get(0)))
            .orElseGet(() -> opaque.call(CType.VOID, values));
    return marks.around(initializer, repairs.broken().contains(initializer) ? "" : store + ";");
  }

  /** A lambda that captured something from beyond the boundary now captures all that it uses. */
  private String captures(Node list) {
    boolean losesOne =
        list.children().stream()
            .anyMatch(
                it ->
                    it.subtree(Kind.NAME).anyMatch(this::isForeign)
                        || (it.spelling().endsWith("this")
                            && FunctionDecl.around(list.parent())
                                .filter(outer -> boundary.storesResultOf(outer.node()))
                                .isPresent()));
    if (!losesOne) {
      return copy(list);
    }
    Stream<String> initialised =
        list.children().stream()
            .filter(it -> it.has(Kind.INITIALIZER) && !it.startsWith("&"))
            .map(this::copy);
    return Stream.concat(Stream.of("&"), initialised).collect(joining(", ", "[", "]"));
  }

  private String takenBranch(Node ifConstexpr, long value) {
    int branch = value != 0 ? 1 : 2;
    String taken =
        branch < ifConstexpr.children().size() ? write(ifConstexpr.children().get(branch)) : ";";
    return boundary.keepsFrontEndForms() ? "{ if constexpr (true) " + taken + " }" : taken;
  }

  /** A loop over a stand-in runs an unknown number of times, on unknown elements. */
  private String loop(Node node) {
    Optional<Node> declarator =
        node.items(Kind.CONDITION).stream()
            .flatMap(it -> it.children(Kind.DECLARATOR).stream())
            .findFirst();
    Optional<Node> range =
        declarator
            .flatMap(it -> it.child(Kind.INITIALIZER))
            .filter(it -> it.startsWith(":"))
            .map(Node::last);
    if (range.isEmpty() || !(isStandIn(range.get()) || range.get().is(Kind.INIT_LIST))) {
      return copy(node);
    }
    StringBuilder variables = new StringBuilder();
    for (Symbol symbol : facts.program().names().declaredBy(declarator.get().parent())) {
      CType type = facts.typeOf(symbol.node()).orElse(CType.INT);
      variables
          .append(types.declare(type, symbol.entity().name()))
          .append(" = ")
          .append(opaque.call(type, List.of()))
          .append(";");
    }
    return "while ("
        + opaque.call(CType.BOOL, List.of(range.get()))
        + ") {"
        + variables
        + write(node.last())
        + "}";
  }

  /** With no value, a function that needs one returns an opaque one. */
  private String returned(Node statement, Optional<Node> value) {
    FunctionDecl function = FunctionDecl.around(statement).orElseThrow();
    Optional<Node> declared =
        function.trailingReturn().map(Node::first).or(() -> function.node().child(Kind.DECLARATOR));
    Optional<CType> type =
        declared
            .flatMap(facts::typeOf)
            .or(
                () ->
                    statement.children().stream()
                        .findFirst()
                        .flatMap(facts::typeOf)
                        .map(CType::decayed));
    Optional<String> text =
        value
            .map(it -> type.map(wanted -> expressions.as(wanted, it)).orElseGet(() -> write(it)))
            .or(() -> type.filter(it -> !it.isVoid()).map(it -> opaque.call(it, List.of())));
    if (!boundary.storesResultOf(function.node())) {
      return "return " + text.orElse("") + ";";
    }
    String target =
        type.filter(
                it ->
                    !it.isVoid()
                        && !it.isReference()
                        && !TypeNames.isClosure(it)
                        && text.isPresent())
            .flatMap(it -> boundary.variable(statement, "result", it.value()))
            .map(it -> it + " = ")
            .orElse("");
    return target + text.orElse("") + ";";
  }
}
