package offcut.lang.c.include;

import java.util.regex.Pattern;
import offcut.core.Text;

/**
 * The headers that come with a compiler or a GPU's toolkit, and so with every maintainer's machine.
 */
public final class StandardHeaders {
  private static final Pattern INCLUDE =
      Pattern.compile("(?m)^[ \\t]*#[ \\t]*include[ \\t]*[<\"]([^>\"\\n]+)");
  private static final String C =
      "assert|complex|ctype|errno|fenv|float|inttypes|limits|locale|math|setjmp|signal|std\\w+|string|tgmath|time|wchar";
  private static final Pattern OF_C =
      Pattern.compile("(" + C + "|omp|openacc|unistd)\\.h|c(" + C + ")");
  private static final Pattern OTHER =
      Pattern.compile(
          "[a-z_]+|(sys|hip)/.*|(cuda\\w*|\\w*intrin|pthread|fcntl|malloc|alloca|memory|mpi|cooperative_groups)\\.h");

  private StandardHeaders() {}

  /** Whether a source includes any other. */
  public static boolean hasOthers(String source) {
    return INCLUDE
        .matcher(source)
        .results()
        .map(found -> found.group(1))
        .anyMatch(name -> !OF_C.matcher(name).matches() && !OTHER.matcher(name).matches());
  }

  /** Whether a source includes any header but those of C, and so is slow to compile. */
  public static boolean hasLibraries(String source) {
    return INCLUDE
        .matcher(source)
        .results()
        .anyMatch(found -> !OF_C.matcher(found.group(1)).matches());
  }

  /**
   * Whether a line includes a header that a replay may keep: one of a language or a GPU's toolkit.
   */
  public static boolean isOfLanguage(String line) {
    return !hasOthers(line) && !line.contains("mpi.h");
  }

  /** Whether a line includes a header of the C++ library, which takes long to compile. */
  public static boolean isOfCppLibrary(String line) {
    return Text.find(INCLUDE, line)
        .map(found -> found.group(1))
        .filter(name -> name.matches("[a-z_]+") && !OF_C.matcher(name).matches())
        .isPresent();
  }
}
