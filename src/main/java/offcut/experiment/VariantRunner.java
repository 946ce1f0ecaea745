package offcut.experiment;

import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.detect.kind.FailureKindTable;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.lang.api.Language;
import offcut.oracle.Failure;
import offcut.oracle.FirstRun;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;
import offcut.store.format.ReportJson;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.Variant;
import offcut.toolchain.command.Command;
import offcut.toolchain.family.Variants;
import offcut.toolchain.message.RunMessages;
import offcut.toolchain.message.Signature;

/** Runs a source under a test or a variant of it, and caches the result. */
public final class VariantRunner {
  /** The accepted chance that a flaky failure is missed in all runs, and reported as a pass. */
  private static final double MISSED_AT_MOST = 0.01;

  /**
   * The result of one source under one test.
   *
   * @param message the other failure's signature, or nothing
   */
  public record Trial(ReportJson.Result result, String message) {
    private static final Trial FAILS = new Trial(ReportJson.Result.FAILS, "");
    private static final Trial PASSES = new Trial(ReportJson.Result.PASSES, "");

    public static Trial differently(String message) {
      return new Trial(ReportJson.Result.FAILS_DIFFERENTLY, message);
    }

    public boolean passes() {
      return equals(PASSES);
    }

    public boolean fails() {
      return equals(FAILS);
    }
  }

  /** A variant made ready, or the reason why it cannot be tried. */
  public sealed interface Setup {
    /** The test under the variant. */
    record Ready(InterestingnessTest test) implements Setup {}

    /** This machine lacks something. */
    record Lacking(String reason) implements Setup {}
  }

  private final Runner runner;
  private final Language language;
  private final double rate;
  private final int runs;
  private final Map<Command, Compiler> compilers = new ConcurrentHashMap<>();
  private final Map<List<Object>, Trial> known = new ConcurrentHashMap<>();

  /** Most variants of one source share their reference. */
  private final Map<Request, Observation> references =
      CacheBuilder.newBuilder().maximumSize(16).<Request, Observation>build().asMap();

  /** The rate is the share of runs in which the failure shows. */
  public VariantRunner(Runner runner, Language language, double rate) {
    this.runner = runner;
    this.language = language;
    this.rate = rate;
    runs = rate >= 1 ? 1 : (int) Math.ceil(Math.log(MISSED_AT_MOST) / Math.log(1 - rate));
  }

  /** The same on another runner, with no result cached. */
  public VariantRunner on(Runner other) {
    return new VariantRunner(other, language, rate);
  }

  /** The same for a failure that shows in another share of runs. */
  public VariantRunner at(double other) {
    return other == rate ? this : new VariantRunner(runner, language, other);
  }

  public Runner runner() {
    return runner;
  }

  /** The compiler of a command, which is asked only once. */
  public Compiler compiler(Command command, InterestingnessTest test) throws InterruptedException {
    Compiler compiler = compilers.get(command);
    if (compiler == null) {
      compiler = Compiler.ask(command, runner, test.timeout());
      compilers.put(command, compiler);
    }
    return compiler;
  }

  /** Accepts the candidates that pass under each of these variants of a test. */
  public Oracle passing(List<Variant> variants, InterestingnessTest test) {
    return candidate -> {
      for (Variant variant : variants) {
        Setup setup = prepare(variant, test);
        if (!(setup instanceof Setup.Ready ready && run(ready.test(), candidate).passes())) {
          return new Verdict.Rejected("", true);
        }
      }
      return new Verdict.Reproduces();
    };
  }

  public Setup prepare(Variant variant, InterestingnessTest base) throws InterruptedException {
    Command own = base.command().orElseThrow();
    Command command = variant.of(compiler(own, base));
    if (command.equals(own)) {
      return new Setup.Ready(base);
    }
    if (Executables.find(command.program()).isEmpty()) {
      return new Setup.Lacking("no such compiler");
    }
    if (variant.vary() == Variant.Axis.ARCH && base.runsProgram()) {
      return new Setup.Lacking("it needs that device");
    }
    InterestingnessTest varied = base.compiling(command);
    if (variant.vary() == Variant.Axis.OFFLOAD) {
      return base.run().isEmpty() || base.runsProgram()
          ? new Setup.Ready(
              varied.withSteps(varied.steps(), base.run().map(run -> run.setting(Step.ON_HOST))))
          : new Setup.Lacking("its later step needs the device's code");
    }
    Compiler compiler = compiler(command, base);
    if (base.run().isPresent()) {
      boolean isOtherCompiler = variant.vary() == Variant.Axis.COMPILER;
      return isOtherCompiler ? withMatchingTool(varied, compiler) : new Setup.Ready(varied);
    }
    boolean lacksBackEnd = stopsAtIr(compiler) && !stopsAtIr(compiler(own, base));
    return lacksBackEnd ? throughBackEnd(varied, compiler) : new Setup.Ready(varied);
  }

  /**
   * Where the second step is a tool that comes with each compiler, another compiler needs its own.
   */
  private static Setup withMatchingTool(InterestingnessTest test, Compiler compiler) {
    Step run = test.run().orElseThrow();
    List<String> arguments = new ArrayList<>(run.arguments());
    Optional<String> name = compiler.family().variants().ownTool(arguments.get(0));
    if (name.isEmpty()) {
      return new Setup.Ready(test);
    }
    Optional<String> tool = compiler.bench(Source.of("")).tool(name.get());
    if (tool.isEmpty()) {
      return lackingTool(name.get());
    }
    arguments.set(0, tool.get());
    return new Setup.Ready(test.withSteps(test.steps(), Optional.of(run.running(arguments))));
  }

  /** Where the compiler stops at IR, a tool of its own runs the back end. */
  private static Setup throughBackEnd(InterestingnessTest test, Compiler compiler) {
    Variants.BackEnd backEnd =
        compiler.family().variants().backEnd(compiler.command(), compiler.driver()).orElse(null);
    if (backEnd == null) {
      return new Setup.Lacking("it stops before its back end");
    }
    Optional<String> tool = compiler.bench(Source.of("")).tool(backEnd.tool());
    if (tool.isEmpty()) {
      return lackingTool(backEnd.tool());
    }
    InterestingnessTest toIr = test.compiling(backEnd.toIr());
    Step emit = toIr.steps().get(0);
    Step compile = emit.running(backEnd.arguments()).behind(List.of(tool.get()));
    return new Setup.Ready(toIr.withSteps(List.of(emit, compile), Optional.empty()));
  }

  private static boolean stopsAtIr(Compiler compiler) {
    return compiler.family().variants().stopsAtIr(compiler.driver());
  }

  private static Setup lackingTool(String name) {
    return new Setup.Lacking(
        "its back end runs only in " + name + ", which is not installed beside it");
  }

  /** Where the failure is flaky, a source passes only if it does so in many runs. */
  public Trial run(InterestingnessTest test, Source source) throws InterruptedException {
    List<Object> key = List.of(test, Hashing.sha256().hashBytes(source.bytes()));
    Trial trial = known.get(key);
    if (trial == null) {
      Runner building = runs > 1 ? runner.buildingOnce() : runner;
      trial = runOnce(test, source, building);
      for (int run = 1; run < runs && trial.passes(); run++) {
        trial = runOnce(test, source, building);
      }
      known.put(key, trial);
    }
    return trial;
  }

  private Trial runOnce(InterestingnessTest test, Source source, Runner building)
      throws InterruptedException {
    Observation observed = test.observe(source, building);
    Verdict verdict = test.judge(observed);
    boolean comparesOutput = test.failure().kind().comparesOutput();
    if (verdict instanceof Verdict.Inconclusive fault) {
      return Trial.differently(fault.reason());
    }
    if ((verdict.reproduces() && !comparesOutput) || test.failure().isResembledBy(observed)) {
      return Trial.FAILS;
    }
    if (observed.wasStopped()) {
      return Trial.differently("it does not end");
    }
    if (!ranToItsEnd(test, observed) && test.command().isPresent()) {
      Step.Role failed = test.allSteps().get(observed.outcomes().size() - 1).role();
      Failure other = FailureKindTable.classify(new FirstRun(observed, failed)).orElseThrow();
      return Trial.differently(other.signature().text());
    }
    if (test.reference().isEmpty() || test.comparesBuilds()) {
      return Trial.PASSES;
    }
    ReferenceBuild reference = test.reference().get();
    Request request = test.request(source, List.of(reference.compile(), reference.run()));
    Observation good = references.get(request);
    if (good == null) {
      good = runner.run(request);
      references.put(request, good);
    }
    if (!ranToItsEnd(test, good)) {
      return Trial.differently("the reference build fails");
    }
    if (reference.comparison().isSame(good.last().printed(), observed.last().printed())) {
      return Trial.PASSES;
    }
    return comparesOutput ? Trial.FAILS : Trial.differently(new Signature.WrongOutput(true).text());
  }

  /** A result's self-check fails in both builds once an experiment has changed the right value. */
  private static boolean ranToItsEnd(InterestingnessTest test, Observation observed) {
    return observed.succeeded()
        || (test.failure().kind().comparesOutput() && test.failure().isShownBy(observed));
  }

  /**
   * What stops a variant whatever the source is, such as a flag that the tool does not know. Where
   * the language has no trivial program, that is what an empty file fails with only under it.
   */
  Optional<String> obstacle(InterestingnessTest varied, InterestingnessTest base)
      throws InterruptedException {
    if (language.trivialProgram(varied.command().orElseThrow()).isPresent()) {
      return obstacle(varied);
    }
    Optional<String> usual = failureOf(base, Source.of(""));
    return failureOf(varied, Source.of("")).filter(cause -> !usual.equals(Optional.of(cause)));
  }

  /** What stops even a trivial source under a test, such as a missing toolkit. */
  public Optional<String> obstacle(InterestingnessTest test) throws InterruptedException {
    Optional<Source> trivial = language.trivialProgram(test.command().orElseThrow());
    if (trivial.isEmpty() || !test.runsProgram()) {
      return trivial.isEmpty() ? Optional.empty() : failureOf(test, trivial.get());
    }
    // The user's own check of the output fails on any trivial program, so only a runtime's words
    // count.
    Observation observed = test.observe(trivial.get(), runner);
    return test.failedBeforeRun(observed)
        ? Optional.of(Diagnosis.describe(observed))
        : RunMessages.cannotRunHere(observed.last().output())
            .or(() -> RunMessages.abortOf(observed.last()).map(Signature::text));
  }

  private Optional<String> failureOf(InterestingnessTest test, Source source)
      throws InterruptedException {
    Observation observed = runner.run(test.request(source, test.steps()));
    return observed.succeeded() ? Optional.empty() : Optional.of(Diagnosis.describe(observed));
  }
}
