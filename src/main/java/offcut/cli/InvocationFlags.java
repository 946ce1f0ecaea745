package offcut.cli;

import static offcut.cli.ReductionFlags.seconds;
import static offcut.core.OffcutException.require;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import offcut.check.FaultVerdict;
import offcut.core.ShellWords;
import offcut.exec.Executables;
import offcut.exec.local.Launcher;
import offcut.exec.sandbox.SandboxOptions;
import offcut.session.InvocationOptions;
import offcut.session.Placement;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Where tests run and for how long. {@code resume} and {@code report} take these too. */
final class InvocationFlags {
  /** Which steps go through the launcher. */
  enum Launch {
    ALL,
    RUN
  }

  @Option(
      names = {"-j", "--jobs", "--n", "-n"},
      paramLabel = "N",
      description = "Tests at a time. Default: the cores available.")
  Optional<Integer> jobs = Optional.empty();

  @Option(
      names = "--max-time",
      paramLabel = "S",
      description = "Stop after S seconds with the best result so far.")
  Optional<Double> maxTime = Optional.empty();

  @Option(
      names = "--anyway",
      description = "Reduce a failure even if it is the program's own fault.")
  boolean anyway;

  @Option(
      names = "--compilers",
      paramLabel = "A,B",
      split = ",",
      hideParamSyntax = true,
      description = "Other compilers for the report's table. Default: other versions on PATH.")
  List<String> compilers = new ArrayList<>();

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      description = "Write every test to a trace that Perfetto opens.")
  Optional<Path> trace = Optional.empty();

  @Option(
      names = "--launcher",
      paramLabel = "CMD",
      description = "Put CMD before each test, as in 'srun -n1 --gpus=1'.")
  Optional<String> launcher = Optional.empty();

  @Option(
      names = "--launch",
      paramLabel = "all|run",
      description = "With run, only the step of --run gets the launcher.")
  Optional<Launch> launch = Optional.empty();

  @Option(
      names = "--work-dir",
      paramLabel = "DIR",
      description = "For work folders. Default: TMPDIR; with a launcher, the output folder.")
  Optional<Path> workFolder = Optional.empty();

  @Option(
      names = "--slurm",
      description = "Spread tests over the current Slurm allocation, or ask for one.")
  boolean slurm;

  @Option(
      names = "--slurm-args",
      parameterConsumer = Verbatim.class,
      paramLabel = "ARGS",
      description = "For salloc, as in '-p gpu -A mine -t 30'. Implies --slurm.")
  Optional<String> slurmArguments = Optional.empty();

  @Option(
      names = "--allow-write",
      paramLabel = "DIR",
      description =
          "Let every compile and candidate program change DIR itself, and not a private copy.")
  List<Path> writable = new ArrayList<>();

  @Option(
      names = "--no-sandbox",
      description =
          "Do not confine compilers and candidate programs: they can change any file of yours.")
  boolean noSandbox;

  /** Takes the next word even if it looks like one of offcut's own options, as "-p gpu" does. */
  static final class Verbatim implements IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's interface names Stack.
    public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new ParameterException(command.commandLine(), "--slurm-args needs a value");
      }
      option.setValue(Optional.of(words.pop()));
    }
  }

  InvocationOptions options() {
    require(jobs.orElse(1) >= 1, "--jobs must be at least 1.");
    return new InvocationOptions(
        jobs,
        placement(),
        seconds("--max-time", maxTime),
        trace,
        anyway ? Set.of() : Set.of(FaultVerdict.Fault.PROGRAM));
  }

  List<String> compilers() {
    compilers.forEach(Executables::requireCompiler);
    return List.copyOf(compilers);
  }

  /** Nothing if no option is given, so that a later invocation keeps the run's own. */
  private Optional<Placement> placement() {
    require(launch.isEmpty() || launcher.isPresent(), "--launch needs --launcher.");
    Optional<Path> work = workFolder.map(Path::toAbsolutePath);
    Optional<String> salloc = slurm ? Optional.of(slurmArguments.orElse("")) : slurmArguments;
    Optional<List<String>> words = salloc.map(ShellWords::split);
    Placement given = new Placement(launcher.map(this::parseLauncher), work, words, sandbox());
    return given.equals(Placement.HERE) ? Optional.empty() : Optional.of(given);
  }

  private Optional<SandboxOptions> sandbox() {
    for (Path folder : writable) {
      require(
          Files.isDirectory(folder),
          "There is no folder " + folder + ", which --allow-write names.");
    }
    List<Path> folders = writable.stream().map(Path::toAbsolutePath).toList();
    return Optional.of(new SandboxOptions(!noSandbox, folders))
        .filter(given -> !given.equals(SandboxOptions.DEFAULT));
  }

  private Launcher parseLauncher(String line) {
    List<String> words = new ArrayList<>(ShellWords.split(line));
    boolean exists = !words.isEmpty() && Executables.find(words.get(0)).isPresent();
    require(exists, "Cannot find the program of --launcher: " + line);
    words.set(0, Executables.absolute(words.get(0)));
    return new Launcher(words, launch.equals(Optional.of(Launch.RUN)));
  }
}
