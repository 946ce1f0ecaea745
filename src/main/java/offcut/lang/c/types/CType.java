package offcut.lang.c.types;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A type, as a core inside layers. {@code const double (&)[3]} is the core {@code double} inside a
 * reference, an array of 3 and {@code const}.
 *
 * @param core the name of a built-in type, or that of a class or enum as the compiler prints it
 * @param size of the core in bytes, or 0 if that is not known
 * @param layers outermost first. A positive one is an array's bound.
 */
public record CType(String core, Sort sort, long size, long alignment, List<Long> layers) {
  /** What the core is. */
  public enum Sort {
    BUILT_IN,
    CLASS,
    ENUM
  }

  public static final long POINTER = -1;
  public static final long REFERENCE = -2;
  private static final long RVALUE_REFERENCE = -3;
  private static final long CONST = -4;
  private static final long VOLATILE = -5;

  public static final CType INT = builtIn("int");
  public static final CType BOOL = builtIn("bool");
  public static final CType VOID = builtIn("void");

  public static CType builtIn(String name) {
    return new CType(name, Sort.BUILT_IN, 0, 1, List.of());
  }

  /** For the core {@code a::B<int>::C}, this is {@code a::B::C}. */
  public String coreWithoutArguments() {
    StringBuilder bare = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < core.length(); i++) {
      char c = core.charAt(i);
      depth += c == '<' ? 1 : 0;
      bare.append(depth == 0 ? String.valueOf(c) : "");
      depth -= c == '>' && depth > 0 ? 1 : 0;
    }
    return bare.toString();
  }

  public CType inside(long layer) {
    return withLayers(Stream.concat(Stream.of(layer), layers.stream()).toList());
  }

  public CType withLayers(List<Long> others) {
    return new CType(core, sort, size, alignment, others);
  }

  /** The same with a constant core, as {@code const char *} is of {@code char *}. */
  public CType ofConstant() {
    return withLayers(Stream.concat(layers.stream(), Stream.of(CONST)).toList());
  }

  public boolean isReference() {
    return !layers.isEmpty() && (layers.get(0) == REFERENCE || layers.get(0) == RVALUE_REFERENCE);
  }

  /** The type without a reference, and without {@code const} at any depth. */
  public CType value() {
    List<Long> rest = new ArrayList<>(layers.subList(isReference() ? 1 : 0, layers.size()));
    rest.removeIf(layer -> layer == CONST);
    return withLayers(List.copyOf(rest));
  }

  private List<Long> indirections() {
    return layers.stream().filter(layer -> layer == POINTER || layer > 0).toList();
  }

  /** Whether it is a pointer or an array, or a reference to one. */
  public boolean isIndirect() {
    return !indirections().isEmpty();
  }

  public boolean isArray() {
    return isIndirect() && indirections().get(0) > 0;
  }

  /** Whether it is an object of a class, or a reference to one. */
  public boolean isObject() {
    return sort == Sort.CLASS && !isIndirect();
  }

  public boolean isVoid() {
    return core.equals("void") && !isIndirect();
  }

  /** What a pointer points to, or an array's element. Any other type gives itself. */
  public CType element() {
    return isIndirect()
        ? withLayers(layers.subList(layers.indexOf(indirections().get(0)) + 1, layers.size()))
        : this;
  }

  /** The type in which a value of this one is passed, so a pointer for an array. */
  public CType decayed() {
    return isArray() ? element().value().inside(POINTER) : value();
  }

  /** Declares a name, which may be empty, with another spelling for the core. */
  public String declare(String coreName, String name) {
    String declarator = name;
    String qualifiers = "";
    for (long layer : layers) {
      if (layer == CONST || layer == VOLATILE) {
        qualifiers += layer == CONST ? "const " : "volatile ";
      } else if (layer > 0) {
        boolean isPrefixed = declarator.startsWith("*") || declarator.startsWith("&");
        declarator = (isPrefixed ? "(" + declarator + ")" : declarator) + "[" + layer + "]";
      } else {
        declarator =
            (layer == POINTER ? "*" : layer == REFERENCE ? "&" : "&&") + qualifiers + declarator;
        qualifiers = "";
      }
    }
    return (qualifiers + coreName + " " + declarator).strip();
  }
}
