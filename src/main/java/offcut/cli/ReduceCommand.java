package offcut.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import offcut.core.Refusal;
import offcut.passes.Passes;
import offcut.pipeline.CompileSubject;
import offcut.pipeline.Reduction;
import offcut.pipeline.ScriptSubject;
import offcut.pipeline.Settings;
import offcut.pipeline.Subject;
import offcut.store.Report;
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
    subcommands = ParseCommand.class,
    sortOptions = false,
    customSynopsis = {
      "offcut [OPTIONS] -- COMPILER ARGS... FILE",
      "       offcut [OPTIONS] TEST FILE",
      "       offcut parse [--stats] FILE"
    },
    description =
        "%nCuts a C, C++, CUDA or HIP file down to a few lines that fail in the same way.%n",
    footer = {
      "%nExamples:",
      "  offcut -- clang++ -O2 -fopenmp --offload-arch=sm_60 -c solver.cpp",
      "  offcut ./test.sh solver.cpp"
    })
final class ReduceCommand implements Callable<Integer> {
  private static final int LONGEST_SHOWN = 4000;

  private final Optional<List<String>> compilerCommand;

  @Mixin Options options = new Options();

  @Option(names = "--list-passes", description = "List the passes, and exit.")
  boolean listPasses;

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
    try (Display display = new Display()) {
      Reduction reduction = new Reduction(subject, settings, display);
      // Only a signal ends the JVM while the display is open.
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () ->
                      display.stop(
                          Files.exists(reduction.resultFile())
                              ? "Interrupted. The best result so far is in "
                                  + reduction.resultFile()
                                  + "."
                              : "Interrupted.")));
      Reduction.Result result = reduction.run();
      Report report = result.report();
      display.stop(
          String.format(
              Locale.ROOT,
              "%s: %,d tokens to %,d in %.1f s and %,d tests.",
              result.ranOutOfTime() ? "Stopped at --max-time" : "Done",
              report.tokensBefore(),
              report.tokens(),
              report.seconds(),
              report.tests()));
      show(result);
    }
    return 0;
  }

  private Subject subject() {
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
    return ScriptSubject.of(operands.get(0), Path.of(operands.get(1)));
  }

  private static void show(Reduction.Result result) {
    if (result.source().text().length() <= LONGEST_SHOWN) {
      System.out.writeBytes(result.source().bytes());
      System.out.println();
    }
    System.out.println("Result:    " + result.folder().result());
    System.out.println("Reproduce: " + result.folder().script());
    System.out.println("Figures:   " + result.folder().report());
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {Main.version()};
    }
  }
}
