package offcut.toolchain.clang;

import static offcut.core.OffcutException.badInput;
import static offcut.core.OffcutException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Targets;
import offcut.toolchain.family.CrashDump;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.message.Diagnostics;

/** Reads the shell script that clang writes, beside the preprocessed source, when it crashes. */
final class ClangDump {
  private static final String ARGUMENTS = "# Driver args:";
  private static final Pattern CLANG = Pattern.compile("(/.*/)?(amd)?clang(\\+\\+)?(-[\\d.]+)?");

  private static final Pattern PTX_VERSION = Pattern.compile("^-target-feature (\\+ptx\\d+)$");

  private static final Pattern VERSION =
      Pattern.compile("# Crash reproducer for .*?version (\\d+)");

  /** The statuses on which clang dumps. A tool that is missing gives 1. */
  private static final Pattern TOOL_FAILURE =
      Pattern.compile(
          "command failed (due to signal|with exit code (70|129|1[3-9]\\d|2\\d\\d)\\b)");

  private ClangDump() {}

  static Optional<CrashDump> read(CrashDump.File file) {
    if (!file.text().contains(ARGUMENTS)) {
      return Optional.empty();
    }
    List<String> words = wordsOf(file, line -> line.startsWith(ARGUMENTS), "driver's arguments");
    List<Flag> driver = Clang.DIALECT.options().split(words.subList(3, words.size()));
    List<String> job = wordsOf(file, line -> line.strip().startsWith("\""), "line of the job");
    return Optional.of(
        job.contains("-cc1") ? ofFrontEnd(file, driver, job) : ofTool(file, driver, job));
  }

  private static CrashDump ofFrontEnd(CrashDump.File file, List<Flag> driver, List<String> job) {
    List<Flag> jobFlags = Clang.DIALECT.options().split(job.subList(1, job.size() - 1));
    String dumped = SourceNames.withoutFolder(job.get(job.size() - 1));
    String source = sourceFor(file, dumped, Flag.valuesOf(jobFlags, "-target-cpu").findFirst());
    require(
        file.compiler().isPresent() || CLANG.matcher(job.get(0)).matches(),
        "The dump names " + job.get(0) + ", which is no clang; give a compiler with --compiler.");
    String dialect = Flag.valuesOf(jobFlags, "-x").findFirst().orElse("c++");
    String name = "input." + SourceNames.extensionFor(dialect);
    String program = Executables.usualName(job.get(0), driverFor(name));
    String main = Flag.valuesOf(jobFlags, "-main-file-name").findFirst().orElse(name);
    List<Command> replays = replays(file.command(Clang.DIALECT, program, driver, name), jobFlags);
    Command frontEnd = file.command(Clang.DIALECT, program, jobFlags, name);
    return new CrashDump(renamed(source, main, name), replays, Optional.of(frontEnd));
  }

  /**
   * Clang also dumps when a tool such as ptxas dies or exits with 255. That job names neither clang
   * nor the source, which has the script's own name.
   */
  private static CrashDump ofTool(CrashDump.File file, List<Flag> driver, List<String> job) {
    List<String> inputs =
        driver.stream()
            .filter(Flag::isInput)
            .map(flag -> SourceNames.withoutFolder(flag.name()))
            .filter(SourceNames::isCFamily)
            .toList();
    require(!inputs.isEmpty(), "The dump is damaged: the driver's arguments name no source.");
    String main =
        inputs.stream()
            .filter(input -> file.name().startsWith(input.replaceFirst("\\..*", "-")))
            .findFirst()
            .orElse(inputs.get(0));
    String stem = file.name().replaceFirst("\\.sh(\\.txt)?$", "");
    String dumped =
        Stream.of("cu", "hip", "c", "cpp", "cl")
            .map(extension -> stem + "." + extension)
            .filter(one -> file.neighbours().apply(Pattern.quote(one)).isPresent())
            .findFirst()
            .orElse(stem + "." + SourceNames.extensionOf(main));
    String source =
        sourceFor(
            file,
            dumped,
            Flag.valuesOf(Clang.DIALECT.options().split(job), "--gpu-name").findFirst());
    String name = "input." + SourceNames.extensionOf(dumped);
    String version = Diagnostics.find(VERSION, Diagnostics.lines(file.text())).orElse("");
    String numbered = driverFor(name) + "-" + version;
    String program = Executables.find(numbered).isPresent() ? numbered : driverFor(name);
    Command typed = file.command(Clang.DIALECT, program, driver, name);
    Command compile = typed.links() ? typed.plus("-c") : typed;
    // With -nogpulib, ptxas would fail on each function of the library, which is another failure.
    List<Command> replays =
        List.of(compile.without(Role.NO_DEVICE_HEADERS).plus("-nogpuinc"), compile);
    return new CrashDump(
        renamed(source, main, name), replays, Optional.empty(), Optional.of(TOOL_FAILURE));
  }

  /**
   * An offload compile leaves a source for the host and one for each GPU, each with its own outcome
   * of every {@code #if}. The script may name another one than the job has read.
   */
  private static String sourceFor(CrashDump.File file, String dumped, Optional<String> processor) {
    Optional<String> gpu = processor.filter(name -> !dumped.contains("-" + name + "-"));
    String stem = Pattern.quote(dumped.replaceFirst("(-(sm_|gfx)[^-]+)?-\\p{XDigit}+\\.\\w+$", ""));
    String ending = "-\\p{XDigit}+\\." + Pattern.quote(SourceNames.extensionOf(dumped));
    return gpu.flatMap(name -> file.neighbours().apply(stem + "-" + Pattern.quote(name) + ending))
        .or(() -> file.neighbours().apply(Pattern.quote(dumped)))
        .orElseThrow(() -> badInput("The dump needs its source " + dumped + " beside it."));
  }

  /** Line markers must name the main file as the command does, to tell it from the headers. */
  private static String renamed(String source, String main, String name) {
    String marker = "(?m)^(# \\d+ )\"(?:[^\"\\n]*/)?" + Pattern.quote(Text.encode(main)) + "\"";
    return source.replaceAll(marker, "$1\"" + name + "\"");
  }

  private static String driverFor(String source) {
    return source.endsWith(".c") ? "clang" : "clang++";
  }

  private static List<Command> replays(Command dumped, List<Flag> jobFlags) {
    Command compile = dumped.links() ? dumped.plus("-c") : dumped;
    List<Command> replays = new ArrayList<>(List.of(compile));
    if (Targets.backEnd(compile).isPresent()) {
      // The dumped source holds the headers that the driver adds, and a toolkit may not be here.
      replays.add(
          0,
          compile
              .without(Role.NO_DEVICE_HEADERS, Role.NO_DEVICE_LIBRARY)
              .plus("-nogpulib", "-nogpuinc"));
    }
    Diagnostics.find(PTX_VERSION, jobFlags.stream().map(Flag::text).toList())
        .ifPresent(ptx -> replays.add(1, replays.get(0).plus("--cuda-feature=" + ptx)));
    return replays;
  }

  private static List<String> wordsOf(CrashDump.File file, Predicate<String> isLine, String what) {
    return Diagnostics.lines(file.text()).stream()
        .filter(isLine)
        .map(DriverJobs::words)
        .filter(words -> words.size() > 3 && words.stream().noneMatch(word -> word.contains("\0")))
        .findFirst()
        .orElseThrow(() -> badInput("The dump is damaged: it lacks the " + what + "."));
  }
}
