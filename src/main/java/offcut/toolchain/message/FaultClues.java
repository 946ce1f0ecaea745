package offcut.toolchain.message;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the output of a failed compile says about where in the source the fault is.
 *
 * @param functions the lines that name the function being compiled, or those it was inlined into
 * @param errors the messages themselves, in lower case
 */
public record FaultClues(String functions, String errors) {
  public static final FaultClues NONE = new FaultClues("", "");

  private static final Pattern NAMES_FUNCTION =
      Pattern.compile(
          "Generating code for declaration|LLVM IR generation of declaration|instantiating function definition|parsing function body|"
              + "[iI]n (member |lambda )?function|on function|inlined from|Entry function");
  private static final Splitter WORDS = Splitter.on('_').omitEmptyStrings();
  private static final int SHORTEST_WORD = 3;

  public static FaultClues in(String output) {
    List<String> lines = Diagnostics.lines(output);
    String functions =
        lines.stream()
            .filter(NAMES_FUNCTION.asPredicate())
            .filter(line -> !line.contains(": note: "))
            .map(line -> line.replaceFirst("^(\\d+\\.\\s+)?\\S*?:\\d+:\\d+:", ""))
            .collect(joining("\n"));
    String errors =
        lines.stream()
            .filter(line -> line.contains("error") || line.contains("ERROR"))
            .collect(joining("\n"));
    return new FaultClues(functions, Ascii.toLowerCase(errors));
  }

  /** Whether a function of this name is among them, as it is spelled or as it is mangled. */
  public boolean namesFunction(String name) {
    return functions.contains(name.length() + name)
        || Pattern.compile("[ '@:_]" + Pattern.quote(name) + "([(<'.:]|_l\\d|$)", Pattern.MULTILINE)
            .matcher(functions)
            .find();
  }

  /**
   * Whether the message has a word of this built-in's name, as "AtomicLoad" has of __atomic_load.
   */
  public boolean mentions(String builtIn) {
    return WORDS
        .splitToStream(Ascii.toLowerCase(builtIn))
        .anyMatch(
            word ->
                word.length() >= SHORTEST_WORD && !word.equals("builtin") && errors.contains(word));
  }
}
