package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.CType;
import offcut.toolchain.message.Diagnostics;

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
   * A function of C++ that the link lacks takes any arguments, since its signature ignores them.
   */
  private Optional<String> missingFunction(Node call) {
    Optional<String> name =
        Optional.of(call.first())
            .filter(it -> it.is(Kind.NAME, Kind.MEMBER))
            .map(it -> it.word(it.size() - 1));
    Optional<String> missing =
        code.repairs.missing().filter(symbol -> symbol.startsWith("_Z") || symbol.contains("("));
    if (name.isEmpty()
        || missing.filter(symbol -> Diagnostics.isSameError(symbol, name.get())).isEmpty()) {
      return Optional.empty();
    }
    CType result =
        code.facts.typeOf(call).filter(it -> it.sort() == CType.Sort.BUILT_IN).orElse(CType.INT);
    String parameters =
        call.last().children().stream()
            .map(it -> code.types.spell(code.facts.typeOf(it).orElse(CType.INT).decayed()))
            .collect(joining(", "));
    code.types
        .standIns()
        .namedFunction(code.types.declare(result, name.get() + "(" + parameters + ");"), false);
    return name;
  }

  private boolean declare(Symbol function, CType result, List<Node> arguments) {
    List<CType> types = new ArrayList<>(List.of(result));
    for (Node parameter : function.function().orElseThrow().parameters()) {
      CType type = code.facts.typeOfParameter(parameter).orElse(CType.VOID);
      types.add(
          new Declaration(parameter).isAnyOf("const") && type.isIndirect()
              ? type.ofConstant()
              : type);
    }
    boolean isPlain =
        types.stream().allMatch(type -> type.sort() == CType.Sort.BUILT_IN)
            && types.stream().skip(1).noneMatch(CType::isVoid);
    if (!isPlain
        || types.size() != arguments.size() + 1
        || arguments.stream().anyMatch(code::isStandIn)) {
      return false;
    }
    String parameters = types.stream().skip(1).map(code.types::spell).collect(joining(", "));
    code.types
        .standIns()
        .namedFunction(
            code.types.declare(result, function.entity().name() + "(" + parameters + ");"), true);
    return true;
  }
}
