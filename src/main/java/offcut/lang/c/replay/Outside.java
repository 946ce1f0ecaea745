package offcut.lang.c.replay;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.c.types.Facts;

/**
 * Tells which expressions of a piece reach outside it. A foreign expression starts at a variable
 * that is declared elsewhere, as {@code grid->u[i]} does, or calls a function that a replay lacks.
 * One that gives a number can be recorded. One that gives an object or a pointer cannot, and makes
 * the expression around it foreign; a variable that it initialises is an alias, which is foreign
 * too.
 */
final class Outside {
  private static final Set<String> OF_A_THREAD =
      Tokens.words("threadIdx blockIdx blockDim gridDim");
  private static final Set<String> STREAMS = Tokens.words("cout cerr clog stdout stderr");
  private static final Set<String> COMPARISONS = Tokens.words("< > <= >= == != && || ! sizeof");

  final PlainCalls calls;

  private final Program program;
  private final Node code;
  private final boolean isOneThread;
  private final Set<Node> objects;
  private final Map<Entity, Node> aliases = new HashMap<>();

  /** The aliases that are numbers. */
  private final Set<Entity> numbers = new HashSet<>();

  /**
   * Analyses a piece's code.
   *
   * @param isOneThread whether a thread's coordinates are inputs like any other
   * @param objects the expressions and types that a run has shown to be no numbers
   */
  Outside(Program program, Node code, boolean isOneThread, Set<Node> objects) {
    this.program = program;
    this.code = code;
    this.isOneThread = isOneThread;
    this.objects = objects;
    calls = new PlainCalls(program);
    for (Node node : code.subtree().toList()) {
      if (node.is(Kind.DECLARATOR) && startsOutside(node)) {
        program.names().declaredBy(node.parent()).stream()
            .filter(symbol -> node.contains(symbol.part()))
            .forEach(symbol -> aliases.put(symbol.entity(), node));
      } else if (node.is(Kind.ASSIGNMENT) && isObject(node.last())) {
        localOf(node.first()).ifPresent(local -> aliases.putIfAbsent(local, node));
      } else if (node.is(Kind.CALL) && isForeign(node)) {
        node.last().children().forEach(argument -> handOver(argument, node));
      }
    }
  }

  /**
   * A variable with no value that is handed to a foreign call gets its value there, and so is an
   * alias too.
   */
  private void handOver(Node argument, Node call) {
    boolean isAddress = argument.is(Kind.UNARY) && argument.startsWith("&");
    Node name = isAddress ? argument.first() : argument;
    while (isAddress && name.is(Kind.SUBSCRIPT, Kind.MEMBER)) {
      name = name.first();
    }
    localOf(name)
        .filter(local -> local.first().initializer().isEmpty() && !aliases.containsKey(local))
        .filter(local -> local.uses().stream().noneMatch(use -> use.start() < call.start()))
        .ifPresent(
            local -> {
              aliases.put(local, call);
              if (!isDeclaredAsObject(local.first().node())) {
                numbers.add(local);
              }
            });
  }

  private boolean startsOutside(Node declarator) {
    boolean isNoNumber =
        declarator.has(Kind.BINDINGS)
            || isDeclaredAsObject(
                declarator.parent().children().stream()
                    .filter(it -> it.kind().isType())
                    .findFirst()
                    .orElse(declarator))
            || declarator.children(Kind.POINTER).stream().anyMatch(it -> it.startsWith("*"));
    boolean isOfLibrary =
        new Declaration(declarator.parent())
            .type()
            .filter(type -> objects.contains(type) && program.names().meaning(type).isEmpty())
            .isPresent();
    return isOfLibrary
        || declarator.items(Kind.INITIALIZER).stream()
            .flatMap(
                value -> value.is(Kind.ARGUMENTS) ? value.children().stream() : Stream.of(value))
            .anyMatch(
                value ->
                    (isNoNumber && value.parent().is(Kind.INITIALIZER))
                        ? isForeign(value)
                        : isObject(value));
  }

  private Optional<Entity> localOf(Node name) {
    return Optional.of(name)
        .filter(it -> it.is(Kind.NAME))
        .flatMap(program.names()::meaning)
        .filter(entity -> entity.role() == Role.VARIABLE && code.contains(entity.first().part()));
  }

  /** Whether a declarator declares an alias. */
  boolean isAlias(Node declarator) {
    return aliases.keySet().stream().anyMatch(alias -> declarator.contains(alias.first().part()));
  }

  /** Where the alias of this name gets its value. */
  Optional<Node> originOf(Node name) {
    return localOf(name).map(aliases::get);
  }

  /** Whether a foreign expression starts at this name, or at {@code this}. */
  boolean isRoot(Node node) {
    if (node.is(Kind.LITERAL)) {
      return node.startsWith("this");
    } else if (!node.is(Kind.NAME) || !node.isExpression()) {
      return false;
    }
    List<Entity> meanings = program.names().meanings(node.last());
    if (meanings.isEmpty()) {
      String word = node.last().word(0);
      boolean isOfLibrary = node.children().size() > 1 && Call.through(node).isEmpty();
      return isOfLibrary || STREAMS.contains(word) || (isOneThread && OF_A_THREAD.contains(word));
    }
    Entity entity = meanings.get(0);
    if (code.contains(entity.first().part())) {
      return aliases.containsKey(entity);
    }
    return switch (entity.role()) {
      case VARIABLE -> !entity.isGlobal() || !PlainCalls.isConstant(entity) || hasParts(node);
      case FIELD, PARAMETER -> true;
      case FUNCTION -> entity.isMember();
      case ENUMERATOR -> !CodeEdits.topLevelAround(entity.first().node()).has(Kind.ENUM_TYPE);
      case TEMPLATE_PARAMETER -> !entity.first().node().is(Kind.TYPE_PARAMETER);
      default -> false;
    };
  }

  boolean isForeign(Node node) {
    return switch (node.kind()) {
      case NAME, LITERAL -> isRoot(node);
      case LAMBDA, LAUNCH, NEW_EXPRESSION -> true;
      case MEMBER, SUBSCRIPT -> isForeign(node.first());
      case CALL ->
          isForeign(node.first())
              || (node.first().is(Kind.NAME) && !calls.stays(node.first()))
              || hasObject(node.last());
      case PARENTHESES -> hasParts(node) ? hasForeign(node) : hasObject(node);
      case UNARY ->
          (node.word(0).matches("\\*|sizeof") || (node.startsWith("&") && !isForBuiltIn(node)))
              ? hasForeign(node)
              : hasObject(node);
      default -> node.kind() != Kind.TYPE_ID && hasObject(node);
    };
  }

  private boolean hasForeign(Node node) {
    return node.children().stream().anyMatch(this::isForeign);
  }

  private boolean hasObject(Node node) {
    return node.children().stream()
        .anyMatch(child -> (child.isExpression() || child.is(Kind.INIT_LIST)) && isObject(child));
  }

  /** Whether an address is that of one number, for a function such as {@code atomicAdd}. */
  private boolean isForBuiltIn(Node address) {
    Node call = address.parent().parent();
    return address.parent().is(Kind.ARGUMENTS)
        && call.is(Kind.CALL)
        && call.first().is(Kind.NAME)
        && program.names().meanings(call.first().last()).isEmpty()
        && calls.stays(call.first());
  }

  /** Whether an expression is indexed, called or dereferenced, or has a member taken. */
  private static boolean hasParts(Node node) {
    Node outer = node.parent();
    return outer.is(Kind.MEMBER, Kind.SUBSCRIPT, Kind.CALL, Kind.LAUNCH)
        ? outer.first() == node
        : outer.is(Kind.UNARY) && outer.startsWith("*");
  }

  /** Whether an expression is foreign and, as far as is known, no number. */
  boolean isObject(Node node) {
    if (!isForeign(node)) {
      return false;
    }
    boolean isRange = node.parent().is(Kind.CONDITION) && node.word(-1).equals(":");
    if (objects.contains(node)
        || hasParts(node)
        || isRange
        || (originOf(node).isPresent() && localOf(node).filter(numbers::contains).isEmpty())) {
      return true;
    }
    return switch (node.kind()) {
      case NAME, MEMBER, SUBSCRIPT, CALL ->
          STREAMS.contains(node.word(node.size() - 1)) || isDeclaredAsObject(node);
      case UNARY ->
          node.startsWith("*") ? isDeclaredAsObject(node) : !COMPARISONS.contains(node.word(0));
      case BINARY -> !COMPARISONS.contains(Call.operatorOf(node));
      case CAST -> isDeclaredAsObject(node);
      default -> true;
    };
  }

  /** Whether an expression that need not be foreign is known to be no number. */
  boolean isNoNumber(Node node) {
    return objects.contains(node) || isDeclaredAsObject(node);
  }

  private boolean isDeclaredAsObject(Node node) {
    return Facts.of(program)
        .typeOf(node)
        .filter(type -> type.isIndirect() || type.isObject())
        .isPresent();
  }
}
