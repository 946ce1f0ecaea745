package offcut.store;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Bundle;
import offcut.detect.kind.FailureKindTable;
import offcut.exec.Step;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Signature;
import org.junit.jupiter.api.Test;

/** The user's words reach {@code repro.sh} quoted. */
class ReproScriptTest {
  private static InterestingnessTest test(
      Optional<Step> run, Signature signature, String... words) {
    Command command = FamilyTable.parse(List.of(words));
    Failure failure = new Failure(FailureKindTable.named("tool-fails"), new Diagnosis(signature));
    return new InterestingnessTest(
        Optional.of(command),
        Bundle.of(command.sources()),
        Map.of(),
        List.of(Step.trusted(command.arguments())),
        run,
        failure,
        Optional.empty(),
        Duration.ofMinutes(1));
  }

  @Test
  void flagsFileNamesAndVariablesAreQuoted() {
    Signature error = new Signature.Message("error");
    InterestingnessTest test = test(Optional.empty(), error, "cc", "-DA=it's $HOME", "-c", "a.c");
    Map<String, String> environment = Map.of("OMP_PLACES", "{0}; b");
    String script = ReproScript.of(test, "my result.c", environment, "");
    assertEquals(
        """
        cp -- "$here"/'my result.c' 'my result.c' || exit
        export OMP_PLACES='{0}; b'
        cc '-DA=it'\\''s $HOME' -c 'my result.c'
        """,
        script.substring(script.indexOf("cp --")));
  }

  @Test
  void onlyAHangGetsItsTimeLimit() {
    Step program = Step.program(List.of("./a.out", "x y"), Map.of("OMP_NUM_THREADS", "2"));
    Optional<Step> run = Optional.of(program.within(Step.Limits.of(Duration.ofMillis(1500))));
    Signature hang = new Signature.Hang(Step.Role.PROGRAM, Optional.empty());
    assertEquals(
        List.of("cc r.c", "OMP_NUM_THREADS=2 timeout 1.5 ./a.out 'x y'"),
        ReproScript.failingLines(test(run, hang, "cc", "a.c"), "r.c"));
    assertEquals(
        List.of("cc r.c", "OMP_NUM_THREADS=2 ./a.out 'x y'"),
        ReproScript.failingLines(
            test(run, new Signature.Abort("SIGSEGV", ""), "cc", "a.c"), "r.c"));
  }
}
