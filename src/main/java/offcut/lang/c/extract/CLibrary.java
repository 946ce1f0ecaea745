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

/**
 * Finds the C function behind a call. A compiler knows {@code pow} and the like by name and type, and
 * a link may lack them, so such a call must not become an opaque one.
 */
record CLibrary(CodeWriter code) {
  /** The functions with C linkage and no body, by name. */
  private record Prototypes(Map<String, Symbol> byName) {
    Prototypes(Program program) {
      this(new HashMap<>());
      for (Symbol symbol : program.symbols(Role.FUNCTION).toList()) {
        boolean hasCLinkage =
            !program.constraints().cpp()
                || symbol.declaration().specifiers("extern").stream().anyMatch(it -> it.size() > 1)
                || symbol.node().enclosing(Kind.LINKAGE).filter(it -> it.word(1).equals("\"C\"")).isPresent();
        if (hasCLinkage && symbol.function().filter(it -> it.body().isEmpty()).isPresent()) {
          byName.putIfAbsent(symbol.entity().name(), symbol);
        }
      }
    }
  }

  /**
   * Declares the function, and returns its name. C++ overloads one name where C has three, so {@code
   * std::sqrt} of a {@code float} is {@code sqrtf}.
   */
  Optional<String> functionFor(Node call) {
    Map<String, Symbol> prototypes = code.facts.program().analysis(Prototypes.class, Prototypes::new).byName;
    Optional<String> result = code.facts.typeOf(call).map(CType::core);
    for (String suffix : List.of("", "f", "l")) {
      String name = call.first().is(Kind.NAME) ? call.first().last().word(0) + suffix : "";
      Symbol function = prototypes.get(name);
      Optional<CType> returned = Optional.ofNullable(function).flatMap(it -> code.facts.typeOf(it.node()));
      boolean fits = returned.filter(it -> suffix.isEmpty() ? !result.filter(type -> type.matches("float|long double") && !type.equals(it.core())).isPresent() : result.equals(Optional.of(it.core()))).isPresent();
      if (function != null && fits && declare(function, returned.orElseThrow(), call.last().children())) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  private boolean declare(Symbol function, CType result, List<Node> arguments) {
    List<CType> types = new ArrayList<>(List.of(result));
    for (Node parameter : function.function().orElseThrow().parameters()) {
      CType type = code.facts.typeOfParameter(parameter).orElse(CType.VOID);
      types.add(new Declaration(parameter).isAnyOf("const") && type.isIndirect() ? type.ofConstant() : type);
    }
    boolean isPlain = types.stream().allMatch(type -> type.sort() == CType.Sort.BUILT_IN) && types.stream().skip(1).noneMatch(CType::isVoid);
    if (!isPlain || types.size() != arguments.size() + 1 || arguments.stream().anyMatch(code::isStandIn)) {
      return false;
    }
    String parameters = types.stream().skip(1).map(code.types::spell).collect(joining(", "));
    code.types.standIns().libraryFunction(code.types.declare(result, function.entity().name() + "(" + parameters + ");"));
    return true;
  }
}
