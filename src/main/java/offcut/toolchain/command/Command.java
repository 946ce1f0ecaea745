package offcut.toolchain.command;

import static offcut.core.OffcutException.require;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.exec.Folders;

/**
 * A compiler's command line, moved so that it runs in any folder that holds the source: its inputs
 * have absolute paths, and its outputs have none.
 *
 * @param flags all arguments, the sources among them, and the settings of an {@code env} in front
 * @param sources the sources' names in those
 * @param origin where the user's files are
 */
public record Command(String program, List<Flag> flags, List<String> sources, Origin origin) {
  /** Where the command ran as the user typed it, and the paths of its sources and its output. */
  public record Origin(Path folder, List<Path> sources, Path output) {}

  public static final Pattern FOR_THE_LINKER =
      Pattern.compile("-[lL].*|-Wl,.*|-Xlinker|-rdynamic|-dlink|--device-link");
  public static final Pattern OUTPUT = Pattern.compile("-o( .*|[^=]+)|--output-file");

  /** The flags that say how far a compile goes. */
  public static final Pattern ACTION =
      Pattern.compile(
          "-[cSE]|-fsyntax-only|-cc1|-emit-(obj|llvm.*)|--compile|--?(ptx|cubin|fatbin)|-dc|-shared|--analyze");

  public static final Pattern DEVICE_ONLY = Pattern.compile("--(offload|cuda)-device-only");
  static final Pattern LANGUAGE = Pattern.compile("-x.*");
  private static final Pattern LEVEL = Pattern.compile("-O([0-3sgz]|fast)?");

  /** Extensions, and names that {@code -x} takes. */
  private static final Pattern C_FAMILY =
      Pattern.compile(
          "(?i)[chim]|cppm?|cc|cxx|cp|ii|cui?|hipi?|hpp|hh|mm|cl(cpp|\\+\\+)?|(c\\+\\+|c-|cuda|hip-|objective-c|.*cpp-output|assembler-with-cpp).*");

  private static final Pattern FORTRAN =
      Pattern.compile("(?i)" + SourceNames.FORTRAN + "|f\\d+-cpp-input");
  private static final Pattern SOURCE_FORM = Pattern.compile("-f(fixed|free)-form|-M?(fixed|free)");
  private static final String PREPROCESSED = "ii?|cui|hipi|.*cpp-output";

  /** Reads a command as the user typed it in the current folder. */
  public static Command parse(List<String> typed) {
    return parse(typed, Path.of("").toAbsolutePath());
  }

  public static Command parse(List<String> typed, Path folder) {
    return CommandParser.parse(typed, folder);
  }

  /** Reads the line of {@code --reference}, which may omit the sources or write them as {}. */
  public Command reference(String line) {
    List<String> words = new ArrayList<>(ShellWords.split(line));
    require(
        !words.isEmpty() && words.equals(ShellWords.toRun(line)),
        "--reference must be one compiler command, with no shell syntax but quotes.");
    words.replaceAll(word -> word.replace("{}", source().toString()));
    Predicate<String> isSource =
        word -> !word.startsWith("-") && SourceNames.isSource(word) && !Bundle.isHeader(word);
    if (words.stream().noneMatch(isSource.or(word -> word.endsWith(fileName())))) {
      origin.sources.forEach(source -> words.add(source.toString()));
    }
    Command good = parse(words, origin.folder);
    Executables.requireCompiler(good.program);
    String actual = "--reference compiles " + String.join(" ", good.sources);
    String wanted = String.join(" ", sources) + " as the failing command does.";
    require(good.sources.equals(sources), actual + ", and must compile " + wanted);
    return good;
  }

  /** The flags of a command with no source, such as a link. */
  public static List<Flag> flagsOf(List<String> typed, Path folder) {
    EnvPrefix prefix = EnvPrefix.of(typed, folder);
    return new CommandParser(prefix.folder()).flagsOf(prefix.rest());
  }

  /** The compiler of such a command, by a name that finds it from any folder. */
  public static String programOf(List<String> typed, Path folder) {
    return EnvPrefix.of(typed, folder).program();
  }

  /** The same command, as if the user had typed this output, which {@code --run} may then name. */
  public Command writing(Path output) {
    return new Command(
        program,
        without(OUTPUT).plus("-o", String.valueOf(output.getFileName())).flags,
        sources,
        new Origin(origin.folder, origin.sources, output));
  }

  /** The name of the first source. */
  public String fileName() {
    return sources.get(0);
  }

  public List<String> arguments() {
    return on(fileName());
  }

  /** The arguments with no {@code env} in front. */
  public List<String> job() {
    return dropping(Flag::isSetting).arguments();
  }

  /** The arguments for the files of a result whose first has this name. */
  public List<String> on(String first) {
    List<String> arguments = new ArrayList<>(List.of(program));
    for (Flag flag : Iterables.filter(flags, one -> !one.isSetting())) {
      arguments.addAll((first.equals(fileName()) ? flag : renamed(first, flag)).words());
    }
    return inEnvironment(arguments);
  }

  /**
   * The flag for a result's files. clang names a precompiled module after its interface, so a flag
   * that reads one follows that file's name.
   */
  private Flag renamed(String first, Flag flag) {
    if (isSource(flag)) {
      return Flag.of(Bundle.resultName(first, sources.indexOf(flag.name()), flag.name()));
    }
    int start = flag.name().lastIndexOf('=') + 1;
    String source = flag.name().substring(start).replaceFirst("\\.pcm$", Bundle.INTERFACE);
    if (!flag.name().startsWith("-fmodule-file=") || !sources.contains(source)) {
      return flag;
    }
    String renamed = Bundle.resultName(first, sources.indexOf(source), source);
    return Flag.of(flag.name().substring(0, start) + renamed.replace(Bundle.INTERFACE, ".pcm"));
  }

  /** Another command line, behind the {@code env} that this one has, if it has one. */
  public List<String> inEnvironment(List<String> line) {
    return behindEnv(Flag.valuesOf(flags, Flag.ENV).toList(), line);
  }

  private static List<String> behindEnv(List<String> settings, List<String> line) {
    Stream<String> env = settings.isEmpty() ? Stream.empty() : Stream.of(Flag.ENV);
    return Streams.concat(env, settings.stream(), line.stream()).toList();
  }

  public boolean isSource(Flag flag) {
    return flag.isInput() && sources.contains(flag.name());
  }

  /** The same command on one of its sources alone. */
  public Command only(int index) {
    String name = sources.get(index);
    List<Flag> kept =
        flags.stream().filter(flag -> !isSource(flag) || flag.name().equals(name)).toList();
    Origin own = new Origin(origin.folder, List.of(origin.sources.get(index)), origin.output);
    return new Command(program, kept, List.of(name), own);
  }

  /** Of the arguments of a link, those that compile one of its sources to an object. */
  public static List<String> compileOnly(List<String> link, String source, String object) {
    EnvPrefix prefix = EnvPrefix.of(link, Path.of(""));
    List<Flag> flags = Flag.afterProgram(prefix.rest());
    flags.removeIf(flag -> flag.isInput() || flag.is(OUTPUT) || flag.is(FOR_THE_LINKER));
    List<String> arguments = Lists.newArrayList(prefix.rest().get(0));
    flags.forEach(flag -> arguments.addAll(flag.words()));
    arguments.addAll(List.of("-c", source, "-o", object));
    return behindEnv(prefix.settings(), arguments);
  }

  public Path source() {
    return origin.sources.get(0);
  }

  public String outputName() {
    return SourceNames.withoutFolder(origin.output.toString());
  }

  public boolean links() {
    return !has(ACTION) && !has(DEVICE_ONLY);
  }

  /** Whether it is nvcc's device link, which makes no program. */
  public boolean linksOnlyForDevice() {
    return has(Pattern.compile("-dlink|--device-link"));
  }

  /** The language that {@code -x} names, or else the source's extension in lower case. */
  String dialect() {
    // For nvcc, a -x after the last input holds for all of them.
    int lastInput = flags.size() - 1 - Iterables.indexOf(Lists.reverse(flags), Flag::isInput);
    return lastDialect(flags.stream().takeWhile(flag -> !isSource(flag)))
        .or(() -> lastDialect(flags.stream().skip(lastInput)))
        .orElse(Ascii.toLowerCase(SourceNames.extensionOf(fileName())));
  }

  private static Optional<String> lastDialect(Stream<Flag> flags) {
    return last(flags.toList(), LANGUAGE)
        .map(flag -> flag.text().substring(2).strip())
        .filter(name -> !name.equals("none"));
  }

  /**
   * The extensions of its sources, and the language that {@code -x} names. For Fortran, those of
   * the form that a flag asks for.
   */
  public List<String> fileTypes() {
    Optional<String> form =
        last(flags, SOURCE_FORM).map(flag -> flag.name().contains("fixed") ? "f" : "f90");
    return Stream.concat(sources.stream().map(SourceNames::extensionOf), Stream.of(dialect()))
        .map(type -> SourceNames.isFortran("." + type) ? form.orElse(type) : type)
        .toList();
  }

  public boolean isCpp() {
    if (has(LANGUAGE)) {
      return !Set.of("c", "cl", "cpp-output").contains(dialect());
    }
    return SourceNames.withoutFolder(program).matches(".*(\\+\\+|cxx|CC).*")
        || !SourceNames.isC(fileName());
  }

  /** Whether any source is in C or one of its relatives. */
  public boolean hasCSource() {
    return fileTypes().stream().anyMatch(C_FAMILY.asMatchPredicate());
  }

  /** Whether all of its sources have been through the preprocessor. */
  public boolean isPreprocessed() {
    return dialect().matches(PREPROCESSED)
        && (has(LANGUAGE) || fileTypes().stream().allMatch(type -> type.matches(PREPROCESSED)));
  }

  public boolean hasFortranSource() {
    return fileTypes().stream().anyMatch(FORTRAN.asMatchPredicate());
  }

  /** Whether its compiler reads C or Fortran, unlike a tool for IR or another language. */
  public boolean takesDriverFlags() {
    return hasCSource() || hasFortranSource();
  }

  /** The optimisation flag that holds, if the command has one. */
  public Optional<String> givenLevel() {
    return last(flags, LEVEL).map(Flag::name);
  }

  /** The given level, or else the one that the compiler is known or taken to use. */
  public String level() {
    String name = SourceNames.withoutFolder(program);
    boolean isIntel = name.matches("icp?[xc]|ifx|ifort|dpcpp") && !flags.contains(Flag.of("-g"));
    return givenLevel().orElse(name.startsWith("hipcc") ? "-O3" : isIntel ? "-O2" : "-O0");
  }

  /** Of several flags of one form, the last one holds. */
  static Optional<Flag> last(List<Flag> flags, Pattern form) {
    return Streams.findLast(flags.stream().filter(flag -> flag.is(form)));
  }

  public boolean has(Pattern form) {
    return flags.stream().anyMatch(flag -> flag.is(form));
  }

  public Command atLevel(String level) {
    return without(LEVEL).plus(level);
  }

  /** Names the folder of each of the user's sources after this flag. */
  public Command withSourceFolders(String flag) {
    Stream<String> folders = origin.sources.stream().map(file -> String.valueOf(file.getParent()));
    // A Fortran compiler also finds the modules in the folder that it runs in.
    boolean hasModules =
        hasFortranSource()
            && Folders.namesIn(origin.folder).stream().anyMatch(name -> name.endsWith(".mod"));
    return plus(
        Stream.concat(folders, Stream.of(origin.folder.toString()).filter(any -> hasModules))
            .distinct()
            .flatMap(folder -> Stream.of(flag, folder))
            .toList());
  }

  public Command by(String otherProgram) {
    return new Command(otherProgram, flags, sources, origin);
  }

  /** Adds flags at the end, but before sources that stand there. */
  public Command plus(List<String> words) {
    List<Flag> more = new ArrayList<>(flags);
    int end = more.size();
    while (end > 0 && isSource(more.get(end - 1))) {
      end--;
    }
    more.addAll(end, Flag.split(words));
    return withFlags(more);
  }

  public Command plus(String... words) {
    return plus(List.of(words));
  }

  public Command without(Pattern form) {
    return dropping(flag -> flag.is(form));
  }

  public Command dropping(Predicate<Flag> unwanted) {
    Predicate<Flag> stays = flag -> flag.name().equals(fileName()) || !unwanted.test(flag);
    return withFlags(flags.stream().filter(stays).toList());
  }

  public Command withFlags(List<Flag> others) {
    return new Command(program, List.copyOf(others), sources, origin);
  }

  /** Whether it is a job of clang's, and no command of its driver. */
  public boolean isFrontEnd() {
    return flags.contains(Flag.of("-cc1"));
  }
}
