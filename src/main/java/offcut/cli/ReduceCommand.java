package offcut.cli;

import static offcut.core.OffcutException.require;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import offcut.core.OffcutException;
import offcut.detect.RunOptions;
import offcut.exec.Executables;
import offcut.input.CommandInput;
import offcut.input.DumpInput;
import offcut.input.Input;
import offcut.input.ScriptInput;
import offcut.lang.LanguageTable;
import offcut.session.InvocationOptions;
import offcut.session.Session;
import offcut.session.Settings;
import offcut.toolchain.CompilationDatabase;
import offcut.toolchain.command.Command;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offcut -- COMMAND} and {@code offcut TEST FILE}. */
@CommandLine.Command(
    name = "offcut",
    sortOptions = false,
    customSynopsis = {
      "offcut [OPTIONS] -- COMPILER ARGS... FILE",
      "       offcut [OPTIONS] -- BUILD OR LINK COMMAND",
      "       offcut [OPTIONS] TEST FILE...",
      "       offcut [OPTIONS] -p BUILD_DIR FILE",
      "       offcut [OPTIONS] DUMP",
      "       offcut COMMAND ..."
    },
    description =
        "%nCuts C, C++, CUDA, HIP, Fortran or LLVM IR down to a few lines that fail in the same way.%n",
    commandListHeading = "%nCommands, each with its own --help:%n",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:Done, or --max-time reached.",
      "1:A fault in offcut or the machine. The best result is kept.",
      "2:Bad usage, or an input that cannot be read or is past a limit.",
      "3:Nothing to reduce.",
      "4:The failure is the program's own fault, and was not reduced.",
      "130, 143:Interrupted. The message gives the resume command."
    },
    footer = {
      "%nExamples:",
      "  offcut -- clang++ -O2 -fopenmp --offload-arch=sm_60 -c solver.cpp",
      "  offcut --run ./a.out -- clang -O3 -fopenmp --offload-arch=gfx90a solver.c",
      "  offcut -- make -j8",
      "  offcut ./test.sh solver.cpp",
      "  offcut /tmp/solver-1a2b3c.sh",
      "  offcut -p build src/solver.cpp",
      "  offcut triage --ctest --reference-build build-gcc build",
      "  offcut triage --run ./a.out tests -- clang -O2 -fopenmp {}",
      "  offcut resume offcut-out",
      "  offcut report offcut-out --compilers clang-18,clang-20",
      "  offcut check offcut-out --compiler build/bin/clang",
      "  offcut parse --stats solver.ii"
    })
final class ReduceCommand implements Callable<Integer> {
  /** What follows "--", if that was given. */
  final @Nullable List<String> command;

  @Mixin ReductionFlags options = new ReductionFlags();
  @Mixin PeerFlags peers = new PeerFlags();

  @Option(names = "--list-passes", description = "List the passes, and exit.")
  boolean listPasses;

  @Option(
      names = "--compiler",
      paramLabel = "PATH",
      description = "In place of the compiler that a dump names.")
  Optional<String> compiler = Optional.empty();

  @Option(
      names = "-p",
      paramLabel = "BUILD_DIR",
      description = "Take FILE's command from compile_commands.json.")
  Optional<Path> build = Optional.empty();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help message and exit.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Print version information and exit.")
  boolean version;

  @Parameters(hidden = true)
  List<String> operands = new ArrayList<>();

  ReduceCommand(@Nullable List<String> command) {
    this.command = command;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (listPasses) {
      LanguageTable.passes()
          .forEach(pass -> System.out.printf("%-26s%s%n", pass.name(), pass.description()));
      return 0;
    }
    try (Interruption interruption = new Interruption()) {
      try {
        return reduce(interruption);
      } catch (OffcutException failure) {
        // After a signal the JVM may exit as soon as the interruption is closed.
        int status = Main.fail(failure, 0);
        // Any other status could overtake the signal's own.
        return interruption.hasCome() ? 0 : status;
      }
    }
  }

  private int reduce(Interruption interruption) throws IOException, InterruptedException {
    Preparation preparation = new Preparation(options, peers.extras(), interruption);
    Input input = preparation.withModules(input(preparation));
    List<Command> commands = input instanceof CommandInput given ? given.commands() : List.of();
    RunOptions runs = options.running.settings(commands.stream().findFirst());
    Settings settings = options.settings(runs, peers.extras(), false);
    InvocationOptions invoked = preparation.invocation();
    return Console.run(
        progress -> Session.start(input, settings, preparation::folder, invoked, progress),
        interruption);
  }

  /** The list of --deps has no end mark, so it may have taken TEST and FILE. */
  private void takeBackOperands(List<Path> listed) {
    int first = listed.size() - 1;
    if (build.isEmpty() && peers.commands.isEmpty()) {
      // TEST is the last executable that a file follows, or else the last word but one.
      List<Path> inner = Lists.reverse(listed.subList(1, first));
      int back = Iterables.indexOf(inner, p -> Files.isRegularFile(p) && Files.isExecutable(p));
      first = Math.max(1, listed.size() - 2 - Math.max(0, back));
    }
    listed.subList(first, listed.size()).forEach(path -> operands.add(path.toString()));
    listed.subList(first, listed.size()).clear();
  }

  private Input input(Preparation preparation) throws IOException, InterruptedException {
    if (operands.isEmpty() && command == null && options.dependencies.size() > 1) {
      takeBackOperands(options.dependencies);
    }
    List<Path> files = Lists.transform(operands, Path::of);
    boolean hasOneFile = command == null && files.size() == 1;
    if (build.isPresent()) {
      require(hasOneFile, "-p takes a build folder and then one source file.");
      return CommandInput.ofEntries(
          CompilationDatabase.read(build.get()).commandsFor(files.get(0)));
    }
    if (peers.commands.isPresent()) {
      boolean hasFiles = command == null && !files.isEmpty();
      require(hasFiles, "-c takes shell commands, and then the files to reduce.");
      return ScriptInput.ofCommands(peers.commands.get(), List.copyOf(files), !peers.tidy);
    }
    if (hasOneFile) {
      Path dump = files.get(0).toAbsolutePath().normalize();
      return new DumpInput(dump, compiler.map(Executables::absolute));
    }
    require(compiler.isEmpty(), "--compiler goes with a crash dump, or with offcut check.");
    if (command != null) {
      boolean isWhole = files.isEmpty() && !command.isEmpty();
      require(isWhole, "Put offcut's options before -- and the whole compiler command after it.");
      return preparation.ofCommand(command);
    }
    require(
        files.size() >= 2,
        "Give a compiler command after --, or a test script and its files (see offcut --help).");
    require(
        options.match.isEmpty(),
        "--match needs a compiler command after --; a test script decides by its exit status.");
    return ScriptInput.of(operands.get(0), files.stream().skip(1).toList(), !peers.tidy);
  }
}
