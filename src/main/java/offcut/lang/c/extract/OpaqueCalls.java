package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;

/**
 * Writes the call that takes the place of an operation of a library. It keeps its operands alive, and
 * gives a value of the right type of which the optimiser knows nothing. With {@code View<double> v},
 * {@code v(i) += 1} becomes {@code *use(&v, i) += 1}. A lambda among the operands is called.
 */
record OpaqueCalls(CodeWriter code) {
  private static final String ADDRESS = "const void *";

  /** An operand as it is passed. */
  private record Argument(String text, String type) {}

  String call(CType result, List<Node> operands) {
    List<String> before = new ArrayList<>();
    List<Argument> arguments = new ArrayList<>();
    operands.forEach(operand -> add(operand, before, arguments));
    String call = call(result, arguments, /* isAlone= */ before.isEmpty());
    if (!call.isEmpty()) {
      before.add(call);
    }
    return before.size() == 1 ? before.get(0) : "(" + String.join(", ", before) + ")";
  }

  /** The same for one operand, which has been written. */
  String callWith(CType result, Node operand, String text) {
    return call(result, List.of(argument(text, operand, code.facts.typeOf(operand).orElse(CType.INT))), /* isAlone= */ true);
  }

  private String call(CType result, List<Argument> arguments, boolean isAlone) {
    if (result.isVoid() && !isAlone) {
      return "";
    }
    boolean isPlace = result.isReference() || result.isObject();
    CType returned = isPlace ? result.value().inside(CType.POINTER) : result.value();
    boolean isSimple = returned.sort() == CType.Sort.BUILT_IN && returned.layers().stream().allMatch(layer -> layer < 0);
    String spelled = isSimple ? code.types.spell(returned) : returned.isIndirect() ? "void *" : "long";
    String parameters = arguments.stream().map(Argument::type).collect(joining(", "));
    String call = callee(spelled, parameters) + arguments.stream().map(Argument::text).collect(joining(", ", "(", ")"));
    return (isPlace ? "*" : "") + (isSimple ? "" : "(" + code.types.spell(returned) + ")") + call;
  }

  /** A function that has no body does not link, but a pointer to an unknown one does. */
  private String callee(String result, String parameters) {
    if (!code.repairs.mustLink()) {
      return code.types.standIns().function(result, parameters);
    }
    return code.boundary.functionPointer(result, parameters).orElse("((" + result + " (*)(" + parameters + "))8)");
  }

  private void add(Node operand, List<String> before, List<Argument> arguments) {
    Optional<FunctionDecl> lambda = lambdaOf(operand);
    Optional<CType> type = code.facts.typeOf(operand);
    if (operand.is(Kind.INIT_LIST)) {
      operand.children().forEach(item -> add(item, before, arguments));
    } else if (operand.is(Kind.EXPANSION, Kind.DESIGNATED)) {
      add(operand.is(Kind.EXPANSION) ? operand.first() : operand.last(), before, arguments);
    } else if (lambda.isPresent()) {
      before.add(invocation(code.write(operand), lambda.get()));
    } else if (type.filter(it -> !it.isVoid() && (!it.isObject() || it.isReference() || code.isStandIn(operand))).isPresent()) {
      arguments.add(argument(code.write(operand), operand, type.get()));
    } else if (!operand.is(Kind.NAME, Kind.LITERAL)) {
      before.add("(void)(" + code.write(operand) + ")");
    }
  }

  private Argument argument(String text, Node operand, CType type) {
    String enclosed = operand.is(Kind.COMMA, Kind.CONDITIONAL, Kind.ASSIGNMENT, Kind.BINARY) ? "(" + text + ")" : text;
    if (type.isObject()) {
      return new Argument(enclosed.startsWith("*") ? enclosed.substring(1) : "&" + enclosed, ADDRESS);
    }
    if (type.isIndirect()) {
      return new Argument(code.types.spell(type).contains("volatile") ? "(void *)" + enclosed : text, ADDRESS);
    }
    return type.sort() == CType.Sort.ENUM ? new Argument("(int)" + enclosed, "int") : new Argument(text, code.types.spell(type.withLayers(List.of())));
  }

  /** The lambda that an operand is, or that it was initialised with. */
  private Optional<FunctionDecl> lambdaOf(Node operand) {
    Stream<Node> initial =
        code.meanings.of(operand).stream().filter(code.boundary::keeps).flatMap(it -> it.first().node().items(Kind.INITIALIZER).stream());
    return Stream.concat(Stream.of(operand), initial).filter(it -> it.is(Kind.LAMBDA)).findFirst().flatMap(FunctionDecl::of);
  }

  /** A host function cannot call a lambda that is for the device alone. */
  private String invocation(String callee, FunctionDecl lambda) {
    Declaration declaration = lambda.declaration();
    if (!declaration.attributes("device").isEmpty() && declaration.attributes("host").isEmpty()) {
      return "(void)" + callee;
    }
    List<String> arguments = new ArrayList<>();
    for (Node parameter : lambda.parameters()) {
      arguments.add(call(code.facts.typeOfParameter(parameter).orElse(CType.INT).value().inside(CType.REFERENCE), List.of()));
    }
    return "(void)" + callee + "(" + String.join(", ", arguments) + ")";
  }
}
