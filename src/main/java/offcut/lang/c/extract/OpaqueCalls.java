package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.QualifiedNames;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;

/**
 * Writes the call that takes the place of an operation of a library. It keeps its operands alive,
 * and gives a value of the right type of which the optimiser knows nothing. With {@code
 * View<double> v}, {@code v(i) += 1} becomes {@code *use(&v, i) += 1}. A lambda or functor of the
 * user's among the operands is called.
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
    return call(
        result,
        List.of(argument(text, operand, code.facts.typeOf(operand).orElse(CType.INT))),
        /* isAlone= */ true);
  }

  private String call(CType result, List<Argument> arguments, boolean isAlone) {
    if (result.isVoid() && !isAlone) {
      return "";
    }
    boolean isPlace = result.isReference() || result.isObject();
    CType returned = isPlace ? result.value().inside(CType.POINTER) : result.value();
    boolean isSimple =
        returned.sort() == CType.Sort.BUILT_IN
            && returned.layers().stream().allMatch(layer -> layer < 0);
    String spelled =
        isSimple ? code.types.spell(returned) : returned.isIndirect() ? "void *" : "long";
    String parameters = arguments.stream().map(Argument::type).collect(joining(", "));
    String call =
        callee(spelled, parameters)
            + arguments.stream().map(Argument::text).collect(joining(", ", "(", ")"));
    return (isPlace ? "*" : "") + (isSimple ? "" : "(" + code.types.spell(returned) + ")") + call;
  }

  /** A function that has no body does not link, but a pointer to an unknown one does. */
  private String callee(String result, String parameters) {
    if (!code.repairs.mustLink()) {
      return code.types.standIns().function(result, parameters);
    }
    return code.boundary
        .functionPointer(result, parameters)
        .orElse("((" + result + " (*)(" + parameters + "))8)");
  }

  private void add(Node operand, List<String> before, List<Argument> arguments) {
    Optional<Suspect> callable = lambdaOf(operand).or(() -> functorOf(operand));
    Optional<CType> type = code.facts.typeOf(operand);
    if (operand.is(Kind.INIT_LIST)) {
      operand.children().forEach(item -> add(item, before, arguments));
    } else if (operand.is(Kind.EXPANSION, Kind.DESIGNATED)) {
      add(operand.is(Kind.EXPANSION) ? operand.first() : operand.last(), before, arguments);
    } else if (callable.isPresent()) {
      before.add(invocation(operand, callable.get()));
    } else if (type.filter(
            it -> !it.isVoid() && (!it.isObject() || it.isReference() || code.isStandIn(operand)))
        .isPresent()) {
      arguments.add(argument(code.write(operand), operand, type.get()));
    } else if (!operand.is(Kind.NAME, Kind.LITERAL)) {
      before.add("(void)(" + code.write(operand) + ")");
    }
  }

  private Argument argument(String text, Node operand, CType type) {
    String enclosed =
        operand.is(Kind.COMMA, Kind.CONDITIONAL, Kind.ASSIGNMENT, Kind.BINARY)
            ? "(" + text + ")"
            : text;
    if (type.isObject()) {
      String object = enclosed.replaceFirst("^\\((\\*\\w+)\\)$", "$1");
      return new Argument(object.startsWith("*") ? object.substring(1) : "&" + object, ADDRESS);
    }
    if (type.isIndirect()) {
      return new Argument(
          code.types.spell(type).contains("volatile") ? "(void *)" + enclosed : text, ADDRESS);
    }
    return type.sort() == CType.Sort.ENUM
        ? new Argument("(int)" + enclosed, "int")
        : new Argument(text, code.types.spell(type.withLayers(List.of())));
  }

  /** The lambda that an operand is, or that it was initialised with. */
  private Optional<Suspect> lambdaOf(Node operand) {
    Stream<Node> initial =
        code.meanings.of(operand).stream()
            .filter(code.boundary::keeps)
            .flatMap(it -> it.first().node().items(Kind.INITIALIZER).stream());
    return Stream.concat(Stream.of(operand), initial)
        .filter(it -> it.is(Kind.LAMBDA))
        .findFirst()
        .flatMap(FunctionDecl::of)
        .map(lambda -> new Suspect(lambda, code.facts, Map.of()));
  }

  /** The first call operator of an operand's class that the original instantiates. */
  private Optional<Suspect> functorOf(Node operand) {
    Optional<String> name =
        code.facts
            .typeOf(operand)
            .filter(it -> it.isObject() && code.types.isKept(it))
            .map(it -> it.coreWithoutArguments() + "::operator()");
    if (name.isEmpty()) {
      return Optional.empty();
    }
    List<FunctionDecl> operators =
        code.facts
            .program()
            .symbols(Role.FUNCTION)
            .filter(
                it ->
                    it.entity().name().equals("operator()")
                        && code.boundary.keeps(it)
                        && name.get().endsWith(QualifiedNames.of(it.declaration().node())))
            .flatMap(it -> it.function().filter(function -> function.body().isPresent()).stream())
            .toList();
    return Suspect.of(operators, code.facts).stream().findFirst();
  }

  /**
   * From host code the call goes to the device, if the harness says so and the callee can run
   * there. A host function cannot itself call what is for the device alone.
   */
  private String invocation(Node operand, Suspect callee) {
    List<CType> parameters =
        callee.function().parameters().stream()
            .map(it -> callee.facts().typeOfParameter(it).orElse(CType.INT).value())
            .toList();
    Declaration declaration = callee.function().declaration();
    boolean isForDevice = !declaration.attributes("device").isEmpty();
    Harness harness = code.boundary.dispatch();
    if (harness != Harness.HOST
        && isOnHost(operand)
        && (isForDevice || harness != Harness.CALLED_FROM_KERNEL)) {
      String pointers =
          parameters.stream()
              .map(it -> ", (" + code.types.spell(it.inside(CType.POINTER)) + ")0")
              .collect(joining());
      return code.types.standIns().dispatcher(harness, parameters.size())
          + "("
          + code.write(operand)
          + pointers
          + ")";
    }
    boolean isCallable = !isForDevice || !declaration.attributes("host").isEmpty();
    String arguments =
        parameters.stream()
            .map(it -> call(it.inside(CType.REFERENCE), List.of()))
            .collect(joining(", ", "(", ")"));
    return "(void)" + code.write(operand) + (isCallable ? arguments : "");
  }

  /** Code in a lambda or a call operator is taken to have been sent to the device already. */
  private static boolean isOnHost(Node code) {
    Optional<FunctionDecl> function = FunctionDecl.around(code);
    return code.enclosing(Kind.LAMBDA, Kind.DIRECTED).isEmpty()
        && function
            .filter(
                it ->
                    it.declaration().attributes("device", "global").isEmpty()
                        && it.name().filter(name -> name.last().startsWith("operator")).isEmpty())
            .isPresent();
  }
}
