package offcut.cli;

import static java.util.Objects.requireNonNull;
import static offcut.core.OffcutException.fault;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.lang.c.syntax.Tree;
import offcut.store.format.ManifestJson;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The program's entry point. */
public final class Main {
  /** Trees of deeply nested code are walked recursively. */
  private static final long STACK_BYTES = 256L << 20;

  private static final Map<String, Supplier<Object>> COMMANDS =
      ImmutableMap.of(
          "triage", TriageCommand::new,
          "resume", ResumeCommand::new,
          "report", ReportCommand::new,
          "check", CheckCommand::new,
          "parse", ParseCommand::new);

  private Main() {}

  public static void main(String[] arguments) {
    new Thread(null, () -> System.exit(run(List.of(arguments))), "offcut", STACK_BYTES).start();
  }

  static int run(List<String> arguments) {
    // A shortcut: building picocli's model of the options would take most of the time.
    if (arguments.equals(List.of("--version"))) {
      System.out.println(version());
      return 0;
    }
    Thread warming = new Thread(Main::warmUp);
    warming.setDaemon(true);
    warming.start();

    // What follows "--" is the user's command, in which picocli must interpret nothing.
    int end = arguments.indexOf("--");
    List<String> own = end < 0 ? arguments : arguments.subList(0, end);
    List<String> command = end < 0 ? null : arguments.subList(end + 1, arguments.size());
    int leastStatus = own.indexOf("check") == 0 ? CheckCommand.OWN_FAULT : 0;
    try {
      // Only the first word can name a command, so that a file may be called "report".
      boolean namesCommand = !own.isEmpty() && COMMANDS.containsKey(own.get(0));
      boolean wantsHelp = own.contains("--help") || own.contains("-h");
      List<String> words = namesCommand ? own : PeerFlags.withoutIgnoredFlags(own, Main::say);
      return commandLine(command, name -> wantsHelp || own.indexOf(name) == 0)
          .setParameterExceptionHandler((mistake, all) -> fail(mistake, leastStatus))
          .setExecutionExceptionHandler((failure, line, parsed) -> fail(failure, leastStatus))
          .execute(words.toArray(String[]::new));
    } catch (OutOfMemoryError | StackOverflowError | InvalidPathException failure) {
      return fail(failure, leastStatus);
    }
  }

  /**
   * Lets another core load the JSON writer and the grammar, and fill the parser's prediction cache.
   */
  private static void warmUp() {
    Json.MAPPER.writerFor(ManifestJson.class);
    Tree.parse(CdsTrainingRun.CODE);
  }

  /** The parser, with only the wanted subcommands. The command is what follows "--", if given. */
  static CommandLine commandLine(@Nullable List<String> command, Predicate<String> wanted) {
    CommandLine line = new CommandLine(new ReduceCommand(command));
    line.getCommandSpec().version(version());
    Maps.filterKeys(COMMANDS, wanted::test).values().forEach(sub -> line.addSubcommand(sub.get()));
    return line.setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  static String version() {
    return "offcut " + Main.class.getPackage().getImplementationVersion();
  }

  private static void say(String message) {
    System.err.println("offcut: " + message);
  }

  /** Prints a failure, and returns its exit status. */
  static int fail(Throwable failure, int leastStatus) {
    OffcutException described = describe(failure);
    say(String.valueOf(described.getMessage()));
    return Math.max(leastStatus, described.exitStatus());
  }

  /** Any failure as one sentence and an exit status. */
  static OffcutException describe(Throwable failure) {
    if (failure instanceof OffcutException known) {
      return known;
    }
    if (failure instanceof UncheckedIOException wrapped) {
      return describe(requireNonNull(wrapped.getCause()));
    }
    if (failure instanceof CommandLine.ParameterException) {
      return OffcutException.badInput(failure.getMessage() + " (see offcut --help).");
    }
    if (failure instanceof InvalidPathException path) {
      String problem = " is no path in this locale's encoding; rename it, or set LC_ALL.";
      return OffcutException.badInput("The name " + path.getInput() + problem);
    }
    if (failure instanceof IOException trouble) {
      return fault("Cannot go on: " + OffcutException.causeOf(trouble) + ".");
    }
    if (failure instanceof OutOfMemoryError) {
      return fault(
          "Out of memory; allow more with OFFCUT_JAVA_OPTIONS=-Xmx8g, and use offcut resume.");
    }
    List<StackTraceElement> frames =
        Arrays.stream(failure.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("offcut."))
            .limit(3)
            .toList();
    return fault("A fault in offcut ended the run: " + failure + ", in " + frames);
  }
}
