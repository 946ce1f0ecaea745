package offcut.toolchain;

import static java.util.Comparator.comparing;
import static offcut.exec.local.LocalSite.FOLDER;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import offcut.core.Bundle;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Flag;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.family.CompilerFamily;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.View;
import offcut.toolchain.job.Workbench;

/** A command's compiler, which has been asked for its family and for the jobs that it runs. */
public record Compiler(
    Command command, CompilerFamily family, DriverJobs driver, Runner runner, Duration timeout) {

  /** A test's folder, or one in it that clang 16 or icx makes for the files between its jobs. */
  private static final Pattern JOB_FOLDER =
      Pattern.compile(FOLDER.pattern() + "(?:/[^/]+-\\p{XDigit}{6,10}(?=/))?");

  private static final String WARNINGS = "offcut-warnings";

  /** Keeps messages in English and a compiler cache out, beside what each family asks for. */
  private static final Map<String, String> ENVIRONMENT = environment();

  private static Map<String, String> environment() {
    Map<String, String> all = new TreeMap<>(Map.of("LANGUAGE", "C", "CCACHE_DISABLE", "1"));
    FamilyTable.ALL.forEach(family -> all.putAll(family.driver().environment()));
    return all;
  }

  /** The one way to get a command's family. For several steps, it is that of the first source. */
  public static Compiler ask(Command command, Runner runner, Duration timeout)
      throws InterruptedException {
    if (command.has(Role.FRONT_END)) {
      DriverJobs itself = new DriverJobs(List.of(command.last().dropping(Flag::isSetting).words()));
      return new Compiler(command, FamilyTable.of(command, ""), itself, runner, timeout);
    }
    // Many stages ask about the same command, and a driver takes as long as a small test.
    List<Step> steps = List.of(step(command.lead().plus(DriverJobs.FLAG)).cached());
    String output =
        runner.run(new Request(command.fileName(), Source.of(""), steps, timeout)).output();
    return new Compiler(
        command, FamilyTable.of(command, output), DriverJobs.parse(output), runner, timeout);
  }

  /** A step of a test that runs a compiler, or another tool of a toolchain. */
  public static Step step(List<String> arguments) {
    return Step.tool(arguments, ENVIRONMENT);
  }

  /** The step of a test that runs all of a command. */
  public static Step step(Command command) {
    return step(List.of()).runningAll(command.lines(command.fileName()));
  }

  /** A tool's step with function names in its stack trace, which tests turn off for speed. */
  public static Step withSymbols(Step step) {
    return step.isProgram()
        ? step
        : step.behind(List.of("env", "-u", "LLVM_DISABLE_SYMBOLIZATION"));
  }

  /** The step that asks a compiler for its version. */
  public static Step versionOf(String program) {
    return step(List.of(program, "--version"));
  }

  /** What this compiler's family needs to run its tools beside a source. */
  public Workbench bench(Source source) {
    Map<String, String> files = Bundle.of(command.sources()).files(source.text());
    return new Workbench(
        command,
        driver,
        runner,
        new Request(files, Map.of(), List.of(step(command)), timeout, Optional.empty()));
  }

  /** The same compiler with other flags. */
  public Compiler running(Command other) {
    return new Compiler(other, family, driver, runner, timeout);
  }

  public Compiler on(Runner other) {
    return new Compiler(command, family, driver, other, timeout);
  }

  /** Runs a command beside a source of this compiler's, and brings back the wanted file. */
  public Observation run(List<String> arguments, Source source, Optional<String> wanted)
      throws InterruptedException {
    Map<String, String> files = Map.of(command.fileName(), source.text());
    return runner.run(new Request(files, Map.of(), List.of(step(arguments)), timeout, wanted));
  }

  /** The lines that have code on the device. None if the compiler cannot tell. */
  public DeviceCode deviceCode(Source source) throws InterruptedException {
    Optional<DeviceCode.Query> query =
        family.driver().deviceCode(command.withSourceFolders(), driver);
    if (query.isEmpty()) {
      return DeviceCode.NONE;
    }
    return run(query.get().command().arguments(), source, Optional.of(query.get().file()))
        .file()
        .map(query.get().reader())
        .orElse(DeviceCode.NONE);
  }

  /** The views of the command's source, the host's first. A driver that shows none has one. */
  public List<View> views(Command whole) throws InterruptedException {
    Command other = whole.lead();
    List<View> views = new ArrayList<>();
    // Some drivers refuse to list dependencies while they only preprocess.
    Command plain = other.without(Role.FOR_THE_BUILD);
    Optional<String> dryRun = family.driver().dryRunFlag();
    if (dryRun.isPresent()) {
      views.addAll(
          family
              .driver()
              .viewsIn(
                  run(plain.plus(dryRun.get()).arguments(), Source.of(""), Optional.empty())
                      .output()));
    } else {
      jobs(other.plus(family.driver().briefFlags())).stream()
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
        ShellWords.inShell(
            "exec \"$@\" 2>" + WARNINGS, view.warningBriefly().toArray(String[]::new));
    return run(redirected, source, Optional.of(WARNINGS)).file().orElse("");
  }

  /** The command with the compiler that an MPI wrapper runs in its place, and that one's flags. */
  public Optional<Command> unwrapped() throws InterruptedException {
    List<Invocation> steps = new ArrayList<>();
    for (Invocation step : command.steps()) {
      steps.add(
          SourceNames.withoutFolder(step.program()).startsWith("mpi") ? unwrapped(step) : step);
    }
    return Optional.of(new Command(steps, command.sources(), command.origin()))
        .filter(other -> !other.equals(command));
  }

  private Invocation unwrapped(Invocation wrapper) throws InterruptedException {
    List<String> question = wrapper.inEnvironment(List.of(wrapper.program(), "-show"));
    Observation shown = run(question, Source.of(""), Optional.empty());
    List<String> words =
        shown.succeeded() ? ShellWords.split(Text.decode(shown.output())) : List.of();
    return words.isEmpty()
        ? wrapper
        : wrapper.by(words.get(0)).plus(words.subList(1, words.size()));
  }

  /** The jobs of a command, to be run without their driver in any work folder. */
  public List<List<String>> jobs(Command other) throws InterruptedException {
    // A script around a driver with a dry run of its own may hand the usual flag to the host's
    // compiler.
    if (family.driver().dryRunFlag().isPresent() || other.hasSeveralSteps()) {
      return List.of();
    }
    // A driver has read the environment for a front end of its own, and put the outcome into flags.
    return ask(other, runner, timeout).driver.jobs().stream()
        .map(job -> job.stream().map(word -> JOB_FOLDER.matcher(word).replaceAll(".")).toList())
        .map(job -> View.of(job).isOfClang() ? job : other.last().inEnvironment(job))
        .toList();
  }
}
