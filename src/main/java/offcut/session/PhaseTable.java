package offcut.session;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import offcut.check.Checker;
import offcut.check.FaultVerdict;
import offcut.check.Judge;
import offcut.check.ValidResults;
import offcut.core.Bundle;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.FlakinessPolicy;
import offcut.exec.Runner;
import offcut.experiment.Budget;
import offcut.experiment.Investigation;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.experiment.VariantRunner;
import offcut.lang.LanguageTable;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Language;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ProgramCheck;
import offcut.oracle.TestOracle;
import offcut.reduce.ClashRenamer;
import offcut.reduce.CommandReducer;
import offcut.reduce.EnvironmentReducer;
import offcut.reduce.FileDropper;
import offcut.reduce.KnownFailure;
import offcut.reduce.LaunchDeclarer;
import offcut.reduce.MacroInliner;
import offcut.reduce.MainAdder;
import offcut.reduce.PathShortener;
import offcut.reduce.ResultVerifier;
import offcut.reduce.SelfCheckWriter;
import offcut.reduce.SlippageDetector;
import offcut.reduce.SourceReducer;
import offcut.report.BugReport;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.session.Phase.Next;
import offcut.toolchain.Compiler;
import offcut.toolchain.Variant;
import offcut.toolchain.family.Portability;
import offcut.toolchain.message.FaultClues;
import org.jspecify.annotations.Nullable;

/**
 * The table of phases. Each of its methods hands one stage what that needs, and no stage sees more
 * of the run than that.
 */
final class PhaseTable {
  /** In their order. */
  final List<Phase> all =
      List.of(
          new Phase(Phase.REDUCING, this::reduceSource),
          new Phase("expanding", this::expandLibraries),
          new Phase(Phase.SHORTENING, this::reduceCommand),
          new Phase("inlining-macros", this::inlineMacros),
          new Phase("comparing", this::undoSlippage),
          new Phase("renaming", this::renameClashes),
          new Phase("hiding-paths", this::shortenPaths),
          new Phase("adding-check", this::addSelfCheck),
          new Phase("declaring", this::complete),
          new Phase("reporting", this::investigate));

  private final SessionStore store;
  private final Answers answers;
  private final Settings settings;
  private final Language language;
  private final Tester tester;
  private final BestResult best;
  private final Reducer reducer;
  private final FlakinessPolicy flakiness;
  private final Runner runner;
  private final Progress progress;
  private final VariantRunner variants;
  private final SlippageDetector slippage;

  /** Present while the best source may be one that only a shortcut has accepted. */
  private @Nullable ResultVerifier verifier;

  private Optional<BugReport> report = Optional.empty();

  PhaseTable(
      SessionStore store,
      Answers answers,
      Tester tester,
      BestResult best,
      Reducer reducer,
      FlakinessPolicy flakiness,
      Runner runner,
      Progress progress) {
    this.store = store;
    this.answers = answers;
    this.tester = tester;
    this.best = best;
    this.reducer = reducer;
    this.flakiness = flakiness;
    this.runner = runner;
    this.progress = progress;
    settings = store.manifest().settings();
    language = store.manifest().language();
    variants = new VariantRunner(runner, language, flakiness.rate());
    List<String> compilers = settings.reporting().compilers();
    slippage = new SlippageDetector(variants, tester, store.history, language, compilers);
  }

  private Next reduceSource(KnownFailure known) throws InterruptedException {
    BugReport.removeFrom(store.folder, store.manifest().resultName());
    answers.publish();
    InterestingnessTest test = known.isolated();
    Oracle alsoRequired = variants.passing(known.kept(), known.shortest());
    if (!known.shortest().equals(test)) {
      alsoRequired = new TestOracle(known.shortest(), runner).and(alsoRequired);
    }
    Runner watched = new OtherCrashes(runner, test, store);
    Optional<Integer> status = settings.extras().alsoInteresting();
    if (status.isPresent()) {
      watched = AlsoInteresting.watching(watched, status.get(), store.folder);
    }
    double threshold = settings.extras().stoppingThreshold();
    double enough =
        threshold < 1 ? (1 - threshold) * store.history.entries().get(0).text().length() : -1;
    Optional<Compiler> compiler = Optional.empty();
    if (test.command().isPresent()) {
      compiler = Optional.of(Compiler.ask(test.command().get(), runner, test.timeout()));
      reducer.prepareFor(compiler.get());
    }
    Optional<ValidResults> validity = Optional.empty();
    if (test.runsProgram()) {
      Checker checker = new Checker(compiler.orElseThrow(), test, settings.running().reference());
      boolean isOfRounding = known.verdict().fault() == FaultVerdict.Fault.ROUNDING;
      validity = Optional.of(new ValidResults(checker, test, best::source, isOfRounding));
    }
    ProgramCheck check = validity.map(ValidResults::withDeviceTools).orElse(ProgramCheck.NONE);
    Oracle oracle = new TestOracle(test, watched, check).and(alsoRequired);
    verifier = new ResultVerifier(tester, best, test, oracle, flakiness, enough, progress);
    Optional<Reducer> fallback = Optional.empty();
    if (!language.equals(LanguageTable.TEXT) && settings.passes().skipped().isEmpty()) {
      fallback = Optional.of(LanguageTable.TEXT.newReducer(settings.passes(), runner, progress));
    }
    new SourceReducer(reducer, fallback, verifier, watched, alsoRequired, compiler, validity)
        .run(test, known.constraints());
    verifier = null;
    return Next.goOn(known.withRate(flakiness.rate()).locatedAt(reducer.location()));
  }

  private Next expandLibraries(KnownFailure known) throws InterruptedException {
    InterestingnessTest test = known.isolated();
    if (test.command().isEmpty()) {
      return Next.goOn(known);
    }
    Confirmed failure =
        new Confirmed(
            variants.compiler(test.command().get(), test),
            test,
            known.constraints(),
            FaultClues.NONE);
    Optional<InterestingnessTest> expanded =
        reducer.expandLibraries(failure, new Search(tester, known.oracle(runner), best));
    return expanded
        .map(other -> Next.reduceAgain(other.equals(test) ? known : known.isolatedBy(other)))
        .orElse(Next.goOn(known));
  }

  private Next addSelfCheck(KnownFailure known) throws InterruptedException {
    if (settings.passes().selects(Reducer.SELF_CHECK)
        && !new SelfCheckWriter(tester, best, reducer, variants).run(known)) {
      progress.note("The result cannot check itself, so repro.sh compares it with the reference.");
    }
    return Next.goOn(known);
  }

  private Next reduceCommand(KnownFailure known) throws InterruptedException {
    progress.stage("shortening");
    CommandReducer commands = new CommandReducer(tester, variants, known, best.source());
    KnownFailure shorter = known.withShortest(commands.run());
    new FileDropper(new Search(tester, shorter.oracle(runner), best), false)
        .dropUnreadBy(shorter.shortest());
    return Next.goOn(shorter);
  }

  private Next inlineMacros(KnownFailure known) throws InterruptedException {
    Optional<InterestingnessTest> bare = new MacroInliner(tester, best, variants).run(known);
    return bare.isPresent() ? Next.reduceAgain(known.withShortest(bare.get())) : Next.goOn(known);
  }

  private Next undoSlippage(KnownFailure known) throws InterruptedException {
    progress.stage("comparing");
    List<Variant> slipped =
        settings.reporting().wanted() ? slippage.find(known, best.source()) : List.of();
    // A variant that slips although it was kept would only slip again.
    if (slipped.isEmpty() || !Collections.disjoint(slipped, known.kept())) {
      return Next.goOn(known);
    }
    Optional<Source> earlier = slippage.lastBeforeSlippage(known.keeping(slipped), reducer);
    if (earlier.isEmpty()) {
      return Next.goOn(known);
    }
    progress.note("The " + slipsWith(slipped) + "; going back to a result that does.");
    // repro.sh changes first, since only the user's own command holds for both sources.
    store.save(Phase.SHORTENING, known.withShortest(known.isolated()));
    best.replace(earlier.get(), "drift");
    return Next.reduceAgain(known.keeping(slipped));
  }

  private Next renameClashes(KnownFailure known) throws InterruptedException {
    if (!new ClashRenamer(tester, best, runner).run(known)) {
      progress.note(
          "The result holds what it needs of the headers that your command forces in, and fails only without that flag.");
    }
    return Next.goOn(known);
  }

  private Next shortenPaths(KnownFailure known) throws InterruptedException {
    Oracle oracle = known.oracle(runner).and(variants.passing(known.kept(), known.shortest()));
    if (!new PathShortener(new Search(tester, oracle, best)).run()) {
      progress.note(
          "The failure needs a path of this machine in the result; read it before you post it.");
    }
    return Next.goOn(known);
  }

  /** Adds what the result needs to pass where the failure is mended. */
  private Next complete(KnownFailure known) throws InterruptedException {
    if (settings.reporting().wanted()) {
      Search search = new Search(tester, new TestOracle(known.shortest(), runner), best);
      new LaunchDeclarer(search, variants, settings.reporting().compilers()).run(known.shortest());
      new MainAdder(search, variants, language).run(known.shortest());
    }
    return Next.goOn(known);
  }

  Next investigate(KnownFailure earlier) throws InterruptedException {
    InterestingnessTest test = earlier.shortest();
    EnvironmentReducer environment = new EnvironmentReducer(tester, runner, test, best.source());
    KnownFailure known =
        judge(earlier.withVariables(environment.run(settings.environment().keySet())));
    store.save(store.manifest().phase(), known);
    if (test.command().isPresent()) {
      Compiler compiler = variants.compiler(test.command().get(), test);
      Portability portability = compiler.family().driver().portability(compiler.driver());
      portability.warning().apply(compiler.command()).ifPresent(progress::note);
    }
    answers.measure(test, best.source());
    if (settings.reporting().wanted()) {
      progress.stage("reporting");
      answers.endSearch();
      Budget budget = new Budget(settings.testOptions().firstRunOf(known.original().timeout()));
      double rate = flakiness.rateUnderLoad(test, best.source(), runner);
      answers.withdrawUnlessTriedAt(rate);
      VariantRunner trials = variants.at(rate);
      List<Variant> slipped =
          new SlippageDetector(trials, tester, store.history, language, slippage.compilers())
              .find(known, best.source());
      if (!slipped.isEmpty()) {
        progress.note("Warning: the " + slipsWith(slipped) + ", so it may show another bug.");
      }
      String name = store.manifest().resultName();
      ReducedCase reduced =
          new ReducedCase(
              best.source(),
              name,
              language,
              known.constraints(),
              test,
              Transcript.of(test, best.source(), name, rate, runner),
              rate,
              settings.reporting().compilers(),
              slipped,
              known.verdict(),
              store.neededVariables());
      report =
          Optional.of(
              BugReport.investigate(reduced, original(known), budget, trials, tester.jobs()));
      report.get().results().forEach(result -> result.notes().forEach(progress::note));
    }
    return Next.goOn(known);
  }

  /** A verdict on the user's own program stands. Any other gives way to that on the result. */
  private KnownFailure judge(KnownFailure known) throws InterruptedException {
    InterestingnessTest test = known.shortest();
    if (!test.runsProgram() || !known.verdict().fault().mayBeCompilers()) {
      return known;
    }
    progress.stage("checking");
    Compiler compiler = variants.compiler(test.command().orElseThrow(), test);
    Checker checker = new Checker(compiler, test, settings.running().reference());
    List<String> names = Lists.transform(test.files().parts(), Bundle.Part::name);
    List<String> shown = test.files().resultNames(store.manifest().resultName());
    FaultVerdict verdict = new Judge(checker, test, best.source()).ofResult();
    return known.judged(
        verdict.renaming(file -> names.contains(file) ? shown.get(names.indexOf(file)) : file));
  }

  private Optional<Investigation.Original> original(KnownFailure known) {
    return store.history.entries().stream()
        .findFirst()
        .filter(any -> known.original().command().isPresent())
        .map(first -> answers.original(language.read(first.text()), known.original()));
  }

  /**
   * For a run that was stopped: takes back the last edits if the other compiler objects to them.
   */
  void askOpinion() throws InterruptedException {
    if (verifier != null) {
      verifier.askOpinion();
    }
  }

  /** For a run that was stopped: leaves a best source that fails, and says if it is the same. */
  boolean verify() throws InterruptedException {
    return verifier == null || verifier.verifyResult();
  }

  /** For a run that was stopped before it could undo such a slip. */
  boolean hasLostDefinition() throws InterruptedException {
    return slippage.lacksSymbolOnHost(store.known().shortest(), best.source());
  }

  boolean restsOnShortcut() {
    return verifier != null && verifier.restsOnShortcut();
  }

  Optional<BugReport> report() {
    return report;
  }

  private static String slipsWith(List<Variant> variants) {
    String names = variants.stream().map(Variant::value).collect(joining(", "));
    return "original passes with " + names + " and the result does not";
  }
}
