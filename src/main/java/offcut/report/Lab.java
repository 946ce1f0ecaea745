package offcut.report;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.Executables;
import offcut.exec.Observation;
import offcut.exec.Outcome;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.Expectation;
import offcut.oracle.Finding;
import offcut.oracle.Reference;
import offcut.oracle.Reproducer;
import offcut.store.Report;
import offcut.toolchain.Command;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnostics;
import offcut.toolchain.Failure;
import offcut.toolchain.Ir;
import offcut.toolchain.Targets;
import offcut.toolchain.Variant;

/** Runs a source under a command, or under a variant of it, and says how it fares. */
public final class Lab {
  private static final double MISSED_AT_MOST = 0.01;
  private static final Pattern LLVM_TOOL = Pattern.compile("(?:.*/)?(llc|opt)(-\\d+)?");

  /**
   * What one experiment showed.
   *
   * @param message the other failure's signature, or nothing
   */
  public record Trial(Report.Fate fate, String message) {
    public boolean passes() {
      return fate == Report.Fate.PASSES;
    }
  }

  /** A variant made ready, or the reason why it cannot be tried. */
  public sealed interface Setup {
    /** The test under the variant. */
    record Ready(Finding finding) implements Setup {}

    /** This machine lacks something. */
    record Lacking(String reason) implements Setup {}
  }

  private final Runner runner;
  private final int runs;
  private final Map<Command, Compiler> compilers = new ConcurrentHashMap<>();
  private final Map<Map.Entry<Finding, String>, Trial> known = new ConcurrentHashMap<>();

  /** The rate is the share of runs in which the failure shows. */
  public Lab(Runner runner, double rate) {
    this.runner = runner;
    runs = rate >= 1 ? 1 : (int) Math.ceil(Math.log(MISSED_AT_MOST) / Math.log(1 - rate));
  }

  Runner runner() {
    return runner;
  }

  Compiler compiler(Command command, Finding finding) throws IOException, InterruptedException {
    Compiler compiler = compilers.get(command);
    if (compiler == null) {
      compiler = Compiler.ask(command, runner, finding.reproducer().timeout());
      compilers.put(command, compiler);
    }
    return compiler;
  }

  public Setup prepare(Variant variant, Finding base) throws IOException, InterruptedException {
    Command own = base.command().orElseThrow();
    Command command = variant.of(own);
    if (command.equals(own)) {
      return new Setup.Ready(base);
    }
    if (Executables.find(command.program()).isEmpty()) {
      return new Setup.Lacking("no such compiler");
    }
    if (variant.vary() == Variant.Axis.ARCH && base.reproducer().runsProgram()) {
      return new Setup.Lacking("it needs that device");
    }
    Finding varied = base.compiling(command);
    Compiler compiler = compiler(command, base);
    Optional<Step> run = base.reproducer().run();
    if (run.isPresent()) {
      Matcher tool = LLVM_TOOL.matcher(run.get().arguments().get(0));
      if (variant.vary() != Variant.Axis.COMPILER || !tool.matches()) {
        return new Setup.Ready(varied);
      }
      return withTool(
          compiler,
          tool.group(1),
          name -> {
            List<String> arguments = new ArrayList<>(run.get().arguments());
            arguments.set(0, name);
            return varied.with(varied.reproducer().running(run.get().running(arguments)));
          });
    }
    if (!compiler.driver().stopsAtIr() || compiler(own, base).driver().stopsAtIr()) {
      return new Setup.Ready(varied);
    }
    Command emitting = Ir.ofDevice(command, compiler.driver());
    return withTool(
        compiler,
        "llc",
        llc -> {
          List<String> backEnd = new ArrayList<>(List.of(llc, Ir.FILE, "-o", "/dev/null"));
          backEnd.addAll(Ir.llcFlags(command, compiler.driver(), true));
          return new Finding(
              Optional.of(emitting),
              base.reference(),
              base.reproducer().compiling(List.of(emitting.arguments(), backEnd)));
        });
  }

  private static Setup withTool(Compiler compiler, String name, Function<String, Finding> use) {
    return compiler
        .tool(name)
        .<Setup>map(tool -> new Setup.Ready(use.apply(tool)))
        .orElse(
            new Setup.Lacking(
                "its back end runs only in " + name + ", which is not installed beside it"));
  }

  /** A flaky failure passes only if it stays away for many runs. */
  public Trial run(Finding finding, Source source) throws IOException, InterruptedException {
    Map.Entry<Finding, String> key =
        Map.entry(finding, Hashing.sha256().hashBytes(source.bytes()).toString());
    Trial trial = known.get(key);
    if (trial == null) {
      trial = once(finding.reproducer(), source);
      for (int run = 1; run < runs && trial.passes(); run++) {
        trial = once(finding.reproducer(), source);
      }
      known.put(key, trial);
    }
    return trial;
  }

  private Trial once(Reproducer reproducer, Source source)
      throws IOException, InterruptedException {
    Observation observed = reproducer.observe(source, runner);
    Expectation expectation = reproducer.expectation();
    Verdict verdict = reproducer.judge(observed);
    if (verdict instanceof Verdict.Inconclusive trouble) {
      return differently(trouble.reason());
    }
    boolean ranProgram = reproducer.runsProgram() && !reproducer.stoppedShort(observed);
    Failure failure = Failure.of(observed.output(), observed.status());
    if ((verdict.reproduces() && !(expectation instanceof Expectation.WrongOutput))
        || (expectation instanceof Expectation.SameFailure same
            && !observed.succeeded()
            && failure.resembles(same.original()))) {
      return new Trial(Report.Fate.FAILS, "");
    }
    if (observed.wasStopped()) {
      return differently("it does not end");
    }
    if (expectation instanceof Expectation.Succeeds) {
      return new Trial(Report.Fate.PASSES, "");
    }
    if (!observed.succeeded()) {
      return differently(
          ranProgram
              ? Expectation.Dies.of(observed.last())
                  .map(Expectation::signature)
                  .orElse("the program exits with status " + observed.status())
              : failure.signature());
    }
    return reproducer.reference().isPresent()
        ? compare(reproducer, reproducer.reference().get(), source, observed.last())
        : new Trial(Report.Fate.PASSES, "");
  }

  private Trial compare(Reproducer reproducer, Reference reference, Source source, Outcome run)
      throws IOException, InterruptedException {
    Observation good =
        runner.run(reproducer.request(source, List.of(reference.compile(), reference.run())));
    if (!good.succeeded()) {
      return differently("the reference build fails");
    }
    if (reference.comparison().isSame(good.last().printed(), run.printed())) {
      return new Trial(Report.Fate.PASSES, "");
    }
    return reproducer.expectation() instanceof Expectation.WrongOutput
        ? new Trial(Report.Fate.FAILS, "")
        : differently(new Expectation.WrongOutput().signature());
  }

  /** What stops even a trivial source under a variant, such as a missing kit or device. */
  public Optional<String> obstacle(Finding finding) throws IOException, InterruptedException {
    Command command = finding.command().orElseThrow();
    if (!command.isC()) {
      return Optional.empty();
    }
    Reproducer reproducer = finding.reproducer();
    Observation observed =
        runner.run(
            reproducer.request(Source.of(Targets.trivialSource(command)), reproducer.steps()));
    return observed.succeeded()
        ? Optional.empty()
        : Optional.of(Failure.of(observed.output(), observed.status()))
            .filter(Failure::isTelling)
            .map(Failure::signature)
            .or(() -> Diagnostics.lines(observed.output()).stream().findFirst())
            .or(() -> Optional.of("even a trivial source fails"));
  }

  private static Trial differently(String message) {
    return new Trial(Report.Fate.FAILS_DIFFERENTLY, message);
  }
}
