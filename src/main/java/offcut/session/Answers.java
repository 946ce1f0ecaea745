package offcut.session;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.check.FaultVerdict;
import offcut.core.Json;
import offcut.core.Location;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.detect.FirstFailure;
import offcut.detect.FlakinessPolicy;
import offcut.detect.kind.Worse;
import offcut.exec.Runner;
import offcut.experiment.Experiment;
import offcut.experiment.Investigation;
import offcut.experiment.Transcript;
import offcut.experiment.VariantRunner;
import offcut.experiment.WorkaroundList;
import offcut.experiment.advice.FirstAid;
import offcut.experiment.advice.Workarounds;
import offcut.input.CommandInput;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.reduce.KnownFailure;
import offcut.report.BugReport;
import offcut.report.ReportPage;
import offcut.store.AtomicFiles;
import offcut.store.OutputFolder;
import offcut.store.format.ReportJson;
import offcut.store.format.ReportJson.Workaround;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Steps;

/**
 * What a user wants to know before the reduction has ended: the place of the failure, and a way
 * round it. Each is printed when it is known, and stands in both reports from then on.
 */
final class Answers implements AutoCloseable {
  /** The user's input as its first run has shown it. */
  private record Confirmed(InterestingnessTest test, FaultVerdict verdict) {}

  private final SessionStore store;
  private final Runner runner;
  private final Progress progress;
  private final int jobs;
  private final WorkaroundList workarounds;

  private volatile Optional<Place> place;
  private volatile Optional<Worse.Figures> figures = Optional.empty();
  private volatile Transcript transcript = new Transcript("", Optional.empty(), "");

  /** The source that has printed the transcript. */
  private volatile Source transcribed = Source.of("");

  private Optional<Confirmed> confirmed = Optional.empty();
  private Optional<FirstAid> firstAid = Optional.empty();
  private boolean isClosed;

  /** The share of failing runs that the workarounds so far were tried for. */
  private double triedAt = 1;

  Answers(SessionStore store, Runner runner, Progress progress, int jobs) {
    this.store = store;
    this.runner = runner;
    this.progress = progress;
    this.jobs = jobs;
    place = store.manifest().failure().flatMap(KnownFailure::location);
    workarounds = new WorkaroundList(this::found);
  }

  /** The run's progress, through which a reducer tells of the place. */
  Progress listening() {
    return new Progress.Forwarding(progress) {
      @Override
      public void located(Location better) {
        Optional<Location> before = place.map(Place::at);
        if (!before.equals(Optional.of(better))) {
          note(
              (before.isEmpty() || better.line() == 0 ? "Place: " : "More exactly: ")
                  + better.describe());
          locate(Place.of(better));
        }
      }
    };
  }

  void locate(Place better) {
    place = Optional.of(better);
    publish();
    firstAid.ifPresent(it -> it.tryAt(better.at()));
  }

  /** Takes a workaround that tracing has seen to hold. */
  void add(Workaround ofOneFile) {
    workarounds.add(ofOneFile, WorkaroundList.Breadth.WHOLE_LINE, Optional.empty());
  }

  /** The line that a verdict blames is the place, unless tracing has found one. */
  void locateBy(FaultVerdict verdict) {
    Optional<Place> known = place;
    if (known.filter(it -> it.at().line() > 0).isEmpty() && !verdict.lines().isEmpty()) {
      FaultVerdict.Quote quote = verdict.lines().get(0);
      place =
          Optional.of(
              new Place(
                  new Location(quote.file(), quote.line(), ""),
                  known.map(Place::files).orElse(List.of()),
                  known.flatMap(Place::workaround),
                  Optional.empty()));
    }
  }

  /** Starts to look for a workaround. The rate is the share of runs in which the failure shows. */
  void confirm(Source original, FirstFailure first, double rate) throws InterruptedException {
    triedAt = rate;
    InterestingnessTest test = first.test();
    figures = Worse.Figures.in(first.output()).filter(any -> test.comparesBuilds());
    boolean reports = store.manifest().settings().reporting().wanted();
    if (reports) {
      transcript = Transcript.ofFirstRun(test, first.output(), runner);
      transcribed = original;
    }
    synchronized (this) {
      confirmed = Optional.of(new Confirmed(test, first.verdict()));
    }
    publish();
    if (test.command().isPresent() && first.verdict().fault().mayBeCompilers()) {
      VariantRunner variants = new VariantRunner(runner, store.manifest().language(), rate);
      FirstAid aid = new FirstAid(original(original, test), variants, reports, jobs);
      firstAid = Optional.of(aid);
      aid.tryFlags();
      place.ifPresent(it -> aid.tryAt(it.at()));
    }
  }

  /** For a gap between two builds, puts a result's figures in the place of the original's. */
  void measure(InterestingnessTest test, Source result) throws InterruptedException {
    figures = Worse.figuresOf(test, result, runner);
    figures.ifPresent(it -> progress.note("The result's " + it.describe() + "."));
  }

  /** Takes over what an earlier invocation has found, and tells what its result prints. */
  Transcript resume(KnownFailure known, Source result) throws IOException, InterruptedException {
    transcript = Transcript.brief(known.shortest(), result, store.manifest().resultName(), runner);
    transcribed = result;
    triedAt = known.rate();
    Path figures = store.folder.file(OutputFolder.FIGURES);
    JsonNode earlier =
        Files.exists(figures) ? Json.MAPPER.readTree(figures.toFile()) : Json.MAPPER.nullNode();
    for (JsonNode one : earlier.path(Workarounds.FIELD)) {
      Workaround found = Json.MAPPER.treeToValue(one, Workaround.class);
      workarounds.add(
          found,
          found.patch().isPresent()
              ? WorkaroundList.Breadth.ONE_PLACE
              : found.caveat().isEmpty()
                  ? WorkaroundList.Breadth.ONE_FLAG
                  : WorkaroundList.Breadth.WHOLE_BUILD,
          Optional.empty());
    }
    synchronized (this) {
      confirmed = Optional.of(new Confirmed(known.original(), known.verdict()));
    }
    return transcript;
  }

  /** The user's input under the user's command, which for a part of a link is the whole link. */
  Investigation.Original original(Source source, InterestingnessTest own) {
    InterestingnessTest test = own;
    if (store.manifest().input() instanceof CommandInput input && input.whole().isPresent()) {
      Command whole = input.whole().get();
      boolean isMerged = !test.command().orElseThrow().hasSeveralSteps();
      Command form = Steps.merged(whole).stream().filter(any -> isMerged).findFirst().orElse(whole);
      test =
          test.compiling(form.withSourceFolders()).expecting(test.failure(), Duration.ofHours(1));
    }
    return new Investigation.Original(source, test, place, workarounds);
  }

  /** The best one so far, for the terminal. */
  Optional<String> bestWorkaround() {
    return workarounds.all().stream().findFirst().map(this::inPlainWords);
  }

  /** The output and the version from the start of this invocation, for the report on a source. */
  Transcript transcriptFor(Source shown) {
    return shown.text().equals(transcribed.text()) ? transcript : transcript.ofOtherSource();
  }

  /** The verdict on the user's input, once its failure is confirmed. */
  synchronized Optional<FaultVerdict> verdict() {
    return confirmed.map(Confirmed::verdict);
  }

  /** The lines of a report that has had no experiments. */
  Experiment.Result section() {
    return Workarounds.sectionSoFar(place, workarounds.all());
  }

  private void found(Workaround workaround, Optional<String> patch) {
    workaround
        .patch()
        .ifPresent(
            name ->
                patch.ifPresent(
                    text -> AtomicFiles.replace(store.folder.file(name), Optional.of(text))));
    if (workarounds.all().indexOf(workaround) == 0) {
      progress.note("Workaround: " + inPlainWords(workaround));
    }
    publish();
  }

  private String inPlainWords(Workaround workaround) {
    return Workarounds.sentenceOf(workaround).replace("`", "")
        + workaround
            .patch()
            .map(name -> " The patch is " + store.folder.file(name) + ".")
            .orElse("");
  }

  /** Writes both reports with what is known so far. The run's end replaces them. */
  synchronized void publish() {
    if (isClosed || confirmed.isEmpty()) {
      return;
    }
    Confirmed first = confirmed.get();
    writeFigures(store.tokensBefore(), Optional.of(first.test), first.verdict, Optional.empty());
    if (store.manifest().settings().reporting().wanted()) {
      AtomicFiles.write(
          store.folder.file(OutputFolder.REPORT),
          ReportPage.whileRunning(first.test, transcript, section().opening()));
    }
  }

  /** Writes {@code report.json}, with the answers so far and what a report adds to those. */
  ReportJson writeFigures(
      int tokens,
      Optional<InterestingnessTest> test,
      FaultVerdict verdict,
      Optional<BugReport> report) {
    Map<String, Object> experiments = BugReport.jsonOf(report);
    experiments.put(Workarounds.FIELD, workarounds.all());
    experiments.put(
        "measure",
        figures.map(
            it -> new ReportJson.Measure(it.measure(), it.value(), it.reference(), it.kernel())));
    return store.writeFigures(tokens, test, verdict, place, experiments);
  }

  /** A workaround may have passed by luck if the failure is much rarer than it seemed then. */
  void withdrawUnlessTriedAt(double rate) {
    if (!FlakinessPolicy.isOftenEnough(rate, triedAt) && !workarounds.all().isEmpty()) {
      progress.note(
          "The failure does not show in every run, so the workarounds above are withdrawn and tried again.");
      workarounds.all().stream()
          .flatMap(it -> it.patch().stream())
          .forEach(name -> AtomicFiles.replace(store.folder.file(name), Optional.empty()));
      workarounds.clear();
    }
    triedAt = rate;
  }

  /** Leaves the cores to the report's experiments, which go on with the search. */
  void endSearch() {
    firstAid.ifPresent(FirstAid::close);
  }

  /** From now on only the run's end writes the reports. */
  @Override
  public void close() {
    endSearch();
    synchronized (this) {
      isClosed = true;
    }
  }
}
