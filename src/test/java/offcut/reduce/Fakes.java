package offcut.reduce;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import offcut.check.FaultVerdict;
import offcut.core.Bundle;
import offcut.core.Progress;
import offcut.core.ShellWords;
import offcut.detect.kind.FailureKindTable;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.api.Constraints;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;

/** Stand-ins for a compiler and a display, so that the stages are tested without a process. */
public final class Fakes {
  public static final Signature FAILURE = new Signature.ExitStatus(139);

  /** Keeps the notes, and nothing else. */
  public record Notes(List<String> all) implements Progress {
    public Notes() {
      this(new ArrayList<>());
    }

    @Override
    public synchronized void note(String sentence) {
      all.add(sentence);
    }

    @Override
    public void stage(String name) {}

    @Override
    public void size(int tokens) {}

    @Override
    public void tested() {}
  }

  private Fakes() {}

  public static Observation exit(int status) {
    Outcome outcome = new Outcome(Outcome.Ending.ITSELF, status, "", "", Duration.ZERO, 0);
    return new Observation(List.of(outcome), Optional.empty());
  }

  /** A compiler that crashes where this holds of its arguments and its source. */
  public static Runner crashing(BiPredicate<List<String>, String> crashes) {
    return request -> {
      String source = String.join("", request.files().values());
      return exit(crashes.test(request.steps().get(0).arguments(), source) ? 139 : 0);
    };
  }

  /** The failure of a command, whose program must exist and is never started. */
  public static KnownFailure known(String line) {
    Command command = FamilyTable.parse(ShellWords.split(line));
    InterestingnessTest test =
        new InterestingnessTest(
            Optional.of(command),
            Bundle.of(command.sources()),
            Map.of(),
            List.of(Step.trusted(command.arguments())),
            Optional.empty(),
            new Failure(FailureKindTable.named("tool-fails"), new Diagnosis(FAILURE)),
            Optional.empty(),
            Duration.ofSeconds(1));
    return new KnownFailure(
        test,
        test,
        test,
        new Constraints(false, true, false),
        1,
        List.of(),
        List.of(),
        Map.of(),
        Optional.empty(),
        FaultVerdict.unknown("nothing was checked"));
  }
}
