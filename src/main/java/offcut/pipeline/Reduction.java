package offcut.pipeline;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import offcut.core.Oracle;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.exec.LocalRunner;
import offcut.exec.Runner;
import offcut.names.Demands;
import offcut.oracle.Reproducer;
import offcut.report.ReproScript;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.store.OutputFolder;
import offcut.store.Report;
import offcut.store.Trace;
import offcut.syntax.KeptLines;
import offcut.syntax.Lexer;
import offcut.syntax.LineMarkers;
import org.jspecify.annotations.Nullable;

/** One run, from the first test to the report. */
public final class Reduction {
  /** How a run ended. */
  public record Result(Source source, Report report, OutputFolder folder, boolean ranOutOfTime) {}

  private final Subject subject;
  private final Settings settings;
  private final Progress progress;
  private final Ledger ledger = new Ledger();
  private final Stopwatch clock = Stopwatch.createStarted();
  private final OutputFolder folder;
  private final Source original;
  private final HeadStart headStart;

  /** Does nothing until it is clear that there is work to do. */
  private Consumer<Source> saver = source -> {};

  public Reduction(Subject subject, Settings settings, Progress progress) {
    this.subject = subject;
    this.settings = settings;
    this.progress = progress;
    original = LineMarkers.read(SourceFiles.read(subject.file()));
    folder = OutputFolder.choose(settings.out(), subject.file());
    headStart = new HeadStart(original);
  }

  /** Where the best result so far is, once there is one. */
  public Path resultFile() {
    return folder.result();
  }

  public Result run() throws IOException, InterruptedException {
    try (LocalRunner runner = new LocalRunner(settings.running().programs());
        Trace trace = settings.trace().map(Trace::new).orElse(null)) {
      Consumer<Source> keeper = subject.keeper();
      progress.stage("confirming");
      Confirmed failure = subject.confirm(original, runner, settings, progress);
      Oracle users = failure.finding().reproducer().on(runner);
      String signature = failure.finding().signature();
      progress.note("Failure: " + signature);
      try (Tester tester =
          new Tester(users, settings.jobs(), Lexer::size, event -> tested(event, trace))) {
        Search search = new Search(tester, original, this::improved);
        int tokensBefore = search.size().tokens();
        progress.size(tokensBefore);
        Steadiness steadiness =
            Steadiness.of(failure.sighting(), search, users, settings, progress);
        boolean finished = reduce(failure, search, steadiness, runner, keeper);
        Report report =
            new Report(
                Report.VERSION,
                signature,
                failure.finding().arguments(folder.resultName()),
                tester.tests(),
                clock.elapsed().toMillis() / 1000.0,
                tokensBefore,
                search.size().tokens(),
                ledger.figures());
        folder.save(report);
        return new Result(search.best(), report, folder, !finished);
      }
    }
  }

  /** Returns whether it came to its end before the time limit. */
  private boolean reduce(
      Confirmed failure,
      Search search,
      Steadiness steadiness,
      Runner runner,
      Consumer<Source> keeper)
      throws IOException, InterruptedException {
    Predicate<Source> keepsLines = KeptLines.intactFrom(original);
    progress.stage("isolating");
    Demands demands = failure.isolate(search, keepsLines, progress);
    Reproducer reproducer = failure.finding().reproducer();
    folder.create(
        ReproScript.of(failure.finding(), folder.resultName(), System.getenv()),
        reproducer.copies());
    folder.save(search.best());
    saver = keeper.andThen(folder::save);
    Checkpoints checkpoints = new Checkpoints(search, reproducer.on(runner), steadiness, progress);
    Stage stages =
        () -> {
          if (!demands.links() && settings.selects("delete-run")) {
            progress.stage("chunking");
            Chunking.run(search, keepsLines);
          }
          Shrinking shrinking = new Shrinking(search, demands, settings, keepsLines, progress);
          shrinking.slice(headStart);
          checkpoints.takeShortcut(
              failure.shortcuts().stream().map(shortcut -> shortcut.on(runner)).toList());
          shrinking.reduce();
          progress.stage("formatting");
          new Polishing(search, demands, settings, keepsLines, runner).run();
          checkpoints.confirm();
        };
    boolean finished =
        Deadline.runWithin(
            settings.maxTime().map(limit -> limit.minus(clock.elapsed())),
            () -> checkpoints.run(stages));
    checkpoints.settle();
    return finished;
  }

  private void improved(Source best, Size size, List<String> passes, int tokensRemoved) {
    ledger.improved(passes, tokensRemoved);
    progress.size(size.tokens());
    saver.accept(best);
  }

  private void tested(Tester.Event event, @Nullable Trace trace) {
    ledger.tested(event.pass());
    progress.tested();
    if (trace != null) {
      trace.add(
          event.pass(),
          event.tokens(),
          describe(event.verdict()),
          event.started(),
          event.ended(),
          event.worker());
    }
  }

  private static String describe(Verdict verdict) {
    if (verdict instanceof Verdict.Rejected rejected) {
      return rejected.diagnostics().isEmpty() ? "rejected" : "does not compile";
    }
    return verdict.reproduces() ? "reproduces" : "inconclusive";
  }
}
