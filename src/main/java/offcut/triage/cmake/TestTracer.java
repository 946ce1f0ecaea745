package offcut.triage.cmake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import offcut.core.Text;
import offcut.detect.RunOptions;
import offcut.exec.Observation;
import offcut.exec.Step;
import offcut.toolchain.command.Command;
import offcut.triage.cmake.CTest.Result;
import offcut.triage.survey.FailingCase;
import offcut.triage.survey.FailingCase.Way;
import offcut.triage.survey.SurveyResult;
import offcut.triage.survey.SurveyRunner;
import offcut.triage.survey.ToolchainCheck;

/** Runs a CTest test in a scratch folder, and traces a failing one to its sources and link line. */
record TestTracer(
    Project project,
    Optional<Project> reference,
    List<CTest> referenceTests,
    ToolchainCheck toolchain,
    SurveyRunner runner) {
  SurveyResult tryTest(CTest test) throws IOException, InterruptedException {
    Optional<String> obstacle = obstacleTo(test);
    if (obstacle.isPresent()) {
      return SurveyResult.skipping(test.name(), obstacle.get());
    }
    Optional<TestProgram> traced = TestProgram.of(test, project);
    if (traced.isEmpty()) {
      return tryScript(test);
    }
    TestProgram program = traced.get();
    Optional<String> broken = project.obstacleTo(program.link());
    if (broken.isPresent()) {
      return SurveyResult.skipping(test.name(), broken.get());
    }
    Observation linked = project.link(program.link());
    if (!linked.succeeded()) {
      return new LinkSurvey(project, toolchain, runner)
          .ofFailure(test.name(), program.link(), linked);
    }
    TestRun run = run(program);
    return run.result() == Result.FAILED
        ? ofRun(program, run.observed())
        : withoutFailure(test, run);
  }

  /** Why CTest would not start the test, even after a build. */
  private Optional<String> obstacleTo(CTest test) throws IOException, InterruptedException {
    if (test.isDisabled()) {
      return Optional.of("it is disabled");
    }
    for (Path file : test.requiredFiles()) {
      if (!Files.exists(file) && project.linkOf(file).isEmpty()) {
        return Optional.of("it requires " + file + ", which is missing");
      }
    }
    String first = test.command().get(0);
    boolean isThere =
        test.executable().isPresent() || project.linkOf(test.folder().resolve(first)).isPresent();
    return isThere ? Optional.empty() : Optional.of("there is no program " + first);
  }

  /**
   * A test that runs no program of the build may read any file of its folder, so it gets a copy.
   */
  private SurveyResult tryScript(CTest test) throws InterruptedException {
    FolderCopy copy = FolderCopy.of(test, runner.store().resolve("..").normalize());
    String folder = FolderCopy.nameOf(test.folder());
    TestRun run = TestRun.of(test, test.line(word -> word), copy.files(), folder, runner);
    if (run.result() != Result.FAILED) {
      return withoutFailure(test, run);
    }
    String reason =
        (test.isMeantToFail() ? ", and is meant to exit with a failure" : "")
            + (copy.isWhole() ? "" : ", and got only a part of its large folder");
    FailingCase failure = FailingCase.of(test.name(), run.observed(), Step.Role.PROGRAM);
    return SurveyResult.of(failure.onlyListed("it runs no program of the build" + reason));
  }

  private static SurveyResult withoutFailure(CTest test, TestRun run) {
    boolean passed = run.result() == Result.PASSED;
    return passed ? SurveyResult.PASSED : SurveyResult.skipping(test.name(), "it skipped itself");
  }

  /** Narrows the test to its first failing case, and compares that with the reference build. */
  private SurveyResult ofRun(TestProgram whole, Observation wholeRun)
      throws IOException, InterruptedException {
    CTest test = whole.test();
    List<String> filter = TestFilters.forFirstFailure(Text.decode(wholeRun.output()));
    if (test.command().containsAll(filter)) {
      filter = List.of();
    }
    Observation run = filter.isEmpty() ? wholeRun : run(whole.plus(filter)).observed();
    if (run.succeeded()) {
      // The case fails only after others, or the framework is not the one that it seemed.
      filter = List.of();
      run = wholeRun;
    }
    FailingCase failure = FailingCase.of(test.name(), run, Step.Role.PROGRAM);
    if (test.isMeantToFail() && run.succeeded()) {
      return SurveyResult.of(failure.onlyListed("it is meant to fail, and does not"));
    }
    Optional<SurveyResult> shared = sharedByEmptyProgram(whole, failure, run);
    if (shared.isPresent()) {
      return shared.get();
    }
    Optional<TestProgram> good = inReference(test, filter);
    Optional<TestRun> goodRun = good.isEmpty() ? Optional.empty() : Optional.of(run(good.get()));
    Optional<Observation> works = goodRun.map(TestRun::observed).filter(Observation::succeeded);
    // The test's properties are about its whole run, and not about one case.
    if (goodRun.isPresent()
        && (filter.isEmpty() ? goodRun.get().result() == Result.FAILED : works.isEmpty())) {
      return SurveyResult.of(failure.onlyListed("it fails in the reference build too"));
    }
    // A reduction needs a reference that exits with 0, which one that is meant to fail does not.
    Optional<TestProgram> usable = works.isPresent() ? good : Optional.empty();
    Optional<Duration> hang = SurveyRunner.hangLimit(run, works);
    return SurveyResult.of(failure.reducedBy(ways(whole.plus(filter), usable, hang)));
  }

  private Optional<SurveyResult> sharedByEmptyProgram(
      TestProgram program, FailingCase failure, Observation run)
      throws IOException, InterruptedException {
    List<List<Path>> choices = program.choices();
    if (choices.isEmpty()) {
      return Optional.empty();
    }
    Command command = program.command(choices.get(0), program.test().folder()).orElseThrow();
    Step step = runner.program(program.line("./a.out"), program.test().timeout());
    return toolchain.ofRun(failure, run.last(), command, program.data(), step);
  }

  private List<Way> ways(TestProgram failing, Optional<TestProgram> good, Optional<Duration> hang)
      throws IOException, InterruptedException {
    Path folder = failing.test().folder();
    Optional<String> run = Optional.of(failing.runLine());
    List<Way> ways = new ArrayList<>();
    for (List<Path> sources : failing.choices()) {
      Optional<Command> goodCommand =
          good.isPresent() ? good.get().command(sources, folder) : Optional.empty();
      Optional<String> goodRun = goodCommand.flatMap(command -> good.map(TestProgram::runLine));
      RunOptions running = runner.options().running().of(run, goodCommand, goodRun, hang);
      ways.add(new Way(failing.command(sources, folder).orElseThrow(), running, failing.data()));
    }
    return ways;
  }

  /** The same test in the reference build, if its program can be built. */
  private Optional<TestProgram> inReference(CTest failing, List<String> filter)
      throws IOException, InterruptedException {
    String name = failing.name();
    if (reference.isEmpty()) {
      return Optional.empty();
    }
    Project good = reference.get();
    Optional<CTest> test = referenceTest(name, good);
    Optional<TestProgram> program =
        test.isPresent()
            ? TestProgram.of(test.get().withFixturesOf(failing), good)
            : Optional.empty();
    if (program.isPresent() && program.get().canBeBuilt()) {
      return Optional.of(program.get().plus(filter));
    }
    runner.progress().note(name + ": the reference build has no such test that can be built.");
    return Optional.empty();
  }

  /** Programs of the reference are built, to discover their tests, only until this one is found. */
  private Optional<CTest> referenceTest(String name, Project good)
      throws IOException, InterruptedException {
    Predicate<CTest> isWanted = other -> other.name().equals(name);
    Optional<CTest> found = referenceTests.stream().filter(isWanted).findFirst();
    for (int i = 0; found.isEmpty() && i < referenceTests.size(); i++) {
      found = good.testsFor(referenceTests.get(i)).stream().filter(isWanted).findFirst();
    }
    return found;
  }

  private TestRun run(TestProgram program) throws IOException, InterruptedException {
    List<String> line = program.line(program.copy().toString());
    return TestRun.of(program.test(), line, program.data(), "", runner);
  }
}
