package offcut.detect.kind;

import java.util.Optional;
import offcut.exec.Observation;
import offcut.oracle.FailureKind;
import offcut.oracle.FirstRun;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.RunMessages;
import offcut.toolchain.message.Signature;

/**
 * The program succeeds, and prints something else than its reference build does. A result with
 * offcut's self-check says so, and exits with 1.
 */
record WrongOutput(String name) implements FailureKind {
  @Override
  public Optional<Diagnosis> detect(FirstRun run) {
    Signature signature = new Signature.WrongOutput(run.referenceOutput().isPresent());
    return run.ranProgram() ? Optional.of(new Diagnosis(signature)) : Optional.empty();
  }

  @Override
  public boolean isShownBy(Observation observed, Diagnosis original) {
    return observed.succeeded()
        || (observed.status() == 1 && RunMessages.isSelfCheck(observed.last().printed()));
  }

  @Override
  public boolean comparesOutput() {
    return true;
  }

  @Override
  public Optional<String> withoutReference() {
    return Optional.of(
        "The program succeeds, and no reference build prints anything else, so there is no failure to reduce.");
  }
}
