package offcut.reduce;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.api.ProgramRuns;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.toolchain.command.Role;

/** Runs programs under the two builds of a test that has a reference. */
record ReferenceRuns(InterestingnessTest test, Runner runner) implements ProgramRuns {
  @Override
  public Optional<String> record(Source instrumented, String file) throws InterruptedException {
    String flag = reference().command().dialect().options().spell(Role.NO_WARNINGS);
    Step quiet =
        reference()
            .compile()
            .changingLines(line -> Stream.concat(line.stream(), Stream.of(flag)).toList());
    List<Step> steps = List.of(quiet, reference().run());
    return runner.run(test.request(instrumented, steps).wanting(file)).file();
  }

  @Override
  public Optional<WrongLine> firstWrongLine(Source source) throws InterruptedException {
    Optional<String> expected = expectedOutput(source);
    if (expected.isEmpty()) {
      return Optional.empty();
    }
    Observation failing = test.observe(source, runner);
    List<String> right = expected.get().lines().toList();
    List<String> got = failing.succeeded() ? failing.last().printed().lines().toList() : List.of();
    return IntStream.range(0, Math.min(right.size(), got.size()))
        .filter(i -> !reference().comparison().isSame(right.get(i), got.get(i)))
        .mapToObj(i -> new WrongLine(i, right.get(i)))
        .findFirst();
  }

  @Override
  public Optional<String> expectedOutput(Source source) throws InterruptedException {
    Observation good = runner.run(test.request(source, reference().steps()));
    return good.succeeded() ? Optional.of(good.last().printed()) : Optional.empty();
  }

  @Override
  public double tolerance() {
    return reference().comparison().tolerance();
  }

  private ReferenceBuild reference() {
    return test.reference().orElseThrow();
  }
}
