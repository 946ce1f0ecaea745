package offcut.toolchain.command;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One flag of a command line with its value, or one input file. */
public record Flag(List<String> words) {
  /** Flags whose value may start with a dash or look like a file of code. */
  private static final Pattern TAKES_VALUE =
      Pattern.compile(
          "-[xoDUIJLBlz]|-module(-dir)?|-M[FJTQ]|-X[\\w=.+-]+|-mllvm|-i(system|quote|dirafter|sysroot|nclude(-pch)?|macros)"
              + "|--output-file|--(compiler|linker|ptxas)-options|--pre-include|-main-file-name"
              + "|-dumpbase(-ext)?|-target-feature|-dependency-file|-+serialize-diagnostics");

  static final String ENV = "env";
  private static final Pattern OBJECT = Pattern.compile(".*\\.(o|obj|a|bc|so[.\\d]*)");

  public Flag {
    words = List.copyOf(words);
  }

  public static Flag of(String... words) {
    return new Flag(List.of(words));
  }

  /** A word for {@code env}, such as {@code A=1}, which a command puts before its program. */
  static Flag setting(String word) {
    return of(ENV, word);
  }

  /** The flags of a whole command line, whose first word is the program. */
  public static List<Flag> afterProgram(List<String> line) {
    return split(line.subList(1, line.size()));
  }

  /** Groups each flag with its value. */
  public static List<Flag> split(List<String> arguments) {
    List<Flag> flags = new ArrayList<>();
    int start = 0;
    while (start < arguments.size()) {
      boolean hasValue =
          start + 1 < arguments.size() && isValueOf(arguments.get(start), arguments.get(start + 1));
      int end = start + (hasValue ? 2 : 1);
      flags.add(new Flag(arguments.subList(start, end)));
      start = end;
    }
    return flags;
  }

  /** The separate value of each flag that has this name. */
  public static Stream<String> valuesOf(List<Flag> flags, String name) {
    return flags.stream()
        .filter(flag -> flag.name().equals(name))
        .flatMap(flag -> flag.words.stream().skip(1));
  }

  private static boolean isValueOf(String flag, String next) {
    if (TAKES_VALUE.matcher(flag).matches()) {
      // With a value after an equals sign, only these still want another.
      return !flag.contains("=") || flag.matches("-X(openmp|sycl)-target[a-z-]*=.*");
    }
    return flag.startsWith("-")
        && !flag.matches("-[cSEgw]|-[ODUIWl].*|.*=.*")
        && !next.matches("(?s)[-@].*")
        && !OBJECT.matcher(next).matches()
        && !SourceNames.isSource(next);
  }

  public String name() {
    return words.get(0);
  }

  public String text() {
    return String.join(" ", words);
  }

  /** Whether the name, or the name and the value with a space between them, is of this form. */
  public boolean is(Pattern form) {
    return form.matcher(name()).matches() || form.matcher(text()).matches();
  }

  public boolean isInput() {
    return !name().startsWith("-") && !isSetting();
  }

  boolean isSetting() {
    return words.size() == 2 && name().equals(ENV);
  }

  public boolean isObject() {
    return isInput() && OBJECT.matcher(name()).matches();
  }

  Flag replacing(String regex, String replacement) {
    return new Flag(words.stream().map(word -> word.replaceAll(regex, replacement)).toList());
  }
}
