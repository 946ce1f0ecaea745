package offcut.detect.kind;

import java.util.Optional;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.oracle.FailureKind;
import offcut.oracle.FirstRun;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.RunMessages;
import offcut.toolchain.message.Signature;

/** The program's own check fails. Its status may count the wrong values, so any but 0 will do. */
record FailedCheck(String name) implements FailureKind {
  @Override
  public Optional<Diagnosis> detect(FirstRun run) {
    Outcome program = run.observed().last();
    if (!run.ranProgram() || program.succeeded()) {
      return Optional.empty();
    }
    Optional<String> line =
        run.referenceOutput().flatMap(good -> RunMessages.selfCheck(program.output(), good));
    return Optional.of(new Diagnosis(new Signature.FailedCheck(line.orElse(""))));
  }

  @Override
  public boolean isShownBy(Observation observed, Diagnosis original) {
    Outcome program = observed.last();
    String line = ((Signature.FailedCheck) original.signature()).line();
    return program.status() != 0
        && RunMessages.readingsOf(program).contains(Optional.<Signature>empty())
        && (line.isEmpty()
            ? RunMessages.cannotRunHere(program.output()).isEmpty()
            : RunMessages.hasLine(program.output(), line));
  }

  /** Each Fortran runtime has its own words around the text of a {@code stop} statement. */
  @Override
  public boolean resembles(Observation observed, Diagnosis original) {
    String own = lettersOf(((Signature.FailedCheck) original.signature()).line());
    return !own.isEmpty()
        && isShownBy(observed, new Diagnosis(new Signature.FailedCheck("")))
        && observed
            .last()
            .output()
            .lines()
            .map(FailedCheck::lettersOf)
            .anyMatch(
                line ->
                    line.contains(own) || (own.contains(line) && 2 * line.length() > own.length()));
  }

  private static String lettersOf(String line) {
    return line.replaceAll("\\bN\\b|\\P{L}", "");
  }
}
