package offcut.toolchain;

import static java.util.Comparator.comparing;
import static offcut.exec.local.LocalSite.FOLDER;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.family.DeviceCode;
import offcut.toolchain.family.DriverJobs;
import offcut.toolchain.family.View;

/** A command's compiler, which has been asked for its family and for the jobs that it runs. */
public record Compiler(
    Command command, CompilerFamily family, DriverJobs driver, Runner runner, Duration timeout) {
  private static final String USER_OVERRIDES =
      System.getenv().getOrDefault("CCC_OVERRIDE_OPTIONS", "");

  /** A test's folder, or one in it that clang 16 or icx makes for the files between its jobs. */
  private static final Pattern JOB_FOLDER =
      Pattern.compile(FOLDER.pattern() + "(?:/[^/]+-\\p{XDigit}{6,10}(?=/))?");

  /** nvcc refuses these beside {@code -E}. */
  private static final Pattern DEPENDENCIES = Pattern.compile("-MM?D|-MP|-M[FTQ].*");

  private static final String WARNINGS = "offcut-warnings";

  /** Keeps crashes cheap, with no dump or symbols, and messages in English. */
  private static final Map<String, String> ENVIRONMENT =
      Map.ofEntries(
          Map.entry("LLVM_DISABLE_SYMBOLIZATION", "1"),
          Map.entry("LANGUAGE", "C"),
          Map.entry("CCACHE_DISABLE", "1"),
          Map.entry("CCC_OVERRIDE_OPTIONS", "#+-fno-crash-diagnostics " + USER_OVERRIDES));

  public static Compiler ask(Command command, Runner runner, Duration timeout)
      throws InterruptedException {
    if (command.isFrontEnd()) {
      DriverJobs itself = new DriverJobs(List.of(command.job()));
      return new Compiler(command, FamilyTable.byName(command), itself, runner, timeout);
    }
    List<Step> steps = List.of(step(command.plus("-###").arguments()));
    Request request = new Request(command.fileName(), Source.of(""), steps, timeout);
    String output = runner.run(request).output();
    CompilerFamily family = FamilyTable.of(command, output);
    return new Compiler(command, family, DriverJobs.parse(output), runner, timeout);
  }

  /** A step of a test that runs a compiler, or another tool of a toolchain. */
  public static Step step(List<String> arguments) {
    return Step.of(arguments, ENVIRONMENT);
  }

  /** The same compiler with other flags. */
  public Compiler running(Command other) {
    return new Compiler(other, family, driver, runner, timeout);
  }

  /** Runs a command beside a source of this compiler's, and brings back the wanted file. */
  public Observation run(List<String> arguments, Source source, Optional<String> wanted)
      throws InterruptedException {
    Map<String, String> files = Map.of(command.fileName(), source.text());
    return runner.run(new Request(files, Map.of(), List.of(step(arguments)), timeout, wanted));
  }

  /** The lines that have code on the device. None if the compiler cannot tell. */
  public DeviceCode deviceCode(Source source) throws InterruptedException {
    Optional<DeviceCode.Query> query = family.deviceCode(family.withSourceFolders(command), driver);
    if (query.isEmpty()) {
      return DeviceCode.NONE;
    }
    return run(query.get().command().arguments(), source, Optional.of(query.get().file()))
        .file()
        .map(query.get().reader())
        .orElse(DeviceCode.NONE);
  }

  /** The views of the command's source, the host's first. A driver that shows none has one. */
  public List<View> views(Command other) throws InterruptedException {
    List<View> views = new ArrayList<>();
    Command plain = other.without(DEPENDENCIES);
    Optional<String> dryRun = family.dryRunFlag();
    if (dryRun.isPresent()) {
      views.addAll(
          family.viewsIn(
              run(plain.plus(dryRun.get()).arguments(), Source.of(""), Optional.empty()).output()));
    } else {
      jobs(other.plus(family.briefFlags())).stream()
          .filter(job -> View.readsSource(job, other))
          .map(View::of)
          .forEach(views::add);
    }
    views.sort(comparing(View::isDevice));
    return views.isEmpty() ? List.of(View.of(plain.arguments())) : views;
  }

  /** The warnings of a front end on a source, of which there may be more than a test may print. */
  public String warnings(View view, Source source) throws InterruptedException {
    List<String> redirected =
        Stream.concat(
                Stream.of("sh", "-c", "exec \"$@\" 2>" + WARNINGS, "sh"),
                view.warningBriefly().stream())
            .toList();
    return run(redirected, source, Optional.of(WARNINGS)).file().orElse("");
  }

  /** The LLVM tool of this name and of the compiler's version, which -print-prog-name ignores. */
  public Optional<String> tool(String name) {
    List<String> candidates = new ArrayList<>();
    String program = driver.jobs().isEmpty() ? command.program() : driver.jobs().get(0).get(0);
    Executables.realPath(program)
        .ifPresent(file -> candidates.add(file.resolveSibling(name).toString()));
    driver.majorVersion().ifPresent(version -> candidates.add(name + "-" + version));
    return candidates.stream()
        .filter(tool -> Executables.find(tool).isPresent())
        .findFirst()
        .map(tool -> Executables.usualName(tool, name));
  }

  /** The command with the compiler that an MPI wrapper runs in its place, and that one's flags. */
  public Optional<Command> unwrapped() throws InterruptedException {
    if (!SourceNames.withoutFolder(command.program()).startsWith("mpi")) {
      return Optional.empty();
    }
    Observation shown =
        run(
            command.inEnvironment(List.of(command.program(), "-show")),
            Source.of(""),
            Optional.empty());
    List<String> words =
        shown.succeeded() ? ShellWords.split(Text.decode(shown.output())) : List.of();
    if (words.isEmpty()) {
      return Optional.empty();
    }
    List<Flag> flags = new ArrayList<>(command.flags());
    flags.addAll(Flag.afterProgram(words));
    return Optional.of(command.by(words.get(0)).withFlags(flags));
  }

  /** The jobs of a command, to be run without their driver in any work folder. */
  public List<List<String>> jobs(Command other) throws InterruptedException {
    if (family.dryRunFlag().isPresent()) {
      // A script around such a driver may hand -### to the host's compiler, whose jobs these are
      // not.
      return List.of();
    }
    return ask(other, runner, timeout).driver.jobs().stream()
        .map(job -> job.stream().map(word -> JOB_FOLDER.matcher(word).replaceAll(".")).toList())
        .map(other::inEnvironment)
        .toList();
  }
}
