package offcut.exec;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One process of a test.
 *
 * @param environment what is set beside offcut's own environment
 * @param decisive a regular expression; once the output holds it, the process is ended
 */
public record Step(
    List<String> arguments,
    Map<String, String> environment,
    Optional<String> decisive,
    Role role,
    Optional<Limits> limits) {
  /** A step's purpose in its test. */
  public enum Role {
    TOOL,
    /** The step of --run, where that is a tool such as llc and not the compiled program. */
    LATER_TOOL,
    PROGRAM;

    public String description() {
      return switch (this) {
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

  private static final Map<String, String> FORKED = Map.of("OFFCUT_FORKED", "1");

  public static Step of(List<String> arguments) {
    return of(arguments, Map.of());
  }

  public static Step of(List<String> arguments, Map<String, String> environment) {
    return new Step(arguments, environment, Optional.empty(), Role.TOOL, Optional.empty());
  }

  /** A candidate program: its standard output is kept apart, and it counts for --run-jobs. */
  public static Step program(List<String> arguments, Map<String, String> environment) {
    return new Step(arguments, environment, Optional.empty(), Role.PROGRAM, Optional.empty());
  }

  /**
   * Lets a job of clang's front end run in a fork of a loaded copy. The user's own test never does.
   */
  public Step forked() {
    return setting(FORKED);
  }

  public boolean mayBeForked() {
    return environment.entrySet().containsAll(FORKED.entrySet()) && arguments.indexOf("-cc1") == 1;
  }

  public Step asLaterTool() {
    return new Step(arguments, environment, decisive, Role.LATER_TOOL, limits);
  }

  public boolean isProgram() {
    return role == Role.PROGRAM;
  }

  public boolean isKeptOnHost() {
    return environment.entrySet().containsAll(ON_HOST.entrySet());
  }

  /** The same with more variables, which take the place of its own. */
  public Step setting(Map<String, String> variables) {
    Map<String, String> all = new TreeMap<>(environment);
    all.putAll(variables);
    return new Step(arguments, all, decisive, role, limits);
  }

  public Step running(List<String> others) {
    return new Step(others, environment, decisive, role, limits);
  }

  public Step decidedBy(Optional<String> text) {
    return new Step(arguments, environment, text, role, limits);
  }

  public Step within(Limits others) {
    return new Step(arguments, environment, decisive, role, Optional.of(others));
  }
}
