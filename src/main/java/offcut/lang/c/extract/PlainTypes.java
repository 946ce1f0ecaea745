package offcut.lang.c.extract;

import java.util.Optional;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.toolchain.family.EmittedFunction;

/**
 * Finds the built-in type or the number that a name stands for.
 *
 * @param known what the compiler says of one instantiation of the function
 * @param guess stands in for each type that is a class, or is not known
 */
record PlainTypes(Program program, EmittedFunction known, String guess) {
  private static final int MOST_ALIASES = 20;

  PlainType guessed() {
    return new PlainType(guess, 0, true);
  }

  /** The type of a variable, field or parameter, or the one that a function returns. */
  PlainType of(Symbol symbol) {
    PlainType declared = of(symbol.declaration().node(), Optional.of(symbol.node()), 0);
    boolean isArray = symbol.node().has(Kind.DIMENSION);
    return declared.isGuess() && !isArray
        ? fromCompiler(symbol.entity().name()).orElse(declared)
        : declared;
  }

  /** The type that a type-id, a built-in type or a name spells. */
  PlainType of(Node type) {
    return of(type, type.child(Kind.DECLARATOR), 0);
  }

  Optional<PlainType> fromCompiler(String name) {
    return known.typeOf(name).map(PlainType::of);
  }

  private PlainType of(Node holder, Optional<Node> declarator, int aliases) {
    Node type = new Declaration(holder).type().orElse(holder);
    PlainType base = guessed();
    if (type.is(Kind.BUILTIN_TYPE) && !type.spelling().contains("auto")) {
      base = PlainType.of(type.spelling());
    } else if (type.is(Kind.NAMED_TYPE, Kind.NAME) && aliases < MOST_ALIASES) {
      base = named(type, aliases);
    }
    long stars =
        declarator.stream()
            .flatMap(it -> it.children(Kind.POINTER).stream())
            .filter(it -> it.startsWith("*"))
            .count();
    return base.withPointers((int) stars);
  }

  private PlainType named(Node type, int aliases) {
    Node name = type.is(Kind.NAME) ? type : type.last();
    Optional<Symbol> symbol = program.names().meaning(name).map(Entity::first);
    PlainType declared = guessed();
    if (symbol.isPresent() && symbol.get().role() == Role.ENUM) {
      declared = PlainType.INT;
    } else if (symbol.isPresent() && symbol.get().role() == Role.TYPEDEF) {
      Node holder = symbol.get().declaration().node();
      Optional<Node> aliased = holder.child(Kind.TYPE_ID);
      declared =
          aliased.isPresent()
              ? of(aliased.get(), aliased.get().child(Kind.DECLARATOR), aliases + 1)
              : of(holder, Optional.of(symbol.get().node()), aliases + 1);
    }
    return declared.isGuess() ? fromCompiler(name.last().word(0)).orElse(declared) : declared;
  }

  /** Whether the name is that of a type, and not of a value or a function. */
  static boolean isType(Entity entity) {
    return switch (entity.role()) {
      case CLASS, ENUM, TYPEDEF, CONSTRUCTOR -> true;
      case TEMPLATE_PARAMETER -> entity.first().node().is(Kind.TYPE_PARAMETER);
      default -> false;
    };
  }

  /**
   * A literal for a name that is known at compile time. One that takes evaluation is taken as 1.
   */
  Optional<String> constant(Entity entity) {
    return constant(entity, 0);
  }

  private Optional<String> constant(Entity entity, int aliases) {
    Symbol symbol = entity.first();
    boolean isParameter =
        symbol.role() == Role.PARAMETER || symbol.role() == Role.TEMPLATE_PARAMETER;
    if (isParameter && known.constants().containsKey(entity.name())) {
      return Optional.ofNullable(known.constants().get(entity.name()));
    }
    if (!isConstant(symbol) || aliases > MOST_ALIASES) {
      return Optional.empty();
    }
    Optional<Node> value =
        symbol.initializer().filter(it -> !it.children().isEmpty()).map(Node::last);
    if (value.isEmpty() && symbol.role() == Role.ENUMERATOR) {
      return Optional.of(
          Integer.toString(symbol.node().parent().children().indexOf(symbol.node())));
    }
    return value
        .filter(it -> it.is(Kind.LITERAL))
        .map(Node::spelling)
        .or(
            () ->
                value
                    .flatMap(program.names()::meaning)
                    .flatMap(other -> constant(other, aliases + 1)))
        .or(() -> Optional.of("1"));
  }

  private static boolean isConstant(Symbol symbol) {
    Declaration declaration = symbol.declaration();
    boolean isScalar = !symbol.node().has(Kind.POINTER) && !symbol.node().has(Kind.DIMENSION);
    boolean isFixed =
        declaration.isAnyOf("constexpr")
            || (declaration.isAnyOf("const")
                && !symbol.entity().isLocal()
                && symbol.initializer().isPresent());
    return switch (symbol.role()) {
      case ENUMERATOR, TEMPLATE_PARAMETER -> true;
      case VARIABLE, FIELD -> isScalar && isFixed;
      default -> false;
    };
  }
}
