package offcut.detect.kind;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.oracle.Failure;
import offcut.oracle.FailureKind;
import offcut.oracle.FirstRun;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.Signature;

/** The user's own script exits with 0, as under C-Reduce. */
public record TestScript() implements FailureKind {
  /** What a test expects until its first run has been classified. */
  public static final Failure SUCCESS =
      new Failure(new TestScript(), new Diagnosis(new Signature.Accepted()));

  private static final String MISSING_COMMAND = "command not found";

  /** A name that starts with a dot, or lies in a test's folder, is one that the script builds. */
  private static final Pattern NOT_FOUND =
      Pattern.compile(
          "(?m)^.*: (?:line )?\\d+: (?:[\\w+][\\w+.-]*: (?:command )?not found|/(?!.*offcut-\\d+/\\d+/)[^:\\n]+: (?:not found|No such file or directory))$");

  /** The failure of a script that has accepted the original in this run. */
  public static Failure acceptedIn(Observation first) {
    Set<String> errors = missingCommand(first).isPresent() ? Set.of(MISSING_COMMAND) : Set.of();
    return new Failure(
        new TestScript(),
        new Diagnosis(new Signature.Accepted(), errors, false, Diagnosis.Linker.UNKNOWN));
  }

  @Override
  public String name() {
    return "script";
  }

  /** The user chooses this kind, by giving a script. */
  @Override
  public Optional<Diagnosis> detect(FirstRun run) {
    return Optional.empty();
  }

  @Override
  public boolean isShownBy(Observation observed, Diagnosis original) {
    return observed.succeeded();
  }

  /** A command that has gone missing since the first run is the machine's fault. */
  @Override
  public Optional<String> whyInconclusive(Observation observed, Diagnosis original) {
    boolean wasMissing = original.errors().contains(MISSING_COMMAND);
    return wasMissing ? Optional.empty() : missingCommand(observed);
  }

  private static Optional<String> missingCommand(Observation observed) {
    String output = observed.output();
    return output.contains("not found") || output.contains("No such file")
        ? NOT_FOUND.matcher(output).results().map(line -> Text.decode(line.group())).findFirst()
        : Optional.empty();
  }
}
