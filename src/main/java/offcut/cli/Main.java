package offcut.cli;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import offcut.core.Refusal;
import offcut.syntax.Tree;
import picocli.CommandLine;

/** The program's entry point. */
public final class Main {
  /** Trees of deeply nested code are walked recursively. */
  private static final long STACK_BYTES = 256L << 20;

  private Main() {}

  public static void main(String[] arguments) {
    new Thread(null, () -> System.exit(run(List.of(arguments))), "offcut", STACK_BYTES).start();
  }

  static int run(List<String> arguments) {
    // Building picocli's model of the options takes longer than all the rest of this answer.
    if (arguments.equals(List.of("--version"))) {
      System.out.println(version());
      return 0;
    }
    // Meanwhile another core loads the grammar, and works out its commonest predictions.
    Thread warming = new Thread(() -> Tree.parse(Rehearsal.CODE));
    warming.setDaemon(true);
    warming.start();
    // What follows "--" is the user's command, in which picocli must interpret nothing.
    int separator = arguments.indexOf("--");
    List<String> own = separator < 0 ? arguments : arguments.subList(0, separator);
    Optional<List<String>> command =
        separator < 0
            ? Optional.empty()
            : Optional.of(arguments.subList(separator + 1, arguments.size()));
    int leastOnFailure = own.indexOf("check") == 0 ? CheckCommand.OWN_FAULT : 0;
    try {
      return new CommandLine(new ReduceCommand(command))
          .setExpandAtFiles(false)
          .setParameterExceptionHandler(
              (mistake, all) ->
                  fail(
                      Refusal.badInput(mistake.getMessage() + " (see offcut --help)."),
                      leastOnFailure))
          .setExecutionExceptionHandler((failure, line, parsed) -> fail(failure, leastOnFailure))
          .execute(own.toArray(String[]::new));
    } catch (OutOfMemoryError | StackOverflowError exhausted) {
      return fail(exhausted, leastOnFailure);
    }
  }

  static String version() {
    return "offcut " + Main.class.getPackage().getImplementationVersion();
  }

  private static int fail(Throwable failure, int leastStatus) {
    Refusal refusal = failure instanceof Refusal known ? known : Refusal.fault(describe(failure));
    System.err.println("offcut: " + refusal.getMessage());
    return Math.max(leastStatus, refusal.exitStatus());
  }

  private static String describe(Throwable failure) {
    if (failure instanceof IOException) {
      return "Cannot go on: " + failure;
    }
    return "A fault in offcut ended the run: "
        + failure
        + ", in "
        + Arrays.stream(failure.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("offcut."))
            .limit(3)
            .toList();
  }
}
