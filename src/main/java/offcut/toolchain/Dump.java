package offcut.toolchain;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Refusal;
import offcut.core.Text;
import offcut.exec.Executables;

/**
 * What a compiler left behind when it crashed. It is read as data, and only a compiler is ever run.
 *
 * @param text the source, one char for each byte
 * @param replays the driver's commands that may crash as the dumped job did, the most portable
 *     first
 * @param job the dumped job itself, where it can be run
 */
public record Dump(String text, List<Command> replays, Optional<Command> job) {
  private static final String CLANG_ARGUMENTS = "# Driver args:";
  private static final Pattern GCC_JOB = Pattern.compile("(?m)^// (\\S*/)?(cc1|cc1plus) (.*)");
  private static final Pattern CLANG = Pattern.compile("(/.*/)?(amd)?clang(\\+\\+)?(-[\\d.]+)?");

  /** Flags that load or run code, read or write other files, or belong to the dump's making. */
  private static final Pattern UNWANTED =
      Pattern.compile(
          "(?s)(?!-[DU]).*(/|\\.\\.|plugin|-load\\b|--config|specs|wrapper|-fuse-ld|-path\\b).*|-[BLl].*|@.*|-M.*|-W[lpa],.*|-Xlinker"
              + "|-i(nclude|macros|multiarch|prefix).*|-quiet|-dump.*|-freport-bug|-frandom-seed=0|-fdump-.*|-o.*|--driver-mode=.*|-fcrash-diag.*");

  /** Gives the text of a file that lies beside the dump. */
  @FunctionalInterface
  public interface Neighbours {
    Optional<String> read(String name) throws IOException;
  }

  public static boolean isOne(String text) {
    return text.contains(CLANG_ARGUMENTS)
        || (text.contains("// Target: ") && GCC_JOB.matcher(text).find());
  }

  /** The compiler, if given, takes the place of the dump's. */
  public static Dump read(
      String text, Neighbours neighbours, Optional<String> compiler, Path folder)
      throws IOException {
    Matcher gcc = GCC_JOB.matcher(text);
    if (!text.contains(CLANG_ARGUMENTS) && gcc.find()) {
      return ofGcc(gcc, text.substring(gcc.end()), compiler, folder);
    }
    List<String> lines = Diagnostics.lines(text);
    List<String> driver =
        wordsOf(lines, line -> line.startsWith(CLANG_ARGUMENTS), "driver's arguments");
    List<String> job =
        wordsOf(
            lines, line -> line.strip().startsWith("\"") && line.contains("\"-cc1\""), "-cc1 line");
    String dumped = Relocation.withoutFolder(job.get(job.size() - 1));
    String source =
        neighbours
            .read(dumped)
            .orElseThrow(
                () -> Refusal.badInput("The dump needs its source " + dumped + " beside it."));
    return ofClang(driver.subList(3, driver.size()), job, source, compiler, folder);
  }

  private static List<String> wordsOf(List<String> lines, Predicate<String> wanted, String what) {
    return lines.stream()
        .filter(wanted)
        .map(Driver::words)
        .filter(words -> words.size() > 3 && words.stream().noneMatch(word -> word.contains("\0")))
        .findFirst()
        .orElseThrow(() -> Refusal.badInput("The dump is damaged: it lacks the " + what + "."));
  }

  private static Dump ofClang(
      List<String> driver,
      List<String> job,
      String source,
      Optional<String> compiler,
      Path folder) {
    if (compiler.isEmpty() && !CLANG.matcher(job.get(0)).matches()) {
      throw Refusal.badInput(
          "The dump names " + job.get(0) + ", which is no clang; give a compiler with --compiler.");
    }
    List<Flag> jobFlags = Flag.split(job.subList(1, job.size() - 1));
    String language = valueOf(jobFlags, "-x").orElse("c++");
    String name = "input." + Language.extensionFor(language);
    String program =
        compiler.orElseGet(
            () -> Compilers.usualName(job.get(0), name.endsWith(".c") ? "clang" : "clang++"));
    requireHere(program, compiler.isPresent());
    Command replay = command(program, Flag.split(driver), name, folder);
    if (replay.links()) {
      replay = replay.plus(List.of("-c"));
    }
    // The dumped source holds the headers that the driver adds, and a kit may not be here.
    List<Command> replays =
        Targets.backEnd(replay).isPresent()
            ? List.of(
                replay
                    .without(Pattern.compile("-no(gpu|cuda)(inc|lib)"))
                    .plus(List.of("-nogpulib", "-nogpuinc")),
                replay)
            : List.of(replay);
    List<Command> all = new ArrayList<>(replays);
    jobFlags.stream()
        .map(Flag::text)
        .filter(text -> text.matches("-target-feature \\+ptx\\d+"))
        .limit(1)
        .forEach(
            text ->
                all.add(
                    1,
                    all.get(0)
                        .plus(List.of("--cuda-feature=" + text.substring(text.indexOf('+'))))));
    String main = valueOf(jobFlags, "-main-file-name").orElse(name);
    return new Dump(
        renamed(source, main, name), all, Optional.of(command(program, jobFlags, name, folder)));
  }

  private static Dump ofGcc(Matcher job, String source, Optional<String> compiler, Path folder) {
    boolean isCpp = job.group(2).equals("cc1plus");
    String driver = isCpp ? "g++" : "gcc";
    String version =
        Strings.nullToEmpty(job.group(1)).replaceFirst(".*?(?:/(\\d+)[\\d.]*/)?$", "$1");
    String program = compiler.orElse(version.isEmpty() ? driver : driver + "-" + version);
    requireHere(program, compiler.isPresent());
    List<Flag> flags = Flag.split(Driver.words(job.group(3).replace('\0', ' ')));
    String name = isCpp ? "input.cpp" : "input.c";
    Command command =
        command(program, flags, name, folder)
            .without(Pattern.compile("-[DUI].*|-fpreprocessed"))
            .plus(List.of("-S"));
    return new Dump(source.stripLeading(), List.of(command), Optional.empty());
  }

  private static void requireHere(String program, boolean wasGiven) {
    if (wasGiven) {
      Executables.requireCompiler(program);
    } else if (Executables.find(program).isEmpty()) {
      throw Refusal.badInput(
          "The dump's compiler " + program + " is not here; give one with --compiler.");
    }
  }

  private static Command command(String program, List<Flag> flags, String name, Path folder) {
    List<Flag> kept = new ArrayList<>();
    for (int i = 0; i < flags.size(); i++) {
      Flag flag = flags.get(i);
      // One -Xclang may carry the value of the one before it.
      boolean losesValue =
          flag.text().matches("-Xclang -.*")
              && i + 1 < flags.size()
              && flags.get(i + 1).text().matches("-Xclang [^-].*")
              && flags.get(i + 1).is(UNWANTED);
      if (!flag.isInput() && !flag.is(UNWANTED) && !losesValue) {
        kept.add(flag);
      }
    }
    kept.add(Flag.of(name));
    return new Command(
        program.contains("/") ? Path.of(program).toAbsolutePath().toString() : program,
        List.copyOf(kept),
        List.of(name),
        new Command.Origin(folder, List.of(folder.resolve(name)), folder.resolve("a.out")));
  }

  private static Optional<String> valueOf(List<Flag> flags, String name) {
    return flags.stream()
        .filter(flag -> flag.name().equals(name) && flag.words().size() == 2)
        .map(flag -> flag.words().get(1))
        .findFirst();
  }

  /** Line markers must name the main file as the command does, to tell it from the headers. */
  private static String renamed(String source, String main, String name) {
    String bytes = Text.encode(main);
    return source.replaceAll(
        "(?m)^(# \\d+ )\"(?:[^\"\\n]*/)?" + Pattern.quote(bytes) + "\"", "$1\"" + name + "\"");
  }
}
