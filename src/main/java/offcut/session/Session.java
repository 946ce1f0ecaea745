package offcut.session;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import offcut.check.FaultVerdict;
import offcut.check.NotTheCompilers;
import offcut.core.Json;
import offcut.core.OffcutException;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.FlakinessPolicy;
import offcut.exec.IoSupplier;
import offcut.exec.Runner;
import offcut.exec.Site;
import offcut.input.InPlaceWriter;
import offcut.input.Input;
import offcut.input.ScriptInput;
import offcut.input.UserFiles;
import offcut.lang.api.Language;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.reduce.KnownFailure;
import offcut.report.BugReport;
import offcut.report.OwnWords;
import offcut.report.VerdictPage;
import offcut.search.BestResult;
import offcut.search.Tester;
import offcut.store.AtomicFiles;
import offcut.store.InputLimits;
import offcut.store.OutputFolder;
import offcut.store.Trace;
import offcut.store.format.ReportJson;
import offcut.trace.Tracer;

/** One invocation of a run: from its first test, or from where it stopped, to the report. */
public record Session(
    Mode mode,
    SessionStore store,
    Source source,
    InvocationOptions invocation,
    Progress progress,
    Deadline deadline) {
  /**
   * How an invocation ended.
   *
   * @param files the result's texts, by their names in the output folder
   * @param otherCrashes the signature of each, by its folder
   */
  public record Result(
      Map<String, String> files,
      ReportJson figures,
      Optional<String> workaround,
      Optional<String> searchLink,
      Map<Path, String> otherCrashes,
      boolean ranOutOfTime) {
    public Optional<FaultVerdict> verdict() {
      return figures.verdict().map(FaultVerdict::of);
    }

    /** Whether the run has ended at its verdict, and so has no result. */
    public boolean isUnreduced() {
      return files.isEmpty();
    }
  }

  enum Mode {
    START,
    RESUME,
    REPORT
  }

  public static Session start(
      Input input,
      Settings settings,
      Supplier<OutputFolder> out,
      InvocationOptions invocation,
      Progress progress) {
    String text = input.read();
    InputLimits.require(text);
    Manifest manifest = Manifest.ofNewRun(input, settings);
    SessionStore store = new SessionStore(out.get(), manifest);
    store.save();
    return new Session(
        Mode.START, store, manifest.language().read(text), invocation, progress, new Deadline());
  }

  /**
   * Goes on with a run, from a result of its history if one is named. With compilers to add, or if
   * a report is wanted and missing, a finished run looks for slippage again, and reports.
   */
  public static Session resume(
      Path out,
      Optional<Integer> backTo,
      Settings.Reporting more,
      InvocationOptions invocation,
      Progress progress) {
    SessionStore store = reopen(out, more);
    boolean lacksReport = more.wanted() && !Files.exists(out.resolve(OutputFolder.REPORT));
    boolean reportsAgain = lacksReport || !more.compilers().isEmpty();
    if (backTo.isEmpty() && reportsAgain && store.manifest().phase().equals(Phase.DONE)) {
      store.save(Phase.SHORTENING, store.known());
    }
    Source source = backTo.map(store::rewind).orElseGet(store::read);
    return new Session(Mode.RESUME, store, source, invocation, progress, new Deadline());
  }

  /** Runs the experiments and writes the report, and leaves the result as it is. */
  public static Session report(
      Path out, List<String> compilers, InvocationOptions invocation, Progress progress) {
    SessionStore store = reopen(out, new Settings.Reporting(true, compilers));
    Source result = store.manifest().language().read(store.files().read());
    return new Session(Mode.REPORT, store, result, invocation, progress, new Deadline());
  }

  public static boolean hasResultIn(Path out) {
    return Files.exists(out.resolve(OutputFolder.MANIFEST))
        && Manifest.read(out).failure().isPresent();
  }

  private static SessionStore reopen(Path out, Settings.Reporting more) {
    // This rejects a folder of another kind before a lock is put in it.
    Manifest.read(out);
    OutputFolder folder = OutputFolder.reopen(out);
    // Another run may have written the manifest until the folder was locked.
    Manifest run = Manifest.read(out);
    return new SessionStore(folder, more.wanted() ? run.reportingWith(more.compilers()) : run);
  }

  /** Makes {@link #run} return soon, as it does at {@code --max-time}. */
  public void stop() {
    deadline.expire();
  }

  /** For a shutdown hook: waits for a write that is under way, and allows no other. */
  public void freeze() {
    store.freeze();
  }

  public Path folder() {
    return store.folder.path();
  }

  /** Where the best result so far is, once there is one. */
  public Path resultFile() {
    return store.folder.file(store.manifest().resultName());
  }

  public Result run() throws IOException, InterruptedException {
    if (isFinished()) {
      return storedResult(false);
    }
    Settings settings = store.manifest().settings();
    Optional<Site> opened =
        discardingIfRejected(
            () -> deadline.run(timeLeft(), () -> settings.open(invocation, folder(), progress)));
    if (opened.isEmpty()) {
      // The stop has come before there was a place for tests, such as in a cluster's queue.
      return run(
          request -> {
            throw new InterruptedException();
          },
          1);
    }
    try (Site site = opened.get()) {
      return run(site, settings.jobsAt(site, invocation));
    }
  }

  /** On a runner that it may share with other sessions. */
  public Result run(Runner runner, int jobs) throws IOException, InterruptedException {
    try (store) {
      return isFinished()
          ? storedResult(false)
          : discardingIfRejected(() -> runPhases(runner, jobs));
    }
  }

  private Result runPhases(Runner runner, int jobs) throws IOException, InterruptedException {
    try (Answers answers = new Answers(store, runner, progress, jobs)) {
      return runPhases(runner, jobs, answers);
    }
  }

  private Result runPhases(Runner runner, int jobs, Answers answers)
      throws IOException, InterruptedException {
    Settings settings = store.manifest().settings();
    Language language = store.manifest().language();
    RunObserver observer = new RunObserver(store, source, progress);
    try (Trace trace = invocation.trace().map(Trace::new).orElse(null);
        Tester tester =
            new Tester(
                jobs,
                text -> store.manifest().language().size(text),
                test -> observer.tested(test, trace))) {
      BestResult best = new BestResult(source, language::size, observer);
      Reducer reducer = language.newReducer(settings.passes(), runner, answers.listening());
      FlakinessPolicy flakiness =
          new FlakinessPolicy(tester, settings.running().repeat(), progress);
      progress.stage("confirming");
      observer.showSize(source, best.size());
      reducer.prefetch(source);
      Tracer tracer = new Tracer(runner, tester, progress, answers::locate, answers::add);
      List<InterestingnessTest> found = new ArrayList<>();
      Confirmation confirmation =
          new Confirmation(
              tester,
              best,
              reducer,
              flakiness,
              runner,
              invocation.stopsAt(),
              progress,
              found::add,
              answers,
              tracer,
              settings.passes());
      boolean confirmed;
      try {
        confirmed = deadline.run(timeLeft(), () -> confirm(confirmation)).isPresent();
      } catch (NotTheCompilers fault) {
        return unreduced(fault, answers);
      }
      tester.cancelUnfinished();
      if (!store.manifest().language().equals(language)) {
        // The replay of one source of a program in several languages has only that one's.
        language = store.manifest().language();
        best = new BestResult(best.source(), language::size, observer);
        reducer = language.newReducer(settings.passes(), runner, answers.listening());
      }
      EarlyStop stop = new EarlyStop(store, answers, tester, best, runner, progress);
      if (store.manifest().failure().isEmpty()) {
        return result(
            stop.ofInput(source, found.stream().findFirst(), tracer.compared()), true, answers);
      } else if (!confirmed
          && mode == Mode.RESUME
          && store.hasLostTree()
          && store.hasCopyOfTree()) {
        // What the last stop has left stands alone, and could not be made again.
        return storedResult(true);
      }

      PhaseTable phases =
          new PhaseTable(store, answers, tester, best, reducer, flakiness, runner, progress);
      boolean finished =
          confirmed && deadline.run(timeLeft(), () -> runRemaining(phases)).isPresent();
      tester.cancelUnfinished();
      if (!finished && mode != Mode.REPORT) {
        return result(stop.ofResult(reducer, phases), true, answers);
      }
      return finish(best.source(), phases, finished, answers);
    }
  }

  /** The run is marked as done only once its reports are written. */
  private Result finish(Source best, PhaseTable phases, boolean finished, Answers answers)
      throws IOException {
    KnownFailure known = store.known();
    Result result =
        result(
            new EarlyStop.Shown(
                best, Optional.of(known.shortest()), known.verdict(), phases.report()),
            !finished,
            answers);
    if (finished && store.manifest().phase().equals(phases.all.get(phases.all.size() - 1).name())) {
      store.save(Phase.DONE, known);
    }
    return result;
  }

  private Optional<Duration> timeLeft() {
    return invocation.maxTime().map(limit -> limit.minus(store.elapsed()));
  }

  private KnownFailure runRemaining(PhaseTable phases) throws InterruptedException {
    return mode == Mode.REPORT
        ? phases.investigate(store.known()).known()
        : Phase.runFrom(store.manifest().phase(), phases.all, store.known(), store::save);
  }

  /** Confirms the failure, and starts to write results to a script's files, with a backup first. */
  private KnownFailure confirm(Confirmation confirmation) throws IOException, InterruptedException {
    Manifest manifest = store.manifest();
    Optional<UserFiles> inPlace = Optional.empty();
    if (manifest.input() instanceof ScriptInput script && mode != Mode.REPORT) {
      inPlace = Optional.of(script.files()).filter(UserFiles::areWritable);
      if (inPlace.isEmpty()) {
        progress.note("Your folder is read-only, so the result goes only to the output folder.");
      } else if (manifest.failure().isEmpty() && script.keepsOriginals()) {
        script.files().backUp();
      }
    }
    if (manifest.failure().isEmpty()) {
      store.countInput(source);
      KnownFailure known =
          confirmation.ofOriginal(manifest.input(), manifest.settings().testOptions());
      store.begin(source, confirmation.best(), known);
    } else {
      if (store.hasLostTree()) {
        progress.note(
            "Warning: your sources are gone, so the result cannot be compared with them, and may end at another bug.");
      }
      // The copies that a stop has made stay until the result is seen to fail without them.
      KnownFailure known = confirmation.ofResult(store.known(), resultFile(), store.hasLostTree());
      store.restore(source);
      store.save(manifest.phase(), known);
    }
    // Whatever else the files hold by now is the user's work.
    Predicate<String> isOurs =
        manifest.failure().isEmpty() ? source.text()::equals : store::hasProduced;
    inPlace.ifPresent(
        files -> store.writeInPlace(new InPlaceWriter(files, isOurs, progress), source));
    return store.known();
  }

  private boolean isFinished() {
    return store.manifest().phase().equals(Phase.DONE) && mode != Mode.REPORT;
  }

  private Result storedResult(boolean wasStopped) throws IOException {
    ReportJson figures =
        Json.MAPPER.readValue(store.folder.file(OutputFolder.FIGURES).toFile(), ReportJson.class);
    return new Result(
        store.texts(source),
        figures,
        Optional.empty(),
        Optional.empty(),
        OtherCrashes.in(store.folder),
        wasStopped);
  }

  /** Reports a failure that is not to be reduced. The folder gets no copy of the user's source. */
  private Result unreduced(NotTheCompilers fault, Answers answers) {
    String words =
        OwnWords.withoutMasks(fault.test().failure().signature(), Text.decode(fault.output()));
    progress.note("Failure: " + words);
    answers.close();
    answers.locateBy(fault.verdict());
    if (store.manifest().settings().reporting().wanted()) {
      AtomicFiles.write(
          store.folder.file(OutputFolder.REPORT),
          VerdictPage.of(fault.verdict(), fault.test(), words));
    }
    ReportJson figures =
        answers.writeFigures(
            store.tokensBefore(), Optional.of(fault.test()), fault.verdict(), Optional.empty());
    return new Result(Map.of(), figures, Optional.empty(), Optional.empty(), Map.of(), false);
  }

  /** Writes the reports on what the output folder shows. */
  private Result result(EarlyStop.Shown shown, boolean wasStopped, Answers answers)
      throws IOException {
    answers.close();
    int tokens = store.tokensOf(shown.source());
    ReportJson figures =
        answers.writeFigures(tokens, shown.test(), shown.verdict(), shown.report());
    shown.test().ifPresent(test -> store.addEmptyFiles(test, shown.source()));
    if (shown.report().isPresent()) {
      shown.report().get().writeTo(store.folder);
    }
    return new Result(
        store.texts(shown.source()),
        figures,
        answers.bestWorkaround(),
        shown.report().flatMap(BugReport::searchLink),
        OtherCrashes.in(store.folder),
        wasStopped);
  }

  /** A new run that turns out to have nothing to do leaves no folder behind. */
  private <T> T discardingIfRejected(IoSupplier<T> work) throws IOException, InterruptedException {
    try {
      return work.get();
    } catch (OffcutException rejection) {
      if (mode == Mode.START && !rejection.isTransient() && store.manifest().failure().isEmpty()) {
        store.folder.discard();
      }
      throw rejection;
    }
  }
}
