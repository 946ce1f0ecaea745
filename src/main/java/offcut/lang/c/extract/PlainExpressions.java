package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/**
 * Rewrites expressions so that they name nothing that the program declares. Operators and the
 * compiler's built-in functions stay, since a back end fails on those. Any other call becomes one
 * of a function without a body, which keeps its arguments alive.
 */
record PlainExpressions(PlainTypes types, Variables variables, Externals externals) {
  private static final Set<String> COMPARISONS = Tokens.words("< > <= >= == != && ||");
  private static final Set<String> SIZES =
      Tokens.words("sizeof alignof _Alignof __alignof __alignof__ noexcept");

  Value of(Node expression) {
    return of(expression, false);
  }

  /** With {@code asPointer}, an object gives its address. */
  Value of(Node node, boolean asPointer) {
    Optional<Value> known = node.is(Kind.NAME) ? constantOrVariable(node) : Optional.empty();
    if (known.isPresent()) {
      return known.get();
    }
    Optional<Variables.Place> place = placeOf(node, asPointer);
    if (place.isPresent()) {
      Value value = variables.valueOf(place.get(), asPointer);
      return node.parent().is(Kind.POSTFIX)
          ? new Value("(" + value.text() + ")", value.type())
          : value;
    }
    return switch (node.kind()) {
      case LITERAL -> literal(node);
      case MEMBER -> member(node);
      case SUBSCRIPT -> subscript(node);
      case CALL -> call(node);
      case LAUNCH, INIT_LIST ->
          opaqueCall(types.guessed(), (node.is(Kind.LAUNCH) ? node.last() : node).children());
      case CAST -> cast(node.first().first(), node.last());
      case UNARY -> unary(node);
      case EXPANSION -> of(node.first(), asPointer);
      case ASSIGNMENT -> assignment(node);
      case BINARY, COMMA, CONDITIONAL, POSTFIX, PARENTHESES -> operation(node, asPointer);
      default -> new Value("0", PlainType.INT);
    };
  }

  /** Converts where the types differ in being pointers, which no compiler does by itself. */
  Value as(PlainType wanted, Node expression) {
    Value value = of(expression, wanted.isPointer());
    boolean differs = !value.type().spelling().equals(wanted.spelling());
    if (differs && value.type().isPointer() && !wanted.isPointer()) {
      return value.castTo(PlainType.of("long"));
    }
    return differs && wanted.isPointer() ? value.castTo(wanted) : value;
  }

  Value opaqueCall(PlainType result, List<Node> arguments) {
    return opaqueCallOf(
        result, arguments.stream().filter(it -> !it.is(Kind.LAMBDA)).map(this::of).toList());
  }

  private Value opaqueCallOf(PlainType result, List<Value> values) {
    String name = externals.opaqueFunction(result, values.stream().map(Value::type).toList());
    return new Value(name + argumentsOf(values), result);
  }

  private static String argumentsOf(List<Value> values) {
    return values.stream().map(Value::text).collect(joining(", ", "(", ")"));
  }

  private Optional<Entity> meaning(Node name) {
    return types.program().names().meaning(name);
  }

  private Optional<Value> constantOrVariable(Node name) {
    Optional<Entity> entity = meaning(name);
    return entity
        .flatMap(types::constant)
        .map(text -> new Value(text, typeOfLiteral(text)))
        .or(() -> entity.filter(it -> it.role().isValue()).flatMap(variables::plain));
  }

  /** The memory that stands for an expression, if that is an object or a part of one. */
  private Optional<Variables.Place> placeOf(Node node, boolean asPointer) {
    if (node.is(Kind.NAME)) {
      return constantOrVariable(node).isPresent()
          ? Optional.empty()
          : Optional.of(variables.place(node.last().word(0), meaning(node), List.of()));
    }
    if (node.is(Kind.LITERAL) && node.startsWith("this")) {
      return Optional.of(variables.place("self", Optional.empty(), List.of()));
    }
    boolean isElement =
        node.is(Kind.CALL)
            && (asPointer || CodeEdits.needsObject(node))
            && !isBuiltIn(node.first());
    if (node.is(Kind.SUBSCRIPT) || isElement) {
      return placeOf(node.first(), false)
          .map(
              place ->
                  place.at(node.last().children().stream().map(it -> of(it).index()).toList()));
    }
    if (node.is(Kind.MEMBER)) {
      return placeOf(node.first(), false)
          .map(
              object ->
                  variables.place(node.last().last().word(0), meaning(node), object.indices()));
    }
    if (node.is(Kind.UNARY) && node.startsWith("*")) {
      return placeOf(node.first(), false).map(place -> place.at(List.of()));
    }
    return node.is(Kind.PARENTHESES) && node.children().size() == 1
        ? placeOf(node.first(), asPointer)
        : Optional.empty();
  }

  private static Value literal(Node node) {
    String text = node.text().replace('\n', ' ');
    return new Value(
        text.equals("nullptr") || text.equals("...") ? "0" : text, typeOfLiteral(text));
  }

  private static PlainType typeOfLiteral(String text) {
    return PlainType.of(
        text.contains("\"") ? "char *" : text.matches("\\d*\\..*") ? "double" : "int");
  }

  /** Its object has become a number, which stands for each of its members. */
  private Value member(Node node) {
    Value object = of(node.first());
    return object.type().isPointer()
        ? new Value("(*" + object.text() + ")", object.type().withPointers(-1))
        : object;
  }

  private Value subscript(Node node) {
    Value array = of(node.first(), true);
    String index = Value.rebuild(node.last(), it -> of(it).index());
    return array.type().isPointer()
        ? new Value(array.text() + index, array.type().withPointers(-1))
        : array;
  }

  private Value cast(Node type, Node operand) {
    boolean toReference =
        type.subtree(Kind.POINTER).anyMatch(pointer -> pointer.word(0).startsWith("&"));
    if (toReference) {
      return of(operand);
    }
    PlainType target = types.of(type);
    Value value = of(operand, target.isPointer());
    return value.type().equals(target)
        ? new Value("(" + value.text() + ")", target)
        : value.castTo(target);
  }

  private Value unary(Node node) {
    String operator = node.word(0);
    if (SIZES.contains(operator) || node.children().isEmpty()) {
      return new Value("4", PlainType.INT);
    }
    if (operator.equals("&") && placeOf(node.first(), true).isPresent()) {
      return of(node.first(), true);
    }
    Value operand = of(node.first(), operator.equals("*"));
    if (operator.equals("*") && !operand.type().isPointer()) {
      return operand;
    }
    PlainType type =
        operand.type().withPointers(operator.equals("&") ? 1 : operator.equals("*") ? -1 : 0);
    return new Value(Value.rebuild(node, child -> operand.text()), type);
  }

  private Value assignment(Node node) {
    Value target = of(node.first());
    boolean isPlain = node.first().wordAfter().equals("=");
    Value value = isPlain ? as(target.type(), node.last()) : of(node.last());
    return new Value(
        target.text() + " " + node.first().wordAfter() + " " + value.text(), target.type());
  }

  private Value operation(Node node, boolean asPointer) {
    List<PlainType> operands = new ArrayList<>();
    String text =
        Value.rebuild(
            node,
            child -> {
              Value value =
                  of(child, asPointer && operands.isEmpty() && !node.is(Kind.CONDITIONAL));
              operands.add(value.type());
              return value.text();
            });
    if (operands.isEmpty()
        || (node.is(Kind.BINARY) && COMPARISONS.contains(Call.operatorOf(node)))) {
      return new Value(text, PlainType.INT);
    }
    PlainType last = operands.get(operands.size() - 1);
    return new Value(text, node.is(Kind.BINARY) ? operands.get(0).combinedWith(last) : last);
  }

  private Value call(Node node) {
    Node callee = node.first();
    List<Node> arguments = node.last().children();
    Optional<Entity> entity = meaning(callee);
    if (callee.kind().isType() || entity.filter(PlainTypes::isType).isPresent()) {
      return arguments.size() == 1
          ? cast(callee, arguments.get(0))
          : opaqueCall(types.of(callee), arguments);
    }
    if (isBuiltIn(callee)) {
      return builtInCall(callee.word(0), arguments);
    }
    Optional<Symbol> function =
        entity.map(Entity::first).filter(symbol -> symbol.role() == Role.FUNCTION);
    PlainType result = function.map(types::of).orElse(types.guessed());
    if (function.isPresent() && isOfTheCLibrary(function.get())) {
      return libraryCall(function.get(), result, arguments);
    }
    if (callee.is(Kind.MEMBER) && arguments.isEmpty()) {
      // Most such methods only get a member.
      return of(callee);
    }
    // Another overload may be meant, which returns a value.
    boolean isDiscarded = node.parent().is(Kind.EXPRESSION_STATEMENT);
    return opaqueCall(
        isDiscarded
            ? PlainType.of("void")
            : result.spelling().equals("void") ? types.guessed() : result,
        arguments);
  }

  private boolean isBuiltIn(Node callee) {
    return callee.size() == 1
        && callee.word(0).startsWith("__")
        && callee.is(Kind.NAME)
        && types.program().names().meanings(callee.last()).isEmpty();
  }

  private Value builtInCall(String name, List<Node> arguments) {
    List<Value> values = arguments.stream().map(this::of).toList();
    PlainType result = values.isEmpty() ? types.guessed() : values.get(0).type().withPointers(-1);
    return new Value(
        name + argumentsOf(values), name.contains("alloc") ? PlainType.of("void *") : result);
  }

  /** A compiler treats {@code pow} and the like as built in, if they have their usual types. */
  private boolean isOfTheCLibrary(Symbol function) {
    boolean hasCLinkage =
        !types.program().constraints().cpp()
            || function
                .node()
                .enclosing(Kind.LINKAGE)
                .filter(it -> it.word(1).equals("\"C\""))
                .isPresent();
    return hasCLinkage
        && function
            .function()
            .filter(it -> it.body().isEmpty() && it.parameters().stream().allMatch(this::isNumber))
            .isPresent();
  }

  private boolean isNumber(Node parameter) {
    return !types.of(parameter).isGuess() && !types.of(parameter).isPointer();
  }

  private Value libraryCall(Symbol function, PlainType result, List<Node> arguments) {
    String name = function.entity().name();
    String parameters =
        function.function().orElseThrow().parameters().stream()
            .map(it -> types.of(it).spelling())
            .collect(joining(", "));
    String linkage = types.program().constraints().cpp() ? "extern \"C\" " : "";
    externals.declare(linkage + result.declare(name) + "(" + parameters + ");");
    return new Value(name + argumentsOf(arguments.stream().map(this::of).toList()), result);
  }
}
