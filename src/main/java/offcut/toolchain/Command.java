package offcut.toolchain;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A compiler's command line, moved so that it runs in any folder that holds the source: its inputs
 * have absolute paths, and its outputs have none.
 *
 * @param flags all arguments, the source among them
 * @param fileName the source's name in those
 * @param origin where the user's files are
 */
public record Command(String program, List<Flag> flags, String fileName, Origin origin) {
  /**
   * The places that a command had as the user typed it.
   *
   * @param folder where it ran
   * @param output where it would put its result
   */
  public record Origin(Path folder, Path source, Path output) {}

  static final Pattern OUTPUT = Pattern.compile("-o( .*|[^=]+)|--output-file");

  /** The flags that say how far a compile goes. */
  public static final Pattern ACTION =
      Pattern.compile(
          "-[cSE]|-fsyntax-only|-cc1|-emit-(obj|llvm.*)|--compile|--?(ptx|cubin|fatbin)|-dc|-shared|--analyze");

  static final Pattern DEVICE_ONLY = Pattern.compile("--(offload|cuda)-device-only");
  private static final Pattern LEVEL = Pattern.compile("-O([0-3sgz]|fast)?");

  /** Reads a command as the user typed it in the current folder. */
  public static Command parse(List<String> typed) {
    return parse(typed, Path.of("").toAbsolutePath());
  }

  public static Command parse(List<String> typed, Path folder) {
    return new Relocation(folder).of(typed);
  }

  public List<String> arguments() {
    return on(fileName);
  }

  /** The arguments for a source of another name. */
  public List<String> on(String otherName) {
    return Stream.concat(
            Stream.of(program),
            flags.stream()
                .flatMap(flag -> isSource(flag) ? Stream.of(otherName) : flag.words().stream()))
        .toList();
  }

  public boolean isSource(Flag flag) {
    return flag.words().equals(List.of(fileName));
  }

  public Path source() {
    return origin.source;
  }

  public String outputName() {
    return Relocation.withoutFolder(origin.output.toString());
  }

  public boolean links() {
    return !has(ACTION) && !has(DEVICE_ONLY);
  }

  public boolean isNvcc() {
    return Relocation.withoutFolder(program).startsWith("nvcc");
  }

  /** The language that {@code -x} names, or else the source's extension in lower case. */
  String dialect() {
    return Streams.findLast(
            flags.stream()
                .takeWhile(flag -> isNvcc() || !isSource(flag))
                .filter(flag -> flag.name().startsWith("-x")))
        .map(flag -> flag.text().substring(2).strip())
        .filter(name -> !name.equals("none"))
        .orElse(Ascii.toLowerCase(Language.extensionOf(fileName)));
  }

  public Language language() {
    if (flags.stream().anyMatch(flag -> flag.name().startsWith("-x"))) {
      return Set.of("c", "cl", "cpp-output").contains(dialect()) ? Language.C : Language.CPP;
    }
    return Relocation.withoutFolder(program).matches(".*(\\+\\+|cxx|CC).*")
        ? Language.CPP
        : Language.ofFile(fileName).orElse(Language.CPP);
  }

  /** The optimisation flag that holds. */
  public String level() {
    return Streams.findLast(flags.stream().filter(flag -> flag.is(LEVEL)))
        .map(Flag::name)
        .orElse("-O0");
  }

  public boolean has(Pattern form) {
    return flags.stream().anyMatch(flag -> flag.is(form));
  }

  public Command atLevel(String level) {
    return without(LEVEL).plus(List.of(level));
  }

  /** The same command, finding the headers that lie beside the user's source. */
  public Command besideSource() {
    String folder = requireNonNull(origin.source.getParent()).toString();
    return plus(List.of(isNvcc() ? "-I" : "-iquote", folder));
  }

  public Command by(String otherProgram) {
    return new Command(otherProgram, flags, fileName, origin);
  }

  /** Adds flags at the end, but before a source that stands there. */
  public Command plus(List<String> words) {
    List<Flag> more = new ArrayList<>(flags);
    more.addAll(more.size() - (isSource(more.get(more.size() - 1)) ? 1 : 0), Flag.split(words));
    return withFlags(more);
  }

  public Command without(Pattern form) {
    return dropping(flag -> flag.is(form));
  }

  public Command dropping(Predicate<Flag> unwanted) {
    return withFlags(
        flags.stream().filter(flag -> isSource(flag) || !unwanted.test(flag)).toList());
  }

  public Command withFlags(List<Flag> others) {
    return new Command(program, List.copyOf(others), fileName, origin);
  }

  /** Whether it is a job of clang's, and no command of its driver. */
  public boolean isFrontEnd() {
    return flags.contains(Flag.of("-cc1"));
  }
}
