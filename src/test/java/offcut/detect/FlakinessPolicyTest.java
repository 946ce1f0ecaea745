package offcut.detect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import offcut.check.FaultVerdict;
import offcut.core.Bundle;
import offcut.core.OffcutException;
import offcut.core.Oracle;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.detect.kind.TestScript;
import offcut.oracle.InterestingnessTest;
import offcut.search.Repetition;
import offcut.search.Tester;
import offcut.toolchain.message.FaultClues;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How often a test is run, for steady and for flaky failures. */
class FlakinessPolicyTest {
  private static final Source SMALL = Source.of("int x;");
  private static final InterestingnessTest SCRIPT =
      new InterestingnessTest(
          Optional.empty(),
          Bundle.of(List.of("a.c")),
          Map.of(),
          List.of(),
          Optional.empty(),
          TestScript.SUCCESS,
          Optional.empty(),
          Duration.ZERO);

  private final Tester tester = new Tester(1, text -> new Size(text.length(), 0, 0), event -> {});
  private final Notes notes = new Notes();
  private final FlakinessPolicy policy = new FlakinessPolicy(tester, Optional.empty(), notes);

  @AfterEach
  void close() {
    tester.close();
  }

  /** Reproduces in the runs with these numbers, from 0. */
  private static Oracle failing(IntPredicate runs) {
    AtomicInteger next = new AtomicInteger();
    return source ->
        runs.test(next.getAndIncrement()) ? new Verdict.Reproduces() : new Verdict.Rejected();
  }

  private boolean accepts(IntPredicate runs) throws InterruptedException {
    return tester.test(failing(runs), "pass", SMALL).reproduces();
  }

  @Test
  void aSteadyFailureCostsAFewRunsAndThenOneForEachTest() throws InterruptedException {
    policy.probe(
        new FirstFailure(SCRIPT, false, FaultClues.NONE, FaultVerdict.unknown("a script"), ""),
        failing(run -> true),
        SMALL);
    assertTrue(policy.isSteady());
    assertEquals(4, tester.tests());
    assertFalse(accepts(run -> run > 0));
    assertEquals(List.of(), notes.all());
  }

  @Test
  void anOriginalThatIsSlowToCompileIsNotProbed() throws InterruptedException {
    policy.probe(
        new FirstFailure(SCRIPT, false, FaultClues.NONE, FaultVerdict.unknown("a script"), ""),
        failing(run -> false),
        Source.of("# include <x>"));
    policy.probe(
        new FirstFailure(SCRIPT, false, FaultClues.NONE, FaultVerdict.unknown("a script"), ""),
        failing(run -> false),
        Source.of(";".repeat(20_001)));
    assertEquals(0, tester.tests());
  }

  @Test
  void aMissInTheProbeLeadsToAMeasuredRate() throws InterruptedException {
    policy.probe(
        new FirstFailure(SCRIPT, false, FaultClues.NONE, FaultVerdict.unknown("a script"), ""),
        failing(run -> run > 0 && run % 4 == 0),
        SMALL);
    assertEquals(0.25, policy.rate());
    assertTrue(notes.all().get(0).contains("about 25% of runs"));
    assertTrue(accepts(run -> run % 4 == 3));
    assertFalse(accepts(run -> run == 0));
    assertTrue(policy.isOftenEnough(0.125));
    assertFalse(policy.isOftenEnough(0.12));
  }

  @Test
  void anOriginalThatHasPassedOnceIsNeverSteady() throws InterruptedException {
    policy.probe(
        new FirstFailure(SCRIPT, true, FaultClues.NONE, FaultVerdict.unknown("a script"), ""),
        failing(run -> true),
        SMALL);
    assertEquals(0.95, policy.rate());
  }

  @Test
  void aFailureThatNeverRecursIsNotReduced() {
    FirstFailure once =
        new FirstFailure(SCRIPT, true, FaultClues.NONE, FaultVerdict.unknown("a script"), "");
    OffcutException failure =
        assertThrows(OffcutException.class, () -> policy.probe(once, failing(run -> false), SMALL));
    assertTrue(failure.hasNothingToReduce());
    assertEquals(100, tester.tests());
  }

  @Test
  void measuringEndsEarlyWithoutAHit() throws InterruptedException {
    assertEquals(0, policy.measure(source -> new Verdict.Rejected("error: x"), SMALL));
    assertEquals(1, tester.tests());
    assertEquals(0, policy.measure(failing(run -> false), SMALL));
    assertEquals(21, tester.tests());
  }

  @Test
  void afterASetbackACandidateMustFailSeveralTimesInARow() throws InterruptedException {
    policy.tighten();
    assertFalse(accepts(run -> run < 4));
    assertTrue(accepts(run -> run < 5));
    assertEquals(Repetition.inARow(8), policy.forResult(SCRIPT, true));
  }

  @Test
  void theUsersNumberOfRunsReplacesTheMeasuredOne() throws InterruptedException {
    new FlakinessPolicy(tester, Optional.of(3), notes).assume(0.1);
    assertTrue(accepts(run -> run == 2));
    assertFalse(accepts(run -> run >= 3));
  }
}
