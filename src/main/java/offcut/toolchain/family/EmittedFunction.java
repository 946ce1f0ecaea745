package offcut.toolchain.family;

import java.util.Map;
import java.util.Optional;

/**
 * One instantiation of a function that the compiler has made code for. Its types are only the
 * built-in ones and pointers to them, spelled as in C.
 *
 * @param line where its name stands in the source
 * @param types of its variables and template parameters, by name
 * @param sharedTypes of the program's typedefs and fields, by name
 * @param constants the values that its parameters and template parameters were found to have
 */
public record EmittedFunction(
    int line,
    Map<String, String> types,
    Map<String, String> sharedTypes,
    Map<String, String> constants) {
  public static final EmittedFunction UNKNOWN =
      new EmittedFunction(0, Map.of(), Map.of(), Map.of());

  public Optional<String> typeOf(String name) {
    return Optional.ofNullable(types.getOrDefault(name, sharedTypes.get(name)));
  }
}
