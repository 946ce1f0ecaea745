package offcut.session;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import offcut.check.FaultVerdict;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.exec.IoSupplier;
import offcut.exec.Runner;
import offcut.experiment.Experiment;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.lang.api.Constraints;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.reduce.KnownFailure;
import offcut.report.BugReport;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.store.UsersTree;
import offcut.toolchain.command.Command;

/**
 * Leaves a readable result and a report when a run is stopped, by {@code --max-time} or a signal.
 * It runs no experiment, and gives up on whatever does not fit in the time that it has.
 */
record EarlyStop(
    SessionStore store,
    Answers answers,
    Tester tester,
    BestResult best,
    Runner runner,
    Progress progress) {
  /** With the writing of the files, a stop takes less than two seconds. */
  private static final Duration GRACE = Duration.ofMillis(1200);

  /** A larger result takes more than that to parse. */
  private static final int MOST_FORMATTED_TOKENS = 1_000_000;

  /**
   * A result of this size that stands alone is of more use than a smaller input with its headers.
   */
  private static final int READABLE_TOKENS = 2000;

  private static final FaultVerdict STOPPED =
      FaultVerdict.unknown("offcut was stopped before it had checked a result");

  /** What the output folder shows, and the test under which that fails. */
  record Shown(
      Source source,
      Optional<InterestingnessTest> test,
      FaultVerdict verdict,
      Optional<BugReport> report) {}

  /** For a run that has a result. The phases can undo an edit that only a shortcut accepted. */
  Shown ofResult(Reducer reducer, PhaseTable phases) throws IOException, InterruptedException {
    Stopwatch clock = Stopwatch.createStarted();
    answers.close();
    KnownFailure known = store.known();
    int tokens = best.size().tokens();
    boolean hasInput = known.original().command().isPresent() && !store.hasLostTree();
    if (hasInput && tokens > Math.max(store.tokensBefore(), READABLE_TOKENS)) {
      progress.note(
          String.format(
              Locale.ROOT,
              "The reduction so far has %,d tokens with its headers, and your input has %,d without them. So the result is your input, with its includes.",
              tokens,
              store.tokensBefore()));
      return ofOriginal(known, clock);
    }
    if (hasInput && within(clock, phases::hasLostDefinition).orElse(false)) {
      progress.note(
          "The reduction so far lacks the symbol on the host too, which may be another failure. So the result is your input.");
      return ofOriginal(known, clock);
    }
    InterestingnessTest alone = standAlone(known.shortest(), best.source());
    Optional<Boolean> tested =
        within(
            clock,
            () -> {
              phases.askOpinion();
              // The test of the formatted text confirms the result too.
              Source before = best.source();
              if (tokens <= MOST_FORMATTED_TOKENS) {
                reducer.format(new Search(tester, known.oracle(runner), best), known.constraints());
              }
              return !best.source().equals(before) || phases.verify();
            });
    if (tested.isEmpty() && phases.restsOnShortcut()) {
      progress.note(
          "There was no time to test the result with your own command, only with a faster form of it. Run repro.sh before you post it.");
    }
    return report(best.source(), alone, known.constraints(), known.rate(), clock);
  }

  private Shown ofOriginal(KnownFailure known, Stopwatch clock)
      throws IOException, InterruptedException {
    Source original = store.manifest().language().read(store.history.entries().get(0).text());
    store.showInstead(original);
    return report(
        original, standAlone(known.original(), original), known.constraints(), known.rate(), clock);
  }

  /**
   * For a run that has not got as far as a self-contained source, and perhaps has no test yet. A
   * program may have a draft of one that already has its reference.
   */
  Shown ofInput(
      Source original, Optional<InterestingnessTest> test, Optional<InterestingnessTest> draft)
      throws IOException, InterruptedException {
    progress.note(
        test.isPresent()
            ? "Nothing has been cut yet, so the result is your input."
            : "The first test has not ended, so the result is your input, and its failure is not confirmed.");
    Stopwatch clock = Stopwatch.createStarted();
    answers.close();
    store.showInput(original);
    if (test.isEmpty()) {
      Manifest run = store.manifest();
      standAlone(draft.orElseGet(() -> run.input().draft(run.settings().testOptions())), original);
      return new Shown(original, test, STOPPED, Optional.empty());
    }
    Constraints constraints =
        new Constraints(test.get().command().map(Command::isCpp).orElse(true), true, false);
    return report(original, standAlone(test.get(), original), constraints, 1, clock);
  }

  /**
   * Writes a script that runs without the user's tree, on copies of what the source needs of it.
   */
  private InterestingnessTest standAlone(InterestingnessTest test, Source source)
      throws IOException {
    Optional<InterestingnessTest> alone = UsersTree.standAlone(test, source.text());
    if (alone.isEmpty()) {
      progress.note(
          "The files of yours that the result reads are too large to copy, so repro.sh needs your tree.");
    }
    store.showTest(alone.orElse(test));
    return alone.orElse(test);
  }

  private Shown report(
      Source source,
      InterestingnessTest test,
      Constraints constraints,
      double rate,
      Stopwatch clock)
      throws IOException, InterruptedException {
    Manifest run = store.manifest();
    FaultVerdict verdict =
        run.failure()
            .map(KnownFailure::verdict)
            .or(answers::verdict)
            .filter(known -> !test.runsProgram() || !known.fault().mayBeCompilers())
            .orElse(STOPPED);
    if (!run.settings().reporting().wanted()) {
      return new Shown(source, Optional.of(test), verdict, Optional.empty());
    }
    String name = run.resultName();
    Transcript transcript = answers.transcriptFor(source);
    if (source.text().equals(best.source().text()) && run.failure().isPresent()) {
      // Symbols for a stack may take longer than a stop does, so a run without them comes first.
      transcript =
          within(clock, () -> Transcript.brief(test, source, name, runner))
              .filter(any -> rate >= 1)
              .orElse(transcript);
      transcript =
          within(clock, () -> Transcript.of(test, source, name, rate, runner)).orElse(transcript);
    }
    ReducedCase reduced =
        new ReducedCase(
            source,
            name,
            run.language(),
            constraints,
            test,
            transcript,
            rate,
            List.of(),
            List.of(),
            verdict,
            store.neededVariables());
    String warning =
        "offcut was stopped before its end, so this case may not be minimal, and its experiments are missing.";
    List<Experiment.Result> sections =
        Lists.newArrayList(new Experiment.Result(List.of(warning), Map.of()));
    test.command().ifPresent(any -> sections.add(answers.section()));
    return new Shown(
        source, Optional.of(test), verdict, Optional.of(new BugReport(reduced, sections)));
  }

  private <T> Optional<T> within(Stopwatch clock, IoSupplier<T> work)
      throws IOException, InterruptedException {
    try {
      return new Deadline().run(Optional.of(GRACE.minus(clock.elapsed())), work);
    } finally {
      tester.cancelUnfinished();
    }
  }
}
