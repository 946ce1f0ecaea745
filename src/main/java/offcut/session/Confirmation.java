package offcut.session;

import static java.util.Objects.requireNonNull;
import static offcut.core.OffcutException.nothingToReduce;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import offcut.check.FaultVerdict;
import offcut.core.KeptLines;
import offcut.core.OffcutException;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.AsRun;
import offcut.detect.FailureClassifier;
import offcut.detect.FirstFailure;
import offcut.detect.FlakinessPolicy;
import offcut.detect.TestOptions;
import offcut.exec.Executables;
import offcut.exec.IoSupplier;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.input.Input;
import offcut.input.ScriptInput;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.oracle.TestOracle;
import offcut.reduce.FileDropper;
import offcut.reduce.KnownFailure;
import offcut.report.OwnWords;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Invocation;
import offcut.toolchain.command.SourceNames;
import offcut.toolchain.command.Steps;
import offcut.toolchain.message.Signature;
import offcut.toolchain.message.ToolMessages;
import offcut.trace.Tracer;

/**
 * The first tests of an invocation, which show that there is a failure and how often it shows.
 *
 * @param stopsAt the verdicts on which nothing is reduced
 * @param onFailure is told of the original's test as soon as there is one
 */
record Confirmation(
    Tester tester,
    BestResult best,
    Reducer reducer,
    FlakinessPolicy flakiness,
    Runner runner,
    Set<FaultVerdict.Fault> stopsAt,
    Progress progress,
    Consumer<InterestingnessTest> onFailure,
    Answers answers,
    Tracer tracer,
    PassOptions passes) {
  private static final long MOST_HASHED = 1 << 20;
  private static final String PROBE = "probe";
  private static final String NOT_CODE = "} ) this line does not compile\n";

  /** Confirms the failure of the original, and makes the best source self-contained. */
  KnownFailure ofOriginal(Input input, TestOptions options)
      throws IOException, InterruptedException {
    if (input instanceof ScriptInput script) {
      return ofScript(script, options);
    }
    List<Command> commands = input.commands(best.source(), runner, options.firstTimeout());
    OffcutException refusal = null;
    for (Command command : commands) {
      command.steps().forEach(step -> Executables.requireCompiler(step.program()));
      Compiler users = Compiler.ask(command, runner, options.firstTimeout());
      // What a form does is compared with what the user's build has done, or else with the command.
      AsRun asRun =
          input.asRun().lines().isEmpty()
              ? AsRun.building(Compiler.step(command.withSourceFolders()).lines())
              : input.asRun();
      for (Command form : Iterables.concat(plainerForms(users, options), List.of(command))) {
        boolean isUsers = form.equals(command);
        Compiler compiler = isUsers ? users : Compiler.ask(form, runner, options.firstTimeout());
        FirstFailure first;
        try {
          first = classify(compiler, isUsers ? input.asRun() : asRun, options);
        } catch (OffcutException other) {
          if (isUsers ? !other.hasNothingToReduce() : other.isTransient()) {
            throw other;
          }
          refusal = other;
          continue;
        }
        return isolate(compiler, first, options);
      }
    }
    throw requireNonNull(refusal);
  }

  /**
   * The forms of a command that are easier to reduce. One is taken only if it fails as the user's
   * does.
   */
  private List<Command> plainerForms(Compiler users, TestOptions options)
      throws InterruptedException {
    Command command = users.command();
    if (command.hasSeveralSteps()) {
      return command.sources().size() == 1 ? Steps.merged(command) : List.of();
    }
    if (command.sources().size() > 1 && command.links() && options.running().run().isPresent()) {
      // With a step for each source, every object of a program is built only once in each way.
      return List.of(Steps.apart(command));
    }
    return users.family().driver().plainerForms(users.bench(best.source()));
  }

  /** The headers are expanded meanwhile, since the first test keeps only one core busy. */
  private FirstFailure classify(Compiler compiler, AsRun asRun, TestOptions options)
      throws InterruptedException {
    Source original = best.source();
    FailureClassifier classifier =
        new FailureClassifier(compiler, asRun, original, options, stopsAt, tracer, progress);
    Command command = compiler.command();
    if (command.sources().size() > 1 || (command.links() && options.running().run().isPresent())) {
      // Most of those sources will be dropped unexpanded, and a program keeps its includes.
      return classifier.classify();
    }
    List<IoSupplier<?>> both =
        List.of(classifier::classify, () -> reducer.expandIncludes(compiler, original));
    return (FirstFailure) new ParallelExecutor(tester.jobs()).map(both, IoSupplier::get).get(0);
  }

  private KnownFailure isolate(Compiler compiler, FirstFailure first, TestOptions options)
      throws IOException, InterruptedException {
    InterestingnessTest test = first.test();
    String file = test.fileName();
    if (acceptsEmptyFile(first, TestOracle.screened(test, compiler))) {
      if (!isFaultOfToolchain(first)) {
        throw nothingToReduce(
            "The command fails in the same way on an empty file, so "
                + file
                + " is not the cause.");
      }
      best.replace(Source.of(""), PROBE);
      return known(
          first,
          test.compiling(compiler.command()),
          new Constraints(compiler.command().isCpp(), true, false));
    }
    if (test.failure().diagnosis().isMissingHeader()) {
      String cause = file + " needs a file that cannot be found (" + test.signature() + ")";
      throw nothingToReduce(cause + "; check the command's include paths.");
    }
    Command command = compiler.command();
    boolean runs = test.runsProgram();
    boolean mayReplay =
        runs
            && test.reference().isPresent()
            && command.links()
            && passes.selects(Reducer.REPLAY)
            && KeptLines.in(best.source().text()).isEmpty();
    Optional<Tracer.Replay> replay =
        mayReplay ? tracer.replay(compiler, first, options) : Optional.empty();
    if (replay.isPresent()) {
      InterestingnessTest alone = replay.get().test();
      best.replace(replay.get().source(), Reducer.REPLAY);
      return known(
          first, alone, new Constraints(alone.command().orElseThrow().isCpp(), true, true, true));
    }
    Constraints constraints = new Constraints(command.isCpp(), true, command.links() || runs, runs);
    if (command.sources().size() > 1) {
      new FileDropper(
              new Search(tester, TestOracle.screened(test, compiler), best), constraints.links())
          .run();
    }
    Confirmed failure = new Confirmed(compiler, test, constraints, first.clues());
    Search search = new Search(tester, TestOracle.forCuts(failure.alone(), runner), best);
    return known(first, reducer.isolate(failure, search), constraints);
  }

  /**
   * Whether a failure on empty files is worth a report. Most come of a wrong flag or a missing
   * library, but neither of those excuses a crash, or assembly that its own assembler rejects.
   */
  private static boolean isFaultOfToolchain(FirstFailure first) {
    Signature signature = first.test().failure().signature();
    return first.test().run().isEmpty()
        && (signature instanceof Signature.Crash
            || signature instanceof Signature.InternalCompilerError
            || ToolMessages.isOfHostsAssembler(first.output()));
  }

  /** The probes run one at a time, since a careless script may race with itself. */
  private KnownFailure ofScript(ScriptInput script, TestOptions options)
      throws IOException, InterruptedException {
    FirstFailure first = script.confirm(best.source(), runner, options);
    InterestingnessTest test = first.test();
    if (acceptsEmptyFile(first, new TestOracle(test, runner))) {
      throw nothingToReduce(script.diagnostics().whyAlwaysTrue(test));
    }
    Source broken = Source.of(NOT_CODE + best.source().text());
    boolean compiles = !tester.test(new TestOracle(test, runner), PROBE, broken).reproduces();
    return known(first, test, new Constraints(!SourceNames.isC(test.fileName()), compiles, false));
  }

  /** Measures the flakiness first, so that the probe is repeated often enough. */
  private boolean acceptsEmptyFile(FirstFailure first, Oracle forEmptyFile)
      throws InterruptedException {
    progress.note(
        "Failure: "
            + OwnWords.withoutMasks(
                first.test().failure().signature(), Text.decode(first.output())));
    if (first.test().runsProgram()) {
      FaultVerdict verdict = first.verdict();
      progress.note(
          verdict.fault().mayBeCompilers()
              ? "It may be the compiler's fault: " + verdict.cause() + "."
              : verdict.text());
    }
    onFailure.accept(first.test());
    flakiness.probe(first, new TestOracle(first.test(), runner.buildingOnce()), best.source());
    answers.confirm(best.source(), first, flakiness.rate());
    progress.stage("isolating");
    return tester.test(forEmptyFile, PROBE, Source.of("")).reproduces();
  }

  private KnownFailure known(FirstFailure first, InterestingnessTest test, Constraints constraints)
      throws IOException {
    return new KnownFailure(
        first.test(),
        test,
        test,
        constraints,
        flakiness.rate(),
        List.of(),
        List.of(),
        fingerprints(test),
        tracer.place().or(() -> reducer.location().map(Place::of)),
        first.verdict());
  }

  /** Makes sure that the result of an earlier invocation, which is in this file, still fails. */
  KnownFailure ofResult(KnownFailure known, Path file, boolean hasLostTree)
      throws IOException, InterruptedException {
    Map<String, String> now = fingerprints(known.isolated());
    Set<String> changed = Maps.difference(known.fingerprints(), now).entriesDiffering().keySet();
    changed.forEach(program -> progress.note(program + " has changed since this run began."));
    String output = answers.resume(known, best.source()).output();
    progress.note(
        "Failure: " + OwnWords.withoutMasks(known.isolated().failure().signature(), output));
    flakiness.assume(known.rate());
    Oracle oracle = new TestOracle(known.shortest(), runner);
    if (!tester.test(oracle, "resume", best.source(), flakiness.forCheckpoint()).reproduces()) {
      String why =
          changed.isEmpty()
              ? "; offcut resume --back-to N takes an earlier result from the history."
              : ", now that " + String.join(" and ", changed) + " has changed.";
      throw nothingToReduce(
          hasLostTree
              ? "Cannot go on without your tree, which the result still needs; put it back. The folder is as it was."
              : file + " no longer fails" + why);
    }
    return known.withFingerprints(now);
  }

  /** Tells a later invocation whether the programs that a test starts are still the same. */
  private static Map<String, String> fingerprints(InterestingnessTest test) throws IOException {
    List<String> programs =
        new ArrayList<>(
            test.command()
                .map(command -> Lists.transform(command.steps(), Invocation::program))
                .orElse(test.steps().get(0).arguments().subList(0, 1)));
    test.reference().ifPresent(good -> programs.add(good.command().program()));
    Map<String, String> prints = new TreeMap<>();
    for (String program : programs) {
      String missing = "Cannot find " + program + ", which the test runs.";
      Path file =
          Executables.realPath(program).orElseThrow(() -> OffcutException.badInput(missing));
      prints.put(
          program,
          Files.size(file) <= MOST_HASHED
              ? MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString()
              : Files.size(file) + " bytes, " + Files.getLastModifiedTime(file));
    }
    return prints;
  }
}
