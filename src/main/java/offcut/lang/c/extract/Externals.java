package offcut.lang.c.extract;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What an extracted function takes from outside: parameters, and functions without a body. */
final class Externals {
  private static final Pattern KEYWORD =
      Pattern.compile(
          "|\\d.*|this|operator|int|char|float|double|long|short|new|delete|global|local|kernel|private|constant");

  private final Set<String> taken = new HashSet<>(Set.of(Harness.CALLER));
  private final Map<Object, String> names = new HashMap<>();
  private final Map<String, PlainType> parameters = new LinkedHashMap<>();
  private final Set<String> prototypes = new LinkedHashSet<>();

  /** The one name for a key, made from the stem. It is not of those that headers reserve. */
  String name(Object key, String stem) {
    return names.computeIfAbsent(
        key,
        unnamed -> {
          String bare = stem.replaceFirst("^_+([A-Z]_)?", "").replaceAll("\\W", "");
          String start = KEYWORD.matcher(bare).matches() ? "v" + bare : bare;
          String name = start;
          for (int i = 2; !taken.add(name); i++) {
            name = start + i;
          }
          return name;
        });
  }

  String parameter(Object key, String stem, PlainType type) {
    String name = name(List.of(key, type.spelling()), stem);
    parameters.put(name, type);
    return name;
  }

  /** Declares a function that takes these types, of which the optimiser then knows nothing. */
  String opaqueFunction(PlainType result, List<PlainType> arguments) {
    String list =
        arguments.stream()
            .map(type -> type.isPointer() ? "void *" : type.spelling())
            .collect(joining(", "));
    String name = name(List.of(result.spelling(), list), "use");
    prototypes.add(result.declare(name) + "(" + list + ");");
    return name;
  }

  /** Turns a line that declares an opaque function into the definition of a pointer to one. */
  static String asPointer(String line) {
    return line.replaceFirst("^([\\w( )]+[ *])(use\\d*)(\\([\\w *,]*\\);)$", "$1(*$2)$3");
  }

  /** Declares a function of the C library, which the compiler knows by its name. */
  void declare(String prototype) {
    prototypes.add(prototype);
  }

  List<String> prototypes() {
    return List.copyOf(prototypes);
  }

  String parameterList() {
    return parameters.entrySet().stream()
        .map(one -> one.getValue().declare(one.getKey()))
        .collect(joining(", "));
  }

  String argumentList() {
    return String.join(", ", parameters.keySet());
  }
}
