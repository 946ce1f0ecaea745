package offcut.reduce;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ProgramCheck;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.PrecompiledIncludes;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Steps;
import offcut.toolchain.job.DriverJobs;
import offcut.toolchain.job.Precompilation;
import offcut.toolchain.job.SmallPrelude;

/**
 * Cheaper or stricter forms of a test: the driver's jobs run directly and no further than the one
 * that fails, stop at the first error, read no needless header, and reject invalid code. None is
 * used before it has been seen to reproduce the failure.
 */
final class Shortcuts {
  /** Shortcuts that are made only if no earlier one has reproduced the failure. */
  @FunctionalInterface
  interface Group {
    List<Oracle> make() throws InterruptedException;
  }

  private final InterestingnessTest test;
  private final Compiler compiler;
  private final Command quick;
  private final Runner runner;
  private final ProgramCheck check;
  private final boolean isSteady;

  Shortcuts(
      InterestingnessTest test,
      Compiler compiler,
      Runner plain,
      ProgramCheck check,
      boolean isSteady) {
    this.check = check;
    this.test = test;
    this.compiler = compiler;
    this.isSteady = isSteady;
    Command command = compiler.command();
    quick =
        command.plus(
            compiler.family().fastTests().quickFlags(!test.failure().diagnosis().followsErrors()));
    runner =
        test.runsProgram() ? sparingRuns(test, plain, isSteady) : HangLimit.around(plain, test);
  }

  /**
   * Those that may suit the best source, the fastest first, in groups that each cost runs of the
   * driver to make.
   */
  List<Group> suiting(Source best, int jobs) throws InterruptedException {
    List<Oracle> own = test.failure().kind().ownShortcuts(test, compiler, runner);
    return own.isEmpty()
        ? List.of(() -> tailoredTo(best, jobs).stream().toList(), this::general)
        : List.of(() -> own);
  }

  private Optional<Oracle> tailoredTo(Source best, int jobs) throws InterruptedException {
    Optional<Oracle> withoutLink = ExternalSymbols.of(test, compiler, strict(), best, runner);
    boolean isLeanable =
        !test.runsProgram()
            && isSteady
            && quick.hasCSource()
            && !compiler.family().fastTests().leanFlags(quick, compiler.driver()).isEmpty();
    return withoutLink.isEmpty() && isLeanable ? lean(best, jobs) : withoutLink;
  }

  private Command strict() {
    return quick.plus(compiler.family().fastTests().strictFlags(quick));
  }

  /** The forms that may suit any source, the fastest first. */
  private List<Oracle> general() throws InterruptedException {
    List<Oracle> oracles = new ArrayList<>();
    List<InterestingnessTest> tests = plainForms();
    Optional<SmallPrelude> prelude = compiler.family().fastTests().smallPrelude();
    if (prelude.isPresent()) {
      // The host's stages may reject what the device's accept, so both forms are offered.
      Runner withPrelude = prelude.get().givenTo(quick.program(), runner);
      for (InterestingnessTest form : Iterables.limit(tests, 2)) {
        oracles.add(
            unlessInvalid(
                TestOracle.sparingGpu(form, withPrelude, check),
                TestOracle.sparingGpu(form, runner, check)));
      }
    }
    tests.forEach(form -> oracles.add(TestOracle.sparingGpu(form, runner, check)));
    return oracles;
  }

  /**
   * The device's stages alone, and then ever less strict forms, each as jobs and under the driver.
   */
  private List<InterestingnessTest> plainForms() throws InterruptedException {
    List<InterestingnessTest> forms = new ArrayList<>();
    compiler
        .family()
        .fastTests()
        .deviceStagesOnly(quick)
        .filter(form -> test.run().isEmpty())
        .ifPresent(form -> forms.add(running(form)));
    for (Command form :
        Stream.concat(
                compiler.family().fastTests().strictForms(compiler.command()).stream()
                    .map(quick::plus),
                Stream.of(quick))
            .toList()) {
      // With a step for each source, a test compiles only the one that its edit has touched.
      boolean linksSeveral = form.links() && form.sources().size() > 1 && !form.hasSeveralSteps();
      forms.add(linksSeveral ? running(Steps.apart(form)) : jobsOf(form));
      forms.add(running(form));
    }
    return forms.stream().distinct().toList();
  }

  /** Jobs that link are told much through the environment, which only the driver sets. */
  private InterestingnessTest jobsOf(Command form) throws InterruptedException {
    List<List<String>> jobs = form.links() ? List.of() : compiler.jobs(form);
    Function<List<String>, Step> asStep =
        job -> test.runsProgram() ? compile().running(job) : DriverJobs.forkable(compile(), job);
    return jobs.isEmpty()
        ? running(form)
        : test.withSteps(jobs.stream().map(asStep).toList(), test.run());
  }

  private InterestingnessTest running(Command form) {
    return test.withSteps(List.of(compile().runningAll(form.lines(form.fileName()))), test.run());
  }

  /** The user's compile, which ends as soon as its output has decided the test. */
  private Step compile() {
    return test.endingOnceDecided().steps().get(0);
  }

  /**
   * The form with each set of lean flags under which the best source still fails, cut after the job
   * that fails. A source with includes takes too long to try them, and has those precompiled.
   */
  private Optional<Oracle> lean(Source best, int jobs) throws InterruptedException {
    Command strict = strict();
    if (!PrecompiledIncludes.prefixOf(best.text()).isEmpty()
        && quick.sources().size() == 1
        && !quick.hasSeveralSteps()) {
      Optional<Precompilation.Recipe> recipe =
          compiler.family().fastTests().precompilation(strict, compiler.jobs(strict));
      if (recipe.isPresent()) {
        return Optional.of(
            new TestOracle(
                running(strict), new PrecompiledIncludes(quick.fileName(), recipe.get(), runner)));
      }
    }
    List<List<String>> flags = compiler.family().fastTests().leanFlags(quick, compiler.driver());
    Optional<InterestingnessTest> form = cutAfterFailure(flags, best);
    if (form.isEmpty()) {
      flags =
          new ParallelExecutor(jobs)
              .filter(flags, one -> cutAfterFailure(List.of(one), best).isPresent());
      form = cutAfterFailure(flags, best);
    }
    return form.map(lean -> new TestOracle(lean, runner));
  }

  /**
   * The jobs under more flags, up to the one that fails. Nothing if the source does not fail then.
   */
  private Optional<InterestingnessTest> cutAfterFailure(List<List<String>> flags, Source source)
      throws InterruptedException {
    InterestingnessTest form = jobsOf(quick.plus(flags.stream().flatMap(List::stream).toList()));
    Observation observed = form.observe(source, runner);
    List<Step> needed = form.steps().stream().limit(observed.outcomes().size()).toList();
    return Optional.of(form.withSteps(needed, form.run()))
        .filter(any -> form.judge(observed).reproduces());
  }

  /** Spares a GPU, and the wait for a hang. */
  static Runner sparingRuns(InterestingnessTest test, Runner runner, boolean isSteady) {
    return HangLimit.around(test.sparingRuns(runner, isSteady), test);
  }

  /**
   * The verdict of the cheap oracle, or of the other if the cheap one cannot compile the candidate.
   * Once a source has done without the whole header, the shorter ones that come of it do too.
   */
  private static Oracle unlessInvalid(Oracle cheap, Oracle complete) {
    AtomicInteger longestWithout = new AtomicInteger();
    return candidate -> {
      Verdict verdict = cheap.test(candidate);
      int length = candidate.text().length();
      if (verdict.reproduces()) {
        longestWithout.accumulateAndGet(length, Math::max);
      }
      boolean isInvalid = verdict instanceof Verdict.Rejected why && why.doesNotCompile();
      return isInvalid && length > longestWithout.get() ? complete.test(candidate) : verdict;
    };
  }
}
