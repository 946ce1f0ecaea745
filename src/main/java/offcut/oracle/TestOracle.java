package offcut.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Signals;
import offcut.exec.Step;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.SmallPrelude;
import offcut.toolchain.message.Diagnostics;
import org.jspecify.annotations.Nullable;

/**
 * Runs an interestingness test on a candidate. The candidate must fail as the original did and, if
 * the test has a reference build, work under that. A program must also pass its check.
 *
 * <p>The failing command comes first, since it rejects most candidates. But a GPU starts only a few
 * processes a second, so a reference on the host goes before a run on the device.
 */
public final class TestOracle implements Oracle {
  /** What a candidate prints under the reference, or else why it is rejected. */
  private record Expected(Optional<String> output, Verdict verdict) {}

  private record Valid(String text, Optional<String> output) {}

  private final InterestingnessTest test;

  /** The same test, ended once it is decided. Nothing if it is that already, or cannot be. */
  private final Optional<InterestingnessTest> brief;

  private final Runner runner;
  private final ProgramCheck check;
  private final boolean sparesGpu;

  /** The last candidate that was accepted. A repeated test only repeats its failing run. */
  private volatile @Nullable Valid last;

  public TestOracle(InterestingnessTest test, Runner runner) {
    this(test, runner, ProgramCheck.NONE);
  }

  public TestOracle(InterestingnessTest test, Runner runner, ProgramCheck check) {
    this(test, runner, check, false);
  }

  private TestOracle(
      InterestingnessTest test, Runner runner, ProgramCheck check, boolean sparesGpu) {
    this.test = test;
    brief = Optional.of(test.endingOnceDecided()).filter(other -> !other.equals(test));
    this.runner = runner;
    this.check = check;
    this.sparesGpu = sparesGpu;
  }

  /**
   * For candidates of which few fail. Each is first compiled in a cheaper way, with the compiler's
   * small prelude or by forks of its front end, and the user's command sees only those that then go
   * wrong.
   */
  public static Oracle screened(InterestingnessTest test, Compiler compiler)
      throws InterruptedException {
    Oracle complete = forCuts(test, compiler.runner());
    InterestingnessTest brief = test.endingOnceDecided();
    Command command = test.command().orElseThrow();
    Optional<SmallPrelude> prelude = compiler.family().fastTests().smallPrelude();
    List<Step> jobs =
        command.links() || test.run().isPresent()
            ? List.of()
            : compiler.jobs(command).stream()
                .map(job -> DriverJobs.forkable(brief.steps().get(0), job))
                .toList();
    if (test.run().isPresent()
        || test.comparesBuilds()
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
              && (prelude.isEmpty()
                  || why.diagnostics().isEmpty()
                  || (why.doesNotCompile() && !prelude.get().mayCause(why.diagnostics())));
      return isSettled ? verdict : complete.test(candidate);
    };
  }

  /** For the first cuts, which must leave the search the margin that it asks for. */
  public static TestOracle forCuts(InterestingnessTest test, Runner runner) {
    return new TestOracle(test.failure().kind().forCuts(test), runner);
  }

  /** For a search, whose results are checked with the whole test now and then. */
  public static TestOracle sparingGpu(InterestingnessTest test, Runner runner, ProgramCheck check) {
    return new TestOracle(test, runner, check, test.usesDevice());
  }

  @Override
  public Verdict test(Source candidate) throws InterruptedException {
    Valid known = last;
    if (known != null && known.text.equals(candidate.text())) {
      return judge(test.observe(candidate, runner), known.output);
    }
    boolean hostGoesFirst =
        sparesGpu && test.reference().filter(good -> good.run().isKeptOnHost()).isPresent();
    // With no reference on the host, the check of a candidate's kernels on the host takes its
    // place.
    Optional<String> forecast =
        sparesGpu && !hostGoesFirst ? check.forecast(candidate) : Optional.empty();
    if (forecast.isPresent() && !check.accepts(candidate, Optional.empty())) {
      return new Verdict.Rejected("", true);
    }
    Optional<Observation> failing =
        hostGoesFirst ? Optional.empty() : Optional.of(observe(candidate));
    Optional<Verdict> rejection = failing.map(test::judge).filter(verdict -> !verdict.reproduces());
    if (rejection.isEmpty()
        && forecast.isPresent()
        && test.failure().kind().comparesOutput()
        && failing.orElseThrow().last().printed().equals(forecast.get())) {
      return new Verdict.Rejected();
    }
    if (rejection.isPresent()) {
      return rejection.get();
    }
    Expected expected = underReference(candidate);
    if (!expected.verdict.reproduces()) {
      return expected.verdict;
    }
    // The check costs more than a run on the host, and less than one on a GPU.
    Verdict verdict =
        failing.isPresent() ? judge(failing.get(), expected.output) : expected.verdict;
    if (verdict.reproduces() && !check.accepts(candidate, expected.output)) {
      return new Verdict.Rejected("", true);
    }
    verdict =
        failing.isPresent() ? verdict : judge(test.observe(candidate, runner), expected.output);
    if (verdict.reproduces() && test.runsProgram()) {
      last = new Valid(candidate.text(), expected.output);
    }
    return verdict;
  }

  /**
   * Runs the failing steps, and again to their end if a crash's message alone is not the failure's.
   */
  private Observation observe(Source candidate) throws InterruptedException {
    Observation observed = brief.orElse(test).observe(candidate, runner);
    boolean wasCutShort =
        brief.isPresent() && Signals.nameOf(observed.status()).equals(Optional.of("SIGKILL"));
    return wasCutShort && !test.judge(observed).reproduces()
        ? test.observe(candidate, runner)
        : observed;
  }

  /** The reference runs twice, since output that changes between two runs proves nothing. */
  private Expected underReference(Source candidate) throws InterruptedException {
    if (test.reference().isEmpty() || test.comparesBuilds()) {
      return new Expected(Optional.empty(), new Verdict.Reproduces());
    }
    ReferenceBuild reference = test.reference().get();
    List<Step> steps = new ArrayList<>(reference.steps());
    if (!sparesGpu || reference.run().isKeptOnHost()) {
      steps.add(reference.run());
    }
    Observation observed = runner.run(test.request(candidate, steps));
    Failure failure = test.failure();
    if (!observed.succeeded()
        || (!failure.kind().comparesOutput() && failure.isShownBy(observed))) {
      String errors =
          observed.outcomes().size() == 1 ? Diagnostics.essentials(observed.output()) : "";
      return new Expected(
          Optional.empty(),
          observed
              .machineFault()
              .<Verdict>map(Verdict.Inconclusive::new)
              .orElse(new Verdict.Rejected(errors, true)));
    }
    String output = observed.outcomes().get(1).printed();
    boolean isSteady = reference.comparison().isSame(output, observed.last().printed());
    return new Expected(
        Optional.of(output), isSteady ? new Verdict.Reproduces() : new Verdict.Rejected("", true));
  }

  private Verdict judge(Observation failing, Optional<String> expected)
      throws InterruptedException {
    Verdict verdict = test.judge(failing);
    if (!verdict.reproduces() || expected.isEmpty() || !test.failure().kind().comparesOutput()) {
      return verdict;
    }
    String printed = failing.last().printed();
    boolean isRight =
        test.reference().orElseThrow().comparison().isSame(expected.get(), printed)
            || check.differsOtherwise(printed, expected.get());
    return isRight ? new Verdict.Rejected() : verdict;
  }
}
