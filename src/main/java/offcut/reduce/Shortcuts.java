package offcut.reduce;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.IoSupplier;
import offcut.exec.ObjectCache;
import offcut.exec.Observation;
import offcut.exec.ParallelExecutor;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.PrecompiledIncludes;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.Precompilation;
import offcut.toolchain.family.SmallPrelude;

/**
 * Cheaper or stricter forms of a test: the driver's jobs run directly and no further than the one
 * that fails, stop at the first error, read no needless header, and reject invalid code. None is
 * used before it has been seen to reproduce the failure.
 */
final class Shortcuts {
  private final InterestingnessTest test;
  private final Compiler compiler;
  private final Command quick;
  private final Runner runner;
  private final boolean isSteady;

  Shortcuts(InterestingnessTest test, Compiler compiler, Runner plain, boolean isSteady) {
    this.test = test;
    this.compiler = compiler;
    this.isSteady = isSteady;
    Command command = compiler.command();
    quick = command.plus(compiler.family().quickFlags(!test.failure().diagnosis().followsErrors()));
    boolean linksSeveral = command.links() && command.sources().size() > 1;
    Runner cached =
        linksSeveral ? new ObjectCache(plain, command.sources(), Command::compileOnly) : plain;
    runner = test.runsProgram() ? sparingRuns(test, cached, isSteady) : cached;
  }

  /** Those that may suit the best source, the fastest first. */
  List<Oracle> suiting(Source best, int jobs) throws InterruptedException {
    List<IoSupplier<List<Oracle>>> both =
        List.of(() -> tailoredTo(best, jobs).stream().toList(), this::general);
    return new ParallelExecutor(jobs)
        .map(both, IoSupplier::get).stream().flatMap(List::stream).toList();
  }

  private Optional<Oracle> tailoredTo(Source best, int jobs) throws InterruptedException {
    Optional<Oracle> withoutLink = ExternalSymbols.of(test, compiler, strict(), best, runner);
    boolean isLeanable =
        !test.runsProgram()
            && isSteady
            && quick.hasCSource()
            && !compiler.family().leanFlags(quick, compiler.driver()).isEmpty();
    return withoutLink.isEmpty() && isLeanable ? lean(best, jobs) : withoutLink;
  }

  private Command strict() {
    return quick.plus(compiler.family().strictFlags(quick));
  }

  /** The forms that may suit any source, the fastest first. */
  private List<Oracle> general() throws InterruptedException {
    List<Oracle> oracles = new ArrayList<>();
    List<InterestingnessTest> tests = plainForms();
    Optional<SmallPrelude> prelude = compiler.family().smallPrelude();
    if (prelude.isPresent()) {
      // The host's stages may reject what the device's accept, so both forms are offered.
      Runner withPrelude = prelude.get().givenTo(quick.program(), runner);
      for (InterestingnessTest form : Iterables.limit(tests, 2)) {
        oracles.add(
            unlessInvalid(
                TestOracle.sparingGpu(form, withPrelude), TestOracle.sparingGpu(form, runner)));
      }
    }
    tests.forEach(form -> oracles.add(TestOracle.sparingGpu(form, runner)));
    return oracles;
  }

  /**
   * The device's stages alone, and then ever less strict forms, each as jobs and under the driver.
   */
  private List<InterestingnessTest> plainForms() throws InterruptedException {
    List<List<List<String>>> forms = new ArrayList<>();
    compiler
        .family()
        .deviceStagesOnly(quick)
        .filter(form -> test.run().isEmpty())
        .ifPresent(form -> forms.add(List.of(form.arguments())));
    for (Command form :
        Stream.concat(
                compiler.family().strictForms(compiler.command()).stream().map(quick::plus),
                Stream.of(quick))
            .toList()) {
      forms.add(jobsOf(form));
      forms.add(List.of(form.arguments()));
    }
    return forms.stream().distinct().map(this::running).toList();
  }

  /** Jobs that link are told much through the environment, which only the driver sets. */
  private List<List<String>> jobsOf(Command form) throws InterruptedException {
    List<List<String>> jobs = form.links() ? List.of() : compiler.jobs(form);
    return jobs.isEmpty() ? List.of(form.arguments()) : jobs;
  }

  private InterestingnessTest running(List<List<String>> jobs) {
    boolean endsEarly = test.failure().kind().isDecidedByCrashMessage();
    Step step =
        test.steps()
            .get(0)
            .decidedBy(endsEarly ? Optional.of(FamilyTable.decisiveLine()) : Optional.empty());
    return test.withSteps(
        jobs.stream().map((test.runsProgram() ? step : step.forked())::running).toList(),
        test.run());
  }

  /**
   * The form with each set of lean flags under which the best source still fails, cut after the job
   * that fails. A source with includes takes too long to try them, and has those precompiled.
   */
  private Optional<Oracle> lean(Source best, int jobs) throws InterruptedException {
    Command strict = strict();
    if (!PrecompiledIncludes.prefixOf(best.text()).isEmpty() && quick.sources().size() == 1) {
      Optional<Precompilation.Recipe> recipe =
          compiler.family().precompilation(strict, compiler.jobs(strict));
      if (recipe.isPresent()) {
        return Optional.of(
            new TestOracle(
                running(List.of(strict.arguments())),
                new PrecompiledIncludes(quick.fileName(), recipe.get(), runner)));
      }
    }
    List<List<String>> flags = compiler.family().leanFlags(quick, compiler.driver());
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
    List<List<String>> jobs = jobsOf(quick.plus(flags.stream().flatMap(List::stream).toList()));
    Observation observed = running(jobs).observe(source, runner);
    return running(jobs).judge(observed).reproduces()
        ? Optional.of(running(jobs.subList(0, Math.min(observed.outcomes().size(), jobs.size()))))
        : Optional.empty();
  }

  /** On the host a run costs less than the look at its code that might save it, unless it hangs. */
  static Runner sparingRuns(InterestingnessTest test, Runner runner, boolean isSteady) {
    boolean hangs = test.failure().isHang();
    Request.Programs programs =
        new Request.Programs(test.usesDevice(), isSteady && (test.usesDevice() || hangs));
    Runner scheduled = request -> runner.run(request.with(programs));
    return hangs ? new HangLimit(test, scheduled) : scheduled;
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
