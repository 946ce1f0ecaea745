package offcut.exec;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One stage of a test: as a rule one process, or the compiles and the link of a program.
 *
 * @param earlier the command lines that run before {@code arguments}, up to one that fails. What
 *     each makes is kept, and used again while what it reads stays the same.
 * @param environment what is set beside offcut's own environment
 * @param decisive a regular expression; once the output holds it, the process is ended
 */
public record Step(
    List<List<String>> earlier,
    List<String> arguments,
    Map<String, String> environment,
    Optional<String> decisive,
    Role role,
    Optional<Limits> limits) {
  /** A step's purpose in its test. */
  public enum Role {
    /** The user's test script, or a tool that gets none of the user's flags. It is not confined. */
    TRUSTED,
    TOOL,
    /** The step of --run, where that is a tool such as llc and not the compiled program. */
    LATER_TOOL,
    PROGRAM;

    public String description() {
      return switch (this) {
        case TRUSTED -> "the test";
        case TOOL -> "the compiler";
        case LATER_TOOL -> "the second step";
        case PROGRAM -> "the program";
      };
    }
  }

  /**
   * What a step may use before it is ended.
   *
   * @param time not counting that in which it waits for a core
   * @param memory resident bytes, since GPU runtimes and sanitizers reserve terabytes of addresses
   */
  public record Limits(Duration time, long memory) {
    public static Limits of(Duration time) {
      return new Limits(time, Long.MAX_VALUE);
    }
  }

  /** Keeps OpenMP and OpenACC from starting a GPU's driver, and idle threads from spinning. */
  public static final Map<String, String> ON_HOST =
      Map.of(
          "OMP_TARGET_OFFLOAD",
          "disabled",
          "ACC_DEVICE_TYPE",
          "host",
          "OMP_WAIT_POLICY",
          "passive");

  private static final Map<String, String> ON_DEVICE = Map.of("OFFCUT_ON_DEVICE", "1");
  private static final Map<String, String> FORKED = Map.of("OFFCUT_FORKED", "1");

  public static Step trusted(List<String> arguments) {
    return new Step(
        List.of(), arguments, Map.of(), Optional.empty(), Role.TRUSTED, Optional.empty());
  }

  public static Step tool(List<String> arguments, Map<String, String> environment) {
    return new Step(
        List.of(), arguments, environment, Optional.empty(), Role.TOOL, Optional.empty());
  }

  /** A candidate program: its standard output is kept apart, and it counts for --run-jobs. */
  public static Step program(List<String> arguments, Map<String, String> environment) {
    return new Step(
        List.of(), arguments, environment, Optional.empty(), Role.PROGRAM, Optional.empty());
  }

  /** Lets it run in a fork of a loaded copy of its program. The user's own test never does. */
  public Step forked() {
    return setting(FORKED);
  }

  public boolean mayBeForked() {
    return environment.entrySet().containsAll(FORKED.entrySet());
  }

  public Step asLaterTool() {
    return new Step(earlier, arguments, environment, decisive, Role.LATER_TOOL, limits);
  }

  public boolean isProgram() {
    return role == Role.PROGRAM;
  }

  /** Marks a program whose regions have been seen to get a device. */
  public Step onDevice() {
    return setting(ON_DEVICE);
  }

  public boolean isOnDevice() {
    return environment.entrySet().containsAll(ON_DEVICE.entrySet());
  }

  /**
   * A program whose idle threads sleep. Two that spin on the same cores can slow each other a
   * hundredfold.
   */
  public Step yielding() {
    return isProgram() ? setting(Map.of("OMP_WAIT_POLICY", "passive")) : this;
  }

  public boolean isKeptOnHost() {
    return environment.entrySet().containsAll(ON_HOST.entrySet());
  }

  /** The same with more variables, which take the place of its own. */
  public Step setting(Map<String, String> variables) {
    Map<String, String> all = new TreeMap<>(environment);
    all.putAll(variables);
    return new Step(earlier, arguments, all, decisive, role, limits);
  }

  public Step unsetting(String variable) {
    Map<String, String> rest = new TreeMap<>(environment);
    rest.remove(variable);
    return new Step(earlier, arguments, rest, decisive, role, limits);
  }

  /** The same with this one command line. */
  public Step running(List<String> line) {
    return runningAll(List.of(line));
  }

  public Step runningAll(List<List<String>> lines) {
    List<List<String>> first = List.copyOf(lines.subList(0, lines.size() - 1));
    return new Step(first, lines.get(lines.size() - 1), environment, decisive, role, limits);
  }

  /** All its command lines, in order. */
  public List<List<String>> lines() {
    return Stream.concat(earlier.stream(), Stream.of(arguments)).toList();
  }

  /** The same, with what its last command line makes kept too. The new last line does nothing. */
  public Step cached() {
    return new Step(lines(), List.of("true"), environment, decisive, role, limits);
  }

  public Step changingLines(UnaryOperator<List<String>> change) {
    return runningAll(lines().stream().map(change).toList());
  }

  /** The same with a wrapper before each command line. */
  public Step behind(List<String> wrapper) {
    return changingLines(line -> Stream.concat(wrapper.stream(), line.stream()).toList());
  }

  /** Whether it comes of --run, and so may run a candidate's code. */
  public boolean isOfRun() {
    return role == Role.LATER_TOOL || role == Role.PROGRAM;
  }

  public Step decidedBy(Optional<String> text) {
    return new Step(earlier, arguments, environment, text, role, limits);
  }

  public Step within(Limits others) {
    return new Step(earlier, arguments, environment, decisive, role, Optional.of(others));
  }
}
