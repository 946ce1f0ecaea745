package offcut.detect;

import static offcut.oracle.Runs.ERROR;
import static offcut.oracle.Runs.HANGS;
import static offcut.oracle.Runs.OK;
import static offcut.oracle.Runs.SEGFAULT;
import static offcut.oracle.Runs.fails;
import static offcut.oracle.Runs.prints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import offcut.check.FaultVerdict;
import offcut.core.OffcutException;
import offcut.core.Source;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Runs;
import offcut.toolchain.Compiler;
import offcut.toolchain.Compilers;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The test that is made of the first runs of a fake compiler and its program. */
class FailureClassifierTest {
  @TempDir Path folder;
  private final Notes notes = new Notes();
  private Optional<String> match = Optional.empty();
  private Optional<Duration> hang = Optional.empty();

  private FirstFailure ofCompile(Supplier<Outcome> compile)
      throws IOException, InterruptedException {
    return classify(
        Optional.empty(),
        Runs.runner(
            (request, step) ->
                step.arguments().contains("-fsyntax-only") ? Runs.OK : compile.get()));
  }

  /** The function gives the program's outcome from the command that built it. */
  private InterestingnessTest ofProgram(Function<String, Outcome> program)
      throws IOException, InterruptedException {
    Runner runner =
        Runs.runner(
            (request, step) -> {
              String build = String.join(" ", request.steps().get(0).lines().get(0));
              return step.isProgram() ? program.apply(build) : OK;
            });
    return classify(Optional.of("./a.out"), runner).test();
  }

  private FirstFailure classify(Optional<String> run, Runner runner)
      throws IOException, InterruptedException {
    Files.writeString(folder.resolve("a.c"), "int x;");
    Command command = FamilyTable.parse(List.of("true", "-O2", "a.c"), folder);
    Compiler compiler = Compilers.of(command, runner);
    RunOptions running =
        new RunOptions(
            run, Optional.empty(), Optional.empty(), hang, 0, 1, Optional.of(3), Optional.empty());
    TestOptions options = new TestOptions(match, Optional.empty(), running, Map.of(), Map.of(), 1);
    return new FailureClassifier(
            compiler,
            AsRun.UNKNOWN,
            Source.of("int x;"),
            options,
            Set.of(FaultVerdict.Fault.PROGRAM),
            ProgramWatcher.NONE,
            notes)
        .classify();
  }

  private static void assertEnds(int status, String phrase, Executable run) {
    OffcutException failure = assertThrows(OffcutException.class, run);
    assertEquals(status, failure.exitStatus());
    assertTrue(String.valueOf(failure.getMessage()).contains(phrase), failure.getMessage());
  }

  @Test
  void aCompilersErrorIsTheSignature() throws Exception {
    FirstFailure first = ofCompile(() -> fails(1, ERROR));
    assertEquals("cannot select this node", first.test().signature());
    assertFalse(first.isFlaky());
  }

  @Test
  void aFailureAfterRunsThatPassIsFlaky() throws Exception {
    assertTrue(ofCompile(List.of(OK, OK, fails(1, ERROR)).iterator()::next).isFlaky());
    assertEnds(
        3, "succeeds", () -> ofCompile(List.of(OK, OK, OK, fails(1, ERROR)).iterator()::next));
  }

  @Test
  void anUnknownMessageNeedsAPatternThatMatches() throws Exception {
    assertEnds(3, "name its text with --match", () -> ofCompile(() -> fails(1, "oops")));
    match = Optional.of("oops");
    assertEquals("oops", ofCompile(() -> fails(1, "oops")).test().signature());
    assertEnds(3, "it fails with: cannot select", () -> ofCompile(() -> fails(1, ERROR)));
  }

  @Test
  void outputThatIsNotUnderstoodIsShown() {
    assertEnds(3, "\n  one\n  two", () -> ofCompile(() -> fails(1, "one\ntwo\n")));
    String lld = "clang: error: unable to execute command: Executable \"lld\" doesn't exist!";
    assertEnds(3, "needs a tool that is not installed", () -> ofCompile(() -> fails(1, lld)));
    match = Optional.of("other");
    assertEnds(3, "it fails with: one", () -> ofCompile(() -> fails(1, "one")));
  }

  @Test
  void aMissingDeviceIsNeverTheFailure() throws Exception {
    for (String name : List.of("cudaErrorNoDevice", "hipErrorNoDevice", "CUDA_ERROR_NO_DEVICE")) {
      assertEnds(3, "this machine (" + name, () -> ofProgram(build -> fails(1, name)));
      assertEnds(3, "this machine", () -> ofProgram(it -> prints(it.contains("-O2") ? name : "1")));
    }
    // This one does without, and is wrong for another reason.
    InterestingnessTest test = ofProgram(it -> prints("cudaErrorNoDevice " + it.contains("-O2")));
    assertEquals("wrong-output", test.failure().kind().name());
  }

  @Test
  void aHangMustBeAskedFor() throws Exception {
    assertEnds(3, "give --hang", () -> ofCompile(() -> HANGS));
    hang = Optional.of(Duration.ofSeconds(2));
    assertEquals("the compiler runs longer than 2.0 s", ofCompile(() -> HANGS).test().signature());
    assertEnds(3, "ends within --hang", () -> ofCompile(() -> fails(1, ERROR)));
    assertEnds(3, "needs a build that ends", () -> ofProgram(build -> HANGS));
  }

  @Test
  void aProgramThatCannotRunIsNotReduced() {
    Runner broken = Runs.runner((request, step) -> fails(1, ERROR));
    assertEnds(3, "--run never starts", () -> classify(Optional.of("./a.out"), broken));
    assertEnds(2, "cannot start", () -> ofProgram(build -> fails(127, "sh: 1: x: not found")));
    assertEnds(
        3,
        "cannot run on this machine",
        () -> ofProgram(build -> fails(1, "no CUDA-capable device")));
  }

  @Test
  void theReferenceIsTheFirstLevelThatPrintsSomethingElse() throws Exception {
    InterestingnessTest test = ofProgram(build -> prints(build.contains("-O1") ? "2" : "1"));
    assertEquals("wrong-output", test.failure().kind().name());
    assertEquals("-O1", test.reference().orElseThrow().command().level());
    assertEquals(List.of("Reference: the same command with -O1."), notes.all());
  }

  @Test
  void eachReferenceIsBuiltOnceHoweverOftenTheOriginalRuns() {
    List<String> runs = new CopyOnWriteArrayList<>();
    Function<String, Outcome> program =
        build -> {
          runs.add(build);
          return OK;
        };
    assertEnds(3, "no reference build prints anything else", () -> ofProgram(program));
    assertEquals(3, runs.stream().filter(build -> build.contains("-O2")).count());
    assertEquals(2, runs.stream().filter(build -> build.contains("-O0")).count());
  }

  @Test
  void aCrashAtEveryLevelIsReducedWithAWarning() throws Exception {
    InterestingnessTest test = ofProgram(build -> SEGFAULT);
    assertEquals("the program dies of SIGSEGV", test.signature());
    assertEquals(Optional.empty(), test.reference());
    assertTrue(notes.all().get(0).contains("With no reference"));
  }
}
