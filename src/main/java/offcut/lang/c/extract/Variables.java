package offcut.lang.c.extract;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * The variables of an extracted function. One of a plain type keeps that, and becomes a parameter
 * if it is declared elsewhere. An object, such as a view or a vector, becomes a pointer parameter.
 */
final class Variables {
  /**
   * Memory behind a pointer parameter, which stands for an object or a member of one. All its
   * subscripts are added up, so {@code grid(i, j).mass} becomes {@code mass[i + j]}.
   *
   * @param type that of the expression, which is a pointer for a member that is declared as one
   */
  record Place(Object key, String stem, PlainType type, List<String> indices) {
    Place at(List<String> more) {
      return new Place(
          key,
          stem,
          type.withPointers(-1),
          Stream.concat(indices.stream(), more.stream()).toList());
    }
  }

  private final PlainTypes types;
  private final Externals externals;
  private final Map<Entity, Value> locals = new HashMap<>();

  Variables(PlainTypes types, Externals externals) {
    this.types = types;
    this.externals = externals;
  }

  /** Returns the name under which the function declares it. */
  String declare(Entity variable, PlainType type) {
    String name = externals.name(variable, variable.name());
    locals.put(variable, new Value(name, type));
    return name;
  }

  /** Nothing if it is an object, or is not local to a function. */
  Optional<Value> plain(Entity variable) {
    if (locals.containsKey(variable) || !variable.isLocal() || isObject(variable)) {
      return Optional.ofNullable(locals.get(variable));
    }
    PlainType type = typeOf(variable);
    return Optional.of(new Value(externals.parameter(variable, variable.name(), type), type));
  }

  /** Whether its type is no plain one, and it is used as no number can be. */
  boolean isObject(Entity variable) {
    PlainType type = types.of(variable.first());
    boolean isPlain =
        !type.isGuess() || type.isPointer() || variable.first().node().has(Kind.DIMENSION);
    return !isPlain
        && variable.allUses().stream()
            .map(SymbolTable::reference)
            .anyMatch(Variables::isUsedAsObject);
  }

  private static boolean isUsedAsObject(Node use) {
    Node outer = use.parent();
    return (outer.is(Kind.CALL, Kind.MEMBER, Kind.SUBSCRIPT) && outer.first().equals(use))
        || (outer.is(Kind.UNARY) && outer.startsWith("*"));
  }

  Place place(String stem, Optional<Entity> meaning, List<String> indices) {
    PlainType type =
        meaning
            .filter(entity -> entity.role().isValue())
            .map(this::typeOf)
            .or(() -> types.fromCompiler(stem))
            .orElse(types.guessed());
    return new Place(stem, stem, type, indices);
  }

  Value valueOf(Place place, boolean asPointer) {
    PlainType element = place.type.withPointers(-place.type.pointers());
    String name = externals.parameter(place.key, place.stem, element.withPointers(1));
    String offset = String.join(" + ", place.indices);
    if (asPointer || place.type.isPointer()) {
      return new Value(
          offset.isEmpty() ? name : "(" + name + " + " + offset + ")", element.withPointers(1));
    }
    return new Value(offset.isEmpty() ? "*" + name : name + "[" + offset + "]", element);
  }

  private PlainType typeOf(Entity variable) {
    return types
        .of(variable.first())
        .withPointers(variable.first().node().has(Kind.DIMENSION) ? 1 : 0);
  }
}
