package offcut.toolchain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a compiler driver says, under {@code -###}, of itself and of the jobs that it would run. */
public record Driver(Family family, List<List<String>> jobs) {
  /** Whose flags a driver takes. */
  public enum Family {
    CLANG,
    GCC,
    OTHER
  }

  /**
   * Keeps crashes cheap, with no dump or symbols, and messages as {@link Diagnostics} reads them.
   */
  public static final Map<String, String> ENVIRONMENT =
      Map.of(
          "LLVM_DISABLE_SYMBOLIZATION",
          "1",
          "LANGUAGE",
          "C",
          "CCACHE_DISABLE",
          "1",
          "CCC_OVERRIDE_OPTIONS",
          "#+-fno-crash-diagnostics " + System.getenv().getOrDefault("CCC_OVERRIDE_OPTIONS", ""));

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

  /** A job of clang's that is run with no driver. */
  public static Driver ofFrontEnd(Command job) {
    return new Driver(Family.OTHER, List.of(job.arguments()));
  }

  Stream<List<String>> deviceJobs() {
    return jobs.stream()
        .filter(
            job -> valuesOf(job, "-triple").anyMatch(triple -> triple.matches("(nvptx|amdgcn).*")));
  }

  Optional<String> majorVersion() {
    return jobs.stream()
        .flatMap(job -> valuesOf(job, "-resource-dir"))
        .map(folder -> folder.replaceFirst(".*/(\\d+)[\\d.]*$", "$1"))
        .filter(version -> version.matches("\\d+"))
        .findFirst();
  }

  public boolean compilesForGpu() {
    return deviceJobs().findAny().isPresent();
  }

  /** The values that a flag has in the jobs for a GPU. */
  Stream<String> deviceValues(String flag) {
    return deviceJobs().flatMap(job -> valuesOf(job, flag));
  }

  /** Whether code for a GPU is left as IR, so that its back end does not run. */
  public boolean stopsAtIr() {
    return compilesForGpu()
        && deviceJobs().allMatch(job -> job.contains("-emit-llvm") || job.contains("-emit-llvm-bc"))
        && jobs.stream().noneMatch(job -> job.get(0).matches(".*(lld|llc|linker-wrapper)[-\\d]*"));
  }

  private static Stream<String> valuesOf(List<String> job, String flag) {
    return IntStream.range(1, job.size())
        .filter(i -> job.get(i - 1).equals(flag))
        .mapToObj(job::get);
  }

  /** Flags that make a test cheaper. */
  public List<String> quickFlags(boolean stopAtFirstError) {
    List<String> flags = new ArrayList<>();
    if (family == Family.CLANG) {
      flags.addAll(List.of("-fno-caret-diagnostics", "-fno-spell-checking"));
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

  static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .map(
            word ->
                word.group(1) == null ? word.group(2) : word.group(1).replaceAll("\\\\(.)", "$1"))
        .toList();
  }
}
