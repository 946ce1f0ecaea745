package offcut.triage;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.ShellWords;
import offcut.core.Text;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.toolchain.Command;
import offcut.toolchain.Failure;

/** Runs a CTest test in a scratch folder, and traces a failing one to its sources and link line. */
record TestTracer(
    Project project, Optional<Project> reference, List<CTest> referenceTests, Examiner examiner) {
  private static final String BUILT = "./a.out";

  /** A test with the program that it runs. */
  private record Pair(CTest test, TestProgram program) {}

  Census examine(CTest test) throws IOException, InterruptedException {
    if (test.isDisabled()) {
      return Census.skipping(test.name(), "it is disabled");
    }
    Optional<TestProgram> traced = TestProgram.of(test, project);
    if (traced.isEmpty()) {
      Outcome run = run(test.line(word -> word), test, Map.of());
      return test.passed(run)
          ? Census.PASSED
          : Census.of(
              Examiner.ofProgram(test.name(), run, run.time())
                  .onlyListed("it runs no program of the build"));
    }
    TestProgram program = traced.get();
    Optional<Path> broken = project.brokenSourceOf(program.link());
    if (broken.isPresent()) {
      return Census.skipping(test.name(), broken.get().getFileName() + " does not compile");
    }
    Observation linked = project.link(program.link());
    if (!linked.succeeded()) {
      List<Casualty.Way> ways = new ArrayList<>();
      for (List<Path> sources : program.choices()) {
        program
            .command(sources, test.folder())
            .ifPresent(command -> ways.add(examiner.compiling(command, Optional.empty())));
      }
      return Census.of(
          Examiner.ofTool(
                  test.name(),
                  Failure.showsCrash(linked.output()) ? Ailment.COMPILER_CRASH : Ailment.LINK_ERROR,
                  linked)
              .by(ways));
    }
    Outcome run = run(new Pair(test, program));
    if (test.wasSkipped(run)) {
      return Census.skipping(test.name(), "it skipped itself");
    }
    return test.passed(run) ? Census.PASSED : Census.of(trace(new Pair(test, program), run));
  }

  private Casualty trace(Pair whole, Outcome wholeRun) throws IOException, InterruptedException {
    List<String> filter = TestFilters.forFirstFailure(Text.decode(wholeRun.output()));
    Outcome run =
        filter.isEmpty() ? wholeRun : run(new Pair(whole.test.plus(filter), whole.program));
    if (run.succeeded()) {
      // The case fails only after others, or the framework is not the one that it seemed.
      filter = List.of();
      run = wholeRun;
    }
    Pair failing = new Pair(whole.test.plus(filter), whole.program);
    Duration cost = run.time();
    for (Path object : project.objectsOf(failing.program.link(), false)) {
      cost = cost.plus(project.compile(project.compileOf(object).orElseThrow()).time());
    }
    Casualty casualty = Examiner.ofProgram(failing.test.name(), run, cost);
    if (failing.test.isMeantToFail() && run.succeeded()) {
      return casualty.onlyListed("it is meant to fail, and does not");
    }
    Optional<Pair> good = twinOf(failing.test.name(), filter);
    Optional<Outcome> goodRun = good.isPresent() ? Optional.of(run(good.get())) : Optional.empty();
    if (goodRun.filter(outcome -> !outcome.succeeded()).isPresent()) {
      return casualty.onlyListed("it fails in the reference build too");
    }
    return casualty.by(ways(failing, good, Examiner.hangLimit(run, goodRun)));
  }

  private List<Casualty.Way> ways(Pair failing, Optional<Pair> good, Optional<Duration> hang)
      throws IOException, InterruptedException {
    Path folder = failing.test.folder();
    Optional<String> run =
        Optional.of(ShellWords.join(failing.program.lineOf(failing.test, BUILT)));
    List<Casualty.Way> ways = new ArrayList<>();
    for (List<Path> sources : failing.program.choices()) {
      Optional<Command> goodCommand =
          good.isPresent() ? good.get().program.command(sources, folder) : Optional.empty();
      Optional<String> goodRun =
          good.filter(pair -> goodCommand.isPresent())
              .map(pair -> ShellWords.join(pair.program.lineOf(pair.test, BUILT)));
      ways.add(
          new Casualty.Way(
              failing.program.command(sources, folder).orElseThrow(),
              examiner.settings().running().of(run, goodCommand, goodRun, hang),
              failing.program.dataOf(failing.test)));
    }
    return ways;
  }

  /** The same test in the reference build, if its program can be built. */
  private Optional<Pair> twinOf(String name, List<String> filter)
      throws IOException, InterruptedException {
    Optional<CTest> test =
        referenceTests.stream().filter(other -> other.name().equals(name)).findFirst();
    Optional<TestProgram> program =
        test.isPresent() ? TestProgram.of(test.get(), reference.orElseThrow()) : Optional.empty();
    if (program.isPresent()
        && reference.orElseThrow().brokenSourceOf(program.get().link()).isEmpty()
        && reference.orElseThrow().link(program.get().link()).succeeded()) {
      return Optional.of(new Pair(test.orElseThrow().plus(filter), program.get()));
    }
    if (reference.isPresent()) {
      examiner.progress().note(name + ": the reference build has no such test that can be built.");
    }
    return Optional.empty();
  }

  private Outcome run(Pair pair) throws IOException, InterruptedException {
    return run(
        pair.program.lineOf(pair.test, pair.program.stored()),
        pair.test,
        pair.program.dataOf(pair.test));
  }

  private Outcome run(List<String> line, CTest test, Map<String, String> data)
      throws IOException, InterruptedException {
    return examiner.run(Map.of(), data, List.of(examiner.program(line, test.timeout()))).last();
  }
}
