package offcut.oracle;

import static offcut.oracle.Runs.ERROR;
import static offcut.oracle.Runs.HANGS;
import static offcut.oracle.Runs.OK;
import static offcut.oracle.Runs.OTHER_ERROR;
import static offcut.oracle.Runs.SEGFAULT;
import static offcut.oracle.Runs.endedBy;
import static offcut.oracle.Runs.fails;
import static offcut.oracle.Runs.observed;
import static offcut.oracle.Runs.prints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.detect.kind.FailureKindTable;
import offcut.detect.kind.TestScript;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import org.junit.jupiter.api.Test;

/** The verdicts of an interestingness test, with and without a reference build. */
class TestOracleTest {
  private static final Verdict REPRODUCES = new Verdict.Reproduces();
  private static final Verdict REJECTED = new Verdict.Rejected();
  private static final Verdict INVALID = new Verdict.Rejected("", true);
  private static final String DISK_FULL = "a.o: No space left on device";
  private static final Source PLAIN = Source.of("int x;");

  /** What each fake program does, by name. All others succeed, and print nothing. */
  private final Map<String, Function<String, Outcome>> programs = new HashMap<>();

  private final List<String> started = new ArrayList<>();

  private static Step tool(String name) {
    return Step.trusted(List.of(name));
  }

  private static Step program(String name) {
    return Step.program(List.of(name), Map.of());
  }

  private static InterestingnessTest test(Failure failure, Optional<Step> run) {
    return new InterestingnessTest(
        Optional.empty(),
        Bundle.of(List.of("a.c")),
        Map.of(),
        List.of(tool("cc")),
        run,
        failure,
        Optional.empty(),
        Duration.ofSeconds(1));
  }

  private static InterestingnessTest ofTool(Outcome original, Optional<String> match) {
    FirstRun run =
        new FirstRun(observed(original), Step.Role.TOOL, Optional.empty(), match, Optional.empty());
    return test(FailureKindTable.classify(run).orElseThrow(), Optional.empty());
  }

  private static InterestingnessTest ofProgram(Outcome original, Optional<String> match) {
    FirstRun run =
        new FirstRun(
            observed(OK, original), Step.Role.PROGRAM, Optional.empty(), match, Optional.of(""));
    return test(FailureKindTable.classify(run).orElseThrow(), Optional.of(program("bad")));
  }

  private static boolean accepts(InterestingnessTest test, Outcome... outcomes) {
    return test.judge(observed(outcomes)).reproduces();
  }

  /** The verdict of a test whose original printed 1, with a reference and a check. */
  private Verdict wrongOutput(Source candidate) throws InterruptedException {
    programs.putIfAbsent("bad", text -> prints("1"));
    programs.putIfAbsent("good", text -> prints("2"));
    return verdict(ofProgram(prints("1"), Optional.empty()), candidate);
  }

  private Verdict verdict(InterestingnessTest test, Source candidate) throws InterruptedException {
    Command command =
        new Command(
            new Invocation(FamilyTable.dialectOf("cc"), "cc-good", List.of()),
            List.of("a.c"),
            new Command.Origin(Path.of("/"), List.of(), Path.of("/a.out")));
    ReferenceBuild reference =
        new ReferenceBuild(
            command, tool("cc-good"), program("good"), new OutputComparison(0, Set.of()));
    Runner runner =
        Runs.runner(
            (request, step) -> {
              String name = step.arguments().get(0);
              started.add(name);
              return programs
                  .getOrDefault(name, text -> OK)
                  .apply(request.files().getOrDefault("a.c", ""));
            });
    ProgramCheck check =
        (source, expected) ->
            runner.run(test.request(source, List.of(program("check")))).succeeded();
    return new TestOracle(test.withReference(Optional.of(reference)), runner, check)
        .test(candidate);
  }

  @Test
  void aToolMustFailWithTheSameErrorAndNoOther() {
    InterestingnessTest test = ofTool(fails(1, ERROR), Optional.empty());
    assertTrue(accepts(test, fails(1, ERROR.replace("1:5", "9:9"))));
    assertFalse(accepts(test, fails(1, ERROR + OTHER_ERROR)));
    assertFalse(accepts(test, prints(ERROR)));
    assertFalse(accepts(test, endedBy(Outcome.Ending.TIMEOUT, ERROR)));
    assertEquals(
        new Verdict.Rejected(OTHER_ERROR.strip()), test.judge(observed(fails(1, OTHER_ERROR))));
  }

  @Test
  void aToolMustPrintThePatternAndFail() {
    InterestingnessTest test = ofTool(fails(1, "boom 1\n"), Optional.of("^boom"));
    assertTrue(accepts(test, fails(2, "first\nboom 2\n")));
    assertFalse(accepts(test, fails(1, "no boom\n")));
    assertFalse(accepts(test, prints("boom\n")));
    assertFalse(accepts(test, fails(1, "boom\n" + ERROR)));
  }

  @Test
  void aProgramMustPrintThePatternItself() {
    InterestingnessTest test = ofProgram(fails(1, "boom"), Optional.of("boom"));
    assertTrue(accepts(test, OK, prints("boom")));
    assertFalse(accepts(test, prints("boom"), OK));
    assertFalse(accepts(test, fails(1, "boom")));
  }

  @Test
  void aHangMustReachItsOwnTimeLimit() {
    InterestingnessTest test = ofTool(HANGS, Optional.empty());
    assertTrue(accepts(test, HANGS));
    assertFalse(accepts(test, endedBy(Outcome.Ending.TIMEOUT, "")));
    assertFalse(accepts(test, endedBy(Outcome.Ending.MEMORY_LIMIT, "")));
    assertFalse(accepts(test, endedBy(Outcome.Ending.TIME_LIMIT, ERROR)));
  }

  @Test
  void aProgramMustDieOfTheSameSignal() {
    InterestingnessTest test = ofProgram(SEGFAULT, Optional.empty());
    assertTrue(accepts(test, OK, SEGFAULT));
    assertFalse(accepts(test, OK, fails(134, "")));
    assertFalse(accepts(test, SEGFAULT));
  }

  @Test
  void aCheckMustFailWithTheSameLineButForItsNumbers() {
    InterestingnessTest test = ofProgram(fails(1, "mismatch at 3\n"), Optional.empty());
    assertTrue(accepts(test, OK, fails(7, "mismatch at 12\n")));
    assertFalse(accepts(test, OK, fails(1, "out of memory\n")));
    assertFalse(accepts(test, OK, fails(139, "mismatch at 3\n")));
    assertFalse(accepts(test, OK, prints("mismatch at 3\n")));
  }

  @Test
  void aScriptMustSucceed() {
    InterestingnessTest test = test(TestScript.acceptedIn(observed(OK)), Optional.empty());
    assertTrue(accepts(test, OK));
    assertFalse(accepts(test, fails(1, "")));
  }

  @Test
  void aCommandThatAScriptLacksIsInconclusiveUnlessItAlwaysDid() {
    String line = "t.sh: line 2: clang: command not found";
    Observation lacking = observed(fails(1, line));
    assertEquals(
        new Verdict.Inconclusive(line),
        test(TestScript.acceptedIn(observed(OK)), Optional.empty()).judge(lacking));
    assertEquals(
        REJECTED,
        test(TestScript.acceptedIn(observed(prints(line))), Optional.empty()).judge(lacking));
  }

  @Test
  void aMachineFaultIsInconclusiveEvenBesideTheFailure() {
    InterestingnessTest test = ofTool(fails(1, ERROR), Optional.empty());
    String missing = "cannot execute cc";
    assertEquals(
        new Verdict.Inconclusive(missing), test.judge(observed(fails(127, missing).unstarted())));
    assertEquals(
        new Verdict.Inconclusive(DISK_FULL), test.judge(observed(fails(1, ERROR + DISK_FULL))));
  }

  @Test
  void onlyALaterToolMayBeMissing() {
    List<Step> jobs =
        Stream.of("cc", "cc", "lld").map(tool -> Step.trusted(List.of(tool))).toList();
    InterestingnessTest test =
        ofTool(fails(1, ERROR), Optional.empty()).withSteps(jobs, Optional.empty());
    Outcome missing = fails(127, "cannot execute it").unstarted();
    assertEquals(REJECTED, test.judge(observed(OK, OK, missing)));
    assertEquals(new Verdict.Inconclusive(missing.said()), test.judge(observed(OK, missing)));
  }

  @Test
  void wrongOutputRunsTheFailingBuildThenTheReferenceTwiceThenTheCheck()
      throws InterruptedException {
    assertEquals(REPRODUCES, wrongOutput(PLAIN));
    assertEquals(List.of("cc", "bad", "cc-good", "good", "good", "check"), started);
  }

  @Test
  void aCandidateThatDoesNotFailCostsNoReferenceBuild() throws InterruptedException {
    programs.put("bad", text -> SEGFAULT);
    assertEquals(REJECTED, wrongOutput(PLAIN));
    assertEquals(List.of("cc", "bad"), started);
  }

  @Test
  void theOutputOfTheReferenceIsNotWrong() throws InterruptedException {
    programs.put("bad", text -> prints("2"));
    assertEquals(REJECTED, wrongOutput(PLAIN));
  }

  @Test
  void theErrorsOfTheReferenceBuildArePassedOn() throws InterruptedException {
    programs.put("cc-good", text -> fails(1, OTHER_ERROR));
    assertEquals(new Verdict.Rejected(OTHER_ERROR.strip(), true), wrongOutput(PLAIN));
  }

  @Test
  void aReferenceThatFailsRejectsUnlessTheMachineIsAtFault() throws InterruptedException {
    programs.put("good", text -> SEGFAULT);
    assertEquals(INVALID, wrongOutput(PLAIN));
    programs.put("good", text -> fails(1, DISK_FULL));
    assertEquals(new Verdict.Inconclusive(DISK_FULL), wrongOutput(PLAIN));
  }

  @Test
  void aReferenceWhoseOutputChangesRejects() throws InterruptedException {
    programs.put("good", text -> prints("step " + started.size()));
    assertEquals(INVALID, wrongOutput(PLAIN));
    assertFalse(started.contains("check"));
  }

  @Test
  void aReferenceThatPrintsThePatternTooRejects() throws InterruptedException {
    InterestingnessTest test = ofProgram(prints("boom"), Optional.of("boom"));
    programs.put("bad", text -> prints("boom"));
    assertEquals(REPRODUCES, verdict(test, PLAIN));
    programs.put("good", text -> prints("boom"));
    assertEquals(INVALID, verdict(test, PLAIN));
  }

  @Test
  void aCandidateMustPassTheCheck() throws InterruptedException {
    programs.put("check", text -> fails(1, "a race"));
    assertEquals(INVALID, wrongOutput(PLAIN));
  }
}
