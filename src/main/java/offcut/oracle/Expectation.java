package offcut.oracle;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Signals;
import offcut.toolchain.Failure;
import offcut.toolchain.RunMessages;

/** What a test's steps must do for a candidate to count. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(Expectation.SameFailure.class),
  @JsonSubTypes.Type(Expectation.Matches.class),
  @JsonSubTypes.Type(Expectation.Hangs.class),
  @JsonSubTypes.Type(Expectation.Dies.class),
  @JsonSubTypes.Type(Expectation.FailsItsCheck.class),
  @JsonSubTypes.Type(Expectation.Prints.class),
  @JsonSubTypes.Type(Expectation.WrongOutput.class),
  @JsonSubTypes.Type(Expectation.Succeeds.class)
})
public sealed interface Expectation {
  boolean isMetBy(Observation observation);

  /** One line for the user and the report. */
  String signature();

  private static boolean holds(String regex, String output) {
    return Pattern.compile(regex, Pattern.MULTILINE).matcher(Text.decode(output)).find();
  }

  private static boolean addsNoErrors(Observation observation, Failure original) {
    return original
        .errors()
        .containsAll(Failure.of(observation.output(), observation.status()).errors());
  }

  /** The compiler, or a later tool, fails as it did on the original. */
  record SameFailure(Failure original) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return !observation.succeeded()
          && Failure.of(observation.output(), observation.status()).isSameAs(original);
    }

    @Override
    public String signature() {
      return original.signature();
    }
  }

  /** It fails with the user's own text, and with no kind of error that is new. */
  record Matches(String signature, Failure original) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return !observation.succeeded()
          && holds(signature, observation.output())
          && addsNoErrors(observation, original);
    }
  }

  /** The last step passes its time limit, with no kind of error that is new. */
  record Hangs(String signature, Failure original) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return observation.last().ending() == Outcome.Ending.TIME_LIMIT
          && addsNoErrors(observation, original);
    }
  }

  /** The program ends by a signal or with a runtime's message, and by the same ones. */
  record Dies(String signature) implements Expectation {
    public static Optional<Dies> of(Outcome run) {
      Optional<String> message = RunMessages.known(run.output()).filter(text -> run.status() != 0);
      Optional<String> signal = Signals.nameOf(run.status());
      return message
          .map(text -> signal.map(name -> name + ": ").orElse("") + text)
          .or(() -> signal.map(name -> "the program dies of " + name))
          .map(Dies::new);
    }

    @Override
    public boolean isMetBy(Observation observation) {
      return of(observation.last()).equals(Optional.of(this));
    }
  }

  /** The program's own check fails. Its status may count the wrong values, so any will do. */
  record FailsItsCheck(Optional<String> message) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      Outcome run = observation.last();
      return run.status() != 0
          && Dies.of(run).isEmpty()
          && message.map(shape -> RunMessages.hasLine(run.output(), shape)).orElse(true);
    }

    @Override
    public String signature() {
      return "the program's check fails" + message.map(text -> ": " + text).orElse("");
    }
  }

  /** The program prints the user's own text, whatever its status. */
  record Prints(String signature) implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return holds(signature, observation.last().output());
    }
  }

  /** The program ends well. That it prints something else than its reference is seen later. */
  record WrongOutput() implements Expectation {
    @Override
    public boolean isMetBy(Observation observation) {
      return observation.succeeded();
    }

    @Override
    public String signature() {
      return "the program's output differs from the reference's";
    }
  }

  /**
   * The user's test script says that the candidate is interesting.
   *
   * @param missesCommands whether it names a command that does not exist even for the original
   */
  record Succeeds(boolean missesCommands) implements Expectation {
    /** A name that starts with a dot, or lies in a test's folder, is one that the test builds. */
    private static final Pattern NOT_FOUND =
        Pattern.compile(
            "(?m)^.*: (?:line )?\\d+: (?:[\\w+][\\w+.-]*: (?:command )?not found|/(?!.*offcut-\\d+/\\d+/)[^:\\n]+: (?:not found|No such file or directory))$");

    /** The shell's words about a command that it cannot find. */
    public static Optional<String> missingCommand(Observation observation) {
      String output = observation.output();
      return output.contains("not found") || output.contains("No such file")
          ? NOT_FOUND.matcher(output).results().map(MatchResult::group).findFirst()
          : Optional.empty();
    }

    @Override
    public boolean isMetBy(Observation observation) {
      return observation.succeeded();
    }

    @Override
    public String signature() {
      return "the test exits with status 0";
    }
  }
}
