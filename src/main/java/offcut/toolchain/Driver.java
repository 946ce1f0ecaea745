package offcut.toolchain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What a compiler driver says, under {@code -###}, of itself and of the jobs that it would run. */
public record Driver(Family family, List<List<String>> jobs) {
  /** Whose flags a driver takes. */
  public enum Family {
    CLANG,
    GCC,
    OTHER
  }

  /** Keeps crashes cheap, and messages in the form that {@link Diagnostics} reads. */
  public static final Map<String, String> ENVIRONMENT =
      Map.of("LLVM_DISABLE_SYMBOLIZATION", "1", "LANGUAGE", "C");

  private static final Pattern WORD = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|(\\S+)");

  public static List<String> question(Command command) {
    return command.plus(List.of("-###")).arguments();
  }

  public static Driver of(String answer) {
    Family family =
        answer.contains("\"-cc1\"")
            ? Family.CLANG
            : answer.contains("COLLECT_GCC") ? Family.GCC : Family.OTHER;
    return new Driver(
        family,
        Diagnostics.lines(answer).stream()
            .filter(line -> line.startsWith(" \"") || line.startsWith(" /"))
            .map(Driver::words)
            .toList());
  }

  /** Flags that make a test cheaper. */
  public List<String> quickFlags(boolean stopAtFirstError) {
    List<String> flags = new ArrayList<>();
    if (family == Family.CLANG) {
      flags.addAll(
          List.of("-fno-crash-diagnostics", "-fno-caret-diagnostics", "-fno-spell-checking"));
    } else if (family == Family.GCC) {
      flags.add("-fno-diagnostics-show-caret");
    }
    if (stopAtFirstError && family != Family.OTHER) {
      flags.add("-Wfatal-errors");
    }
    return flags;
  }

  /** Flags that turn invalid code, which a compiler would let pass, into errors. */
  public List<String> strictFlags(Language language) {
    if (family == Family.OTHER) {
      return List.of();
    }
    if (language == Language.C) {
      return List.of(
          "-Werror=return-type",
          "-Werror=implicit-int",
          "-Werror=implicit-function-declaration",
          "-Werror=int-conversion",
          "-Werror=incompatible-pointer-types");
    }
    return List.of("-Werror=return-type");
  }

  private static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .map(
            word ->
                word.group(1) == null ? word.group(2) : word.group(1).replaceAll("\\\\(.)", "$1"))
        .toList();
  }
}
