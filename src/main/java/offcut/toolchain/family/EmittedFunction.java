package offcut.toolchain.family;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import offcut.toolchain.command.Command;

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

  /** How to ask a compiler for them: a command, the file that it writes, and what reads that. */
  public record Query(
      Command command, String file, Function<String, List<EmittedFunction>> reader) {}

  public Optional<String> typeOf(String name) {
    return Optional.ofNullable(types.getOrDefault(name, sharedTypes.get(name)));
  }
}
