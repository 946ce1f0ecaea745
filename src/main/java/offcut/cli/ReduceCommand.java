package offcut.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import offcut.core.Refusal;
import offcut.passes.Passes;
import offcut.pipeline.CompileSubject;
import offcut.pipeline.DumpSubject;
import offcut.pipeline.Reduction;
import offcut.pipeline.ScriptSubject;
import offcut.pipeline.Settings;
import offcut.pipeline.Subject;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code offcut -- COMMAND} and {@code offcut TEST FILE}. */
@Command(
    name = "offcut",
    mixinStandardHelpOptions = true,
    versionProvider = ReduceCommand.Version.class,
    subcommands = {
      ResumeCommand.class,
      ReportCommand.class,
      CheckCommand.class,
      ParseCommand.class
    },
    sortOptions = false,
    customSynopsis = {
      "offcut [OPTIONS] -- COMPILER ARGS... FILE",
      "       offcut [OPTIONS] TEST FILE",
      "       offcut [OPTIONS] DUMP",
      "       offcut COMMAND ..."
    },
    description =
        "%nCuts a C, C++, CUDA or HIP file down to a few lines that fail in the same way.%n",
    footer = {
      "%nExamples:",
      "  offcut -- clang++ -O2 -fopenmp --offload-arch=sm_60 -c solver.cpp",
      "  offcut ./test.sh solver.cpp"
    })
final class ReduceCommand implements Callable<Integer> {

  private final Optional<List<String>> compilerCommand;

  @Mixin Options options = new Options();

  @Option(names = "--list-passes", description = "List the passes, and exit.")
  boolean listPasses;

  @Option(
      names = "--compiler",
      paramLabel = "PATH",
      description = "In place of the compiler that a dump names.")
  @Nullable String compiler;

  @Parameters(hidden = true)
  List<String> operands = new ArrayList<>();

  ReduceCommand(Optional<List<String>> compilerCommand) {
    this.compilerCommand = compilerCommand;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (listPasses) {
      Passes.ALL.forEach(pass -> System.out.printf("%-26s%s%n", pass.name(), pass.description()));
      return 0;
    }
    Subject subject = subject();
    Settings settings =
        options.settings(
            subject instanceof CompileSubject compile
                ? Optional.of(compile.command())
                : Optional.empty());
    return Console.run(
        progress ->
            Reduction.start(
                subject,
                settings,
                Optional.ofNullable(options.out),
                options.sitting.sitting(),
                progress));
  }

  private Subject subject() {
    if (compilerCommand.isEmpty() && operands.size() == 1) {
      return new DumpSubject(
          Path.of(operands.get(0)).toAbsolutePath().normalize(),
          Optional.ofNullable(compiler)
              .map(name -> name.contains("/") ? Path.of(name).toAbsolutePath().toString() : name));
    }
    if (compiler != null) {
      throw Refusal.badInput("--compiler goes with a crash dump, or with offcut check.");
    }
    if (compilerCommand.isPresent()) {
      if (!operands.isEmpty() || compilerCommand.get().isEmpty()) {
        throw Refusal.badInput(
            "Put offcut's options before -- and the whole compiler command after it.");
      }
      return new CompileSubject(offcut.toolchain.Command.parse(compilerCommand.get()));
    }
    if (operands.size() != 2) {
      throw Refusal.badInput(
          "Give a compiler command after --, or a test script and one file (see offcut --help).");
    }
    if (options.match != null) {
      throw Refusal.badInput(
          "--match needs a compiler command after --; a test script decides by its exit status.");
    }
    return ScriptSubject.of(operands.get(0), Path.of(operands.get(1)));
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {Main.version()};
    }
  }
}
