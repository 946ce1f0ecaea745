package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.lang.c.analysis.OffloadModel;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.QualifiedNames;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;

/**
 * Finds the calls that must keep their callee's name, and not become opaque ones. A compiler knows
 * {@code pow} and the like by name and type, and a link's error names the function that it lacks.
 */
record NamedCallees(CodeWriter code) {
  /** The functions with C linkage and no body, by name. */
  private record Prototypes(Map<String, Symbol> byName) {
    Prototypes(Program program) {
      this(new HashMap<>());
      for (Symbol symbol : program.symbols(Role.FUNCTION).toList()) {
        boolean hasCLinkage =
            !program.constraints().cpp()
                || symbol.declaration().specifiers("extern").stream().anyMatch(it -> it.size() > 1)
                || symbol
                    .node()
                    .enclosing(Kind.LINKAGE)
                    .filter(it -> it.word(1).equals("\"C\""))
                    .isPresent();
        if (hasCLinkage && symbol.function().filter(it -> it.body().isEmpty()).isPresent()) {
          byName.putIfAbsent(symbol.entity().name(), symbol);
        }
      }
    }
  }

  /**
   * Declares the function, and returns its name. C++ overloads one name where C has three, so
   * {@code std::sqrt} of a {@code float} is {@code sqrtf}.
   */
  Optional<String> functionFor(Node call) {
    Optional<String> missing = missingFunction(call);
    if (missing.isPresent() || !call.first().is(Kind.NAME) || code.isStandIn(call.first())) {
      return missing;
    }
    Map<String, Symbol> prototypes =
        code.facts.program().analysis(Prototypes.class, Prototypes::new).byName;
    Optional<String> result = code.facts.typeOf(call).map(CType::core);
    for (String suffix : List.of("", "f", "l")) {
      String name = call.first().last().word(0) + suffix;
      Symbol function = prototypes.get(name);
      Optional<CType> returned =
          Optional.ofNullable(function).flatMap(it -> code.facts.typeOf(it.node()));
      boolean isOverloaded =
          !suffix.isEmpty() || result.filter(type -> type.matches("float|long double")).isPresent();
      boolean fits =
          returned.filter(it -> !isOverloaded || result.equals(Optional.of(it.core()))).isPresent();
      if (function != null
          && fits
          && declare(function, returned.orElseThrow(), call.last().children())) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  /**
   * A function of C++ that the link lacks keeps its namespace and its parameters, if those are of
   * built-in types. Any other takes the types of its arguments, which a signature ignores.
   */
  private Optional<String> missingFunction(Node call) {
    Node callee = call.first();
    String name = callee.is(Kind.NAME, Kind.MEMBER) ? callee.word(callee.size() - 1) : "";
    if (name.isEmpty()
        || code.repairs.missing().filter(symbol -> isSymbolOf(name, symbol)).isEmpty()) {
      return Optional.empty();
    }
    CType result =
        code.facts.typeOf(call).filter(it -> it.sort() == CType.Sort.BUILT_IN).orElse(CType.INT);
    Optional<Symbol> declared =
        code.meanings.of(callee).stream()
            .filter(it -> it.isGlobal() && it.symbols().size() == 1)
            .map(Entity::first)
            .filter(it -> it.function().isPresent())
            .findFirst();
    // To declare a host function for the device would turn the compiler's fault into the program's.
    if (OffloadModel.of(code.facts.program()).contains(OffloadModel.KERNELS)
        && declared.flatMap(Symbol::function).filter(it -> !Harness.isDeviceCode(it)).isPresent()) {
      return Optional.empty();
    }
    Optional<String> exact =
        declared.flatMap(function -> parametersOf(function, call.last().children()));
    String parameters =
        exact.orElseGet(
            () ->
                call.last().children().stream()
                    .map(it -> code.types.spell(code.facts.typeOf(it).orElse(CType.INT).decayed()))
                    .collect(joining(", ")));
    String scope = exact.isPresent() ? QualifiedNames.scopeOf(declared.orElseThrow().node()) : "";
    code.types
        .standIns()
        .namedFunction(scope, code.types.declare(result, name + "(" + parameters + ");"), false);
    return Optional.of(scope + name);
  }

  /** A linker prints a symbol mangled, or else with its scope and parameters. */
  private static boolean isSymbolOf(String name, String symbol) {
    return symbol.startsWith("_Z")
        ? symbol.contains(name.length() + name)
        : symbol.matches("(.*::)?" + Pattern.quote(name) + "\\(.*");
  }

  private boolean declare(Symbol function, CType result, List<Node> arguments) {
    Optional<String> parameters =
        parametersOf(function, arguments).filter(any -> result.sort() == CType.Sort.BUILT_IN);
    parameters.ifPresent(
        list ->
            code.types
                .standIns()
                .namedFunction(
                    "",
                    code.types.declare(result, function.entity().name() + "(" + list + ");"),
                    true));
    return parameters.isPresent();
  }

  /** A function's parameters, if all are of built-in types and the arguments suit them. */
  private Optional<String> parametersOf(Symbol function, List<Node> arguments) {
    List<String> spelled = new ArrayList<>();
    for (Node parameter : function.function().orElseThrow().parameters()) {
      CType type = code.facts.typeOfParameter(parameter).orElse(CType.VOID);
      if (parameter.startsWith("...")) {
        spelled.add("...");
      } else if (type.sort() != CType.Sort.BUILT_IN || type.isVoid()) {
        return Optional.empty();
      } else {
        spelled.add(
            code.types.spell(
                new Declaration(parameter).isAnyOf("const") && type.isIndirect()
                    ? type.value().ofConstant()
                    : type));
      }
    }
    boolean fits =
        spelled.contains("...")
            ? arguments.size() >= spelled.size() - 1
            : arguments.size() == spelled.size();
    return Optional.of(String.join(", ", spelled))
        .filter(any -> fits && arguments.stream().noneMatch(code::isStandIn));
  }
}
