package offcut.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.ReferenceCheck.Fails;
import offcut.oracle.ReferenceCheck.Result;
import offcut.oracle.ReferenceCheck.Works;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.SmallPrelude;
import org.jspecify.annotations.Nullable;

/**
 * Runs an interestingness test on a candidate. The candidate must fail as the original did and, if
 * the test has a reference build, work under that and its guards.
 *
 * <p>The failing command comes first, since it rejects most candidates. But a GPU starts only a few
 * processes a second, so a reference on the host goes before a run on the device.
 */
public final class TestOracle implements Oracle {
  private record Guarded(String text, String output) {}

  private final InterestingnessTest test;
  private final Runner runner;
  private final boolean sparesGpu;

  /** The last candidate that passed all guards. A repeated test only repeats its failing run. */
  private volatile @Nullable Guarded last;

  public TestOracle(InterestingnessTest test, Runner runner) {
    this(test, runner, false);
  }

  private TestOracle(InterestingnessTest test, Runner runner, boolean sparesGpu) {
    this.test = test;
    this.runner = runner;
    this.sparesGpu = sparesGpu;
  }

  /**
   * For candidates of which few fail. Each is first compiled in a cheaper way, with the compiler's
   * small prelude or by forks of its front end, and the user's command sees only those that then go
   * wrong.
   */
  public static Oracle screened(InterestingnessTest test, Compiler compiler)
      throws InterruptedException {
    Oracle complete = new TestOracle(test, compiler.runner());
    Command command = test.command().orElseThrow();
    Optional<SmallPrelude> prelude = compiler.family().fastTests().smallPrelude();
    List<Step> jobs =
        command.links() || test.run().isPresent()
            ? List.of()
            : compiler.jobs(command).stream()
                .map(job -> DriverJobs.forkable(test.steps().get(0), job))
                .toList();
    if (test.run().isPresent()
        || (prelude.isEmpty() && jobs.stream().noneMatch(Step::mayBeForked))) {
      return complete;
    }
    Oracle cheap =
        prelude.isPresent()
            ? new TestOracle(test, prelude.get().givenTo(command.program(), compiler.runner()))
            : new TestOracle(test.withSteps(jobs, test.run()), compiler.runner());
    return candidate -> {
      Verdict verdict = cheap.test(candidate);
      // An error may be the small prelude's fault.
      boolean isSettled =
          verdict instanceof Verdict.Rejected why
              && (why.diagnostics().isEmpty()
                  || (why.doesNotCompile()
                      && (prelude.isEmpty() || !prelude.get().mayCause(why.diagnostics()))));
      return isSettled ? verdict : complete.test(candidate);
    };
  }

  /** For a search, whose results are checked with the whole test now and then. */
  public static TestOracle sparingGpu(InterestingnessTest test, Runner runner) {
    return test.usesDevice()
        ? new TestOracle(
            test.withReference(
                test.reference()
                    .map(good -> good.sparingGpu(test.failure().kind().comparesOutput()))),
            runner,
            true)
        : new TestOracle(test, runner);
  }

  @Override
  public Verdict test(Source candidate) throws InterruptedException {
    Guarded known = last;
    if (test.reference().isEmpty()) {
      return test.judge(test.observe(candidate, runner));
    }
    if (known != null && known.text.equals(candidate.text())) {
      return testAgainst(candidate, known.output);
    }
    ReferenceBuild reference = test.reference().get();
    ReferenceCheck check = new ReferenceCheck(test, reference, runner);
    List<List<Step>> builds = new ArrayList<>(reference.guards());
    builds.add(0, check.ownSteps(!sparesGpu || reference.run().isKeptOnHost()));
    Result result =
        sparesGpu && reference.run().isKeptOnHost()
            ? referenceFirst(candidate, check, builds)
            : failingFirst(candidate, check, builds);
    if (result instanceof Fails fails) {
      return fails.verdict();
    }
    String output = ((Works) result).output();
    String text = candidate.text();
    String widened = reference.widensMappings() ? MapClauses.widen(text) : text;
    Verdict verdict =
        widened.equals(text) ? new Verdict.Reproduces() : testAgainst(Source.of(widened), output);
    if (verdict.reproduces()) {
      last = new Guarded(text, output);
    }
    return verdict;
  }

  private Result referenceFirst(Source candidate, ReferenceCheck check, List<List<Step>> builds)
      throws InterruptedException {
    Result result = check.inTurn(candidate, builds, Optional.empty());
    if (result instanceof Works works) {
      Verdict verdict = testAgainst(candidate, works.output());
      return verdict.reproduces() ? result : new Fails(verdict);
    }
    return result;
  }

  private Result failingFirst(Source candidate, ReferenceCheck check, List<List<Step>> builds)
      throws InterruptedException {
    Observation failing = test.observe(candidate, runner);
    Verdict verdict = test.judge(failing);
    if (!verdict.reproduces()) {
      return new Fails(verdict);
    }
    int first = test.usesDevice() && !sparesGpu ? builds.size() : 1;
    Result result = check.atOnce(candidate, builds.subList(0, first));
    if (!(result instanceof Works works)) {
      return result;
    }
    return isRight(failing, works.output())
        ? new Fails(new Verdict.Rejected())
        : check.inTurn(
            candidate, builds.subList(first, builds.size()), Optional.of(works.output()));
  }

  /** The verdict of the failing command alone, where the reference's output is known. */
  public Verdict testAgainst(Source candidate, String referenceOutput) throws InterruptedException {
    Observation observed = test.observe(candidate, runner);
    Verdict verdict = test.judge(observed);
    return verdict.reproduces() && isRight(observed, referenceOutput)
        ? new Verdict.Rejected()
        : verdict;
  }

  /** Whether a run that should print something wrong prints what the reference does. */
  private boolean isRight(Observation run, String referenceOutput) {
    return test.failure().kind().comparesOutput()
        && test.reference()
            .orElseThrow()
            .comparison()
            .isSame(referenceOutput, run.last().printed());
  }
}
