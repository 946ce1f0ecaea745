package offcut.detect.kind;

import com.google.common.collect.ImmutableList;
import java.util.Optional;
import offcut.oracle.Failure;
import offcut.oracle.FailureKind;
import offcut.oracle.FirstRun;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.Signature;

/** The table of the kinds of failure. Reductions and triage both classify a failure here. */
public final class FailureKindTable {
  /** The first that detects a failure is its kind, so what the user has stated comes first. */
  public static final ImmutableList<FailureKind> ALL =
      ImmutableList.of(
          new TestScript(),
          new Worse("worse"),
          new Hang("hang"),
          new UserPattern("tool-prints", false),
          new UserPattern("program-prints", true),
          new ToolFailure("tool-fails"),
          new ProgramAbort("program-aborts"),
          new FailedCheck("check-fails"),
          new WrongOutput("wrong-output"));

  private FailureKindTable() {}

  /** Nothing if the run does not fail. */
  public static Optional<Failure> classify(FirstRun run) {
    return ALL.stream()
        .flatMap(kind -> kind.detect(run).map(seen -> new Failure(kind, seen)).stream())
        .findFirst();
  }

  /** The failure of a program that succeeds, and prints something else than its reference. */
  public static Failure wrongOutput() {
    return new Failure(named("wrong-output"), new Diagnosis(new Signature.WrongOutput(true)));
  }

  public static FailureKind named(String name) {
    return ALL.stream()
        .filter(kind -> kind.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("there is no kind of failure " + name));
  }
}
