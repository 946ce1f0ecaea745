package offcut.toolchain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Refusal;

/**
 * A compiler's command line, moved so that it runs in any folder that holds the source: its inputs
 * have absolute paths, and its outputs have none.
 *
 * @param arguments the program and its arguments
 * @param sourceIndex which of them is the source
 * @param source where the user's source file is
 * @param output where the command as typed would put its result
 */
public record Command(List<String> arguments, int sourceIndex, Path source, Path output) {
  private static final Pattern LEVEL = Pattern.compile("-O([0-3sgz]|fast)?");
  private static final List<String> PATH_FLAGS =
      List.of(
          "-I",
          "-L",
          "-B",
          "-isystem",
          "-iquote",
          "-idirafter",
          "-isysroot",
          "-include",
          "-imacros",
          "--sysroot=",
          "--cuda-path=",
          "--rocm-path=",
          "--gcc-toolchain=",
          "@");
  private static final Set<String> OUTPUT_FLAGS = Set.of("-o", "-MF", "-MJ", "--output-file");
  private static final Set<String> OTHER_FLAGS_WITH_VALUE =
      Set.of(
          "-x",
          "-D",
          "-U",
          "-MT",
          "-MQ",
          "-Xclang",
          "-mllvm",
          "-Xlinker",
          "-Xcompiler",
          "-Xptxas",
          "-target",
          "-main-file-name",
          "-dumpbase");
  private static final Set<String> STOPS_BEFORE_LINKING =
      Set.of(
          "-c",
          "-S",
          "-E",
          "-fsyntax-only",
          "-cc1",
          "--offload-device-only",
          "--cuda-device-only",
          "--compile",
          "-ptx",
          "--ptx",
          "-cubin",
          "--cubin",
          "-fatbin",
          "--fatbin",
          "-dc",
          "-shared",
          "--analyze");

  /** Reads a command as the user typed it in the current folder. */
  public static Command parse(List<String> typed) {
    String program = typed.get(0);

    String output = "a.out";
    List<String> arguments =
        new ArrayList<>(List.of(program.contains("/") ? absolute(program) : program));
    List<Integer> sources = new ArrayList<>();
    for (int i = 1; i < typed.size(); i++) {
      String previous = typed.get(i - 1);
      String argument = typed.get(i);
      output =
          previous.equals("-o")
              ? argument
              : argument.matches("-o[^=]+") ? argument.substring(2) : output;
      if (OUTPUT_FLAGS.contains(previous)) {
        arguments.add(withoutFolder(argument));
      } else if (OTHER_FLAGS_WITH_VALUE.contains(previous)) {
        arguments.add(argument);
      } else if (!PATH_FLAGS.contains(previous) && isSource(argument, typed)) {
        sources.add(i);
        arguments.add(withoutFolder(argument));
      } else {
        arguments.add(relocated(argument));
      }
    }
    if (sources.isEmpty()) {
      throw Refusal.badInput("The command names no C, C++, CUDA or HIP source file to reduce.");
    }
    if (sources.size() > 1) {
      throw Refusal.badInput(
          "The command names several source files ("
              + sources.stream().map(typed::get).collect(joining(", "))
              + "), and offcut reduces one at a time.");
    }
    return new Command(
        List.copyOf(arguments),
        sources.get(0),
        Path.of(typed.get(sources.get(0))),
        Path.of(output).toAbsolutePath().normalize());
  }

  public String program() {
    return arguments.get(0);
  }

  public String fileName() {
    return arguments.get(sourceIndex);
  }

  public boolean links() {
    return arguments.stream().noneMatch(STOPS_BEFORE_LINKING::contains);
  }

  public Language language() {
    int flag = arguments.indexOf("-x");
    if (flag >= 0 && flag < sourceIndex) {
      return Set.of("c", "cl", "cpp-output").contains(arguments.get(flag + 1))
          ? Language.C
          : Language.CPP;
    }
    return program().contains("++")
        ? Language.CPP
        : Language.ofFile(fileName()).orElse(Language.CPP);
  }

  public List<String> on(String fileName) {
    List<String> renamed = new ArrayList<>(arguments);
    renamed.set(sourceIndex, fileName);
    return renamed;
  }

  /** The same command, finding the headers that lie beside the user's source. */
  public Command besideSource() {
    String folder = requireNonNull(source.toAbsolutePath().getParent()).toString();
    return plus(List.of(isNvcc() ? "-I" : "-iquote", folder));
  }

  public Command plus(List<String> flags) {
    return new Command(
        Stream.concat(arguments.stream(), flags.stream()).toList(), sourceIndex, source, output);
  }

  public String outputName() {
    return withoutFolder(output.toString());
  }

  public boolean isNvcc() {
    return withoutFolder(program()).startsWith("nvcc");
  }

  public boolean has(Pattern flag) {
    return arguments.stream().anyMatch(flag.asMatchPredicate());
  }

  public Command without(Pattern flag) {
    return keeping(
        index ->
            !flag.matcher(arguments.get(index)).matches()
                || OTHER_FLAGS_WITH_VALUE.contains(arguments.get(index - 1)));
  }

  /** The optimisation flag that holds. */
  public String level() {
    return Streams.findLast(arguments.stream().filter(LEVEL.asMatchPredicate())).orElse("-O0");
  }

  public Command atLevel(String level) {
    return without(LEVEL).plus(List.of(level));
  }

  /** The program, the source, and the other arguments with these indices. */
  private Command keeping(IntPredicate wanted) {
    List<Integer> kept =
        IntStream.range(0, arguments.size())
            .filter(index -> index == 0 || index == sourceIndex || wanted.test(index))
            .boxed()
            .toList();
    return new Command(
        kept.stream().map(arguments::get).toList(), kept.indexOf(sourceIndex), source, output);
  }

  private static boolean isSource(String argument, List<String> typed) {
    if (argument.startsWith("-") || argument.startsWith("@")) {
      return false;
    }
    // After -x, a file with any name but an object's or a library's is a source.
    return Language.ofFile(argument).isPresent()
        || (typed.contains("-x")
            && Files.isRegularFile(Path.of(argument))
            && !argument.matches(".*\\.(o|a|bc|so[.\\d]*)"));
  }

  private static String relocated(String argument) {
    for (String flag : OUTPUT_FLAGS) {
      if (argument.startsWith(flag) && argument.contains("/") && !argument.contains("=")) {
        return flag + withoutFolder(argument.substring(flag.length()));
      }
    }
    String flag = PATH_FLAGS.stream().filter(argument::startsWith).findFirst().orElse("");
    String path = argument.substring(flag.length());
    return !path.isEmpty() && !path.startsWith("-") && Files.exists(Path.of(path))
        ? flag + absolute(path)
        : argument;
  }

  private static String absolute(String path) {
    return Path.of(path).toAbsolutePath().toString();
  }

  private static String withoutFolder(String path) {
    return path.equals("/dev/null") ? path : path.substring(path.lastIndexOf('/') + 1);
  }
}
