package offcut.session;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.check.FaultVerdict;
import offcut.core.OffcutException;
import offcut.core.Size;
import offcut.core.Source;
import offcut.exec.Folders;
import offcut.exec.RuntimeVariables;
import offcut.input.CommandInput;
import offcut.input.InPlaceWriter;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.reduce.KnownFailure;
import offcut.search.BestResult;
import offcut.store.AtomicFiles;
import offcut.store.History;
import offcut.store.OutputFolder;
import offcut.store.ReproScript;
import offcut.store.ResultFiles;
import offcut.store.UsersTree;
import offcut.store.format.LocationJson;
import offcut.store.format.ManifestJson.Tally;
import offcut.store.format.ReportJson;

/** Keeps an output folder up to date with a run, so that the run can be killed at any instant. */
final class SessionStore implements AutoCloseable {
  /** Only the figures in the manifest can be this old. */
  private static final Duration BETWEEN_SAVES = Duration.ofSeconds(2);

  final OutputFolder folder;
  final History history;
  final PassStatistics statistics;
  private final Stopwatch clock = Stopwatch.createStarted();
  private final Stopwatch sinceSaved = Stopwatch.createStarted();
  private volatile Manifest manifest;
  private volatile int tokensBefore;
  private boolean isFrozen;

  /** The user's files, once they are reduced in place. */
  private Optional<InPlaceWriter> inPlace = Optional.empty();

  SessionStore(OutputFolder folder, Manifest manifest) {
    this.folder = folder;
    this.manifest = manifest;
    history = folder.history();
    statistics = new PassStatistics(manifest.earlier().passes());
    tokensBefore = manifest.earlier().tokensBefore();
  }

  Manifest manifest() {
    return manifest;
  }

  KnownFailure known() {
    return manifest.known(folder.path());
  }

  ResultFiles files() {
    return manifest.files(folder.path());
  }

  /** The files of the output folder that hold a source, also before the failure is confirmed. */
  private ResultFiles filesOfInput() {
    return new ResultFiles(folder.path(), manifest.resultName(), manifest.input().bundle());
  }

  Map<String, String> texts(Source source) {
    return (manifest.failure().isPresent() ? files() : filesOfInput()).texts(source);
  }

  /** The tokens in a source's files, without those of the lines that join them into one text. */
  int tokensOf(Source source) {
    return texts(source).values().stream()
        .mapToInt(text -> manifest.language().size(text).tokens())
        .sum();
  }

  /** Counts the user's input, at the start of a run that has no result yet. */
  void countInput(Source input) {
    tokensBefore = tokensOf(input);
  }

  int tokensBefore() {
    return tokensBefore;
  }

  /**
   * Those of the user's variables that the failure needs, or may need until that has been tested.
   */
  Map<String, String> neededVariables() {
    List<String> needed =
        manifest.failure().map(KnownFailure::variables).orElseGet(this::standardVariables);
    return Maps.filterKeys(manifest.settings().environment(), needed::contains);
  }

  private List<String> standardVariables() {
    return RuntimeVariables.standardIn(manifest.settings().environment());
  }

  /** Shows the user's input as the result, for a run that stops before it has one. */
  synchronized void showInput(Source input) {
    countInput(input);
    filesOfInput().write(input);
  }

  /** Writes the script of a stopped run, and copies in what that needs. */
  synchronized void showTest(InterestingnessTest test) throws IOException {
    folder.copyIn(
        Maps.filterKeys(
            test.copies(),
            name -> !Files.exists(folder.file(OutputFolder.DEPENDENCIES).resolve(name))));
    writeScript(test);
  }

  /** Lets a test's command run in the output folder, which lacks the sources that are now empty. */
  synchronized void addEmptyFiles(InterestingnessTest test, Source shown) {
    test.emptyFiles(shown, manifest.resultName())
        .forEach(name -> AtomicFiles.write(folder.file(name), ""));
  }

  /** Shows another source as the result, and keeps the best one for {@code resume}. */
  synchronized void showInstead(Source other) {
    files().showInstead(other);
  }

  /** Undoes what a stop has shown. */
  synchronized void restore(Source best) {
    writeScript(known().shortest());
    if (files().isHidden()) {
      files().write(best);
    }
    removeUsersTree();
  }

  /**
   * Whether a source of the user's command is gone, as it is when the folder has been taken
   * elsewhere.
   */
  boolean hasLostTree() {
    return manifest.input() instanceof CommandInput input
        && !input.commands().get(0).origin().sources().stream().allMatch(Files::exists);
  }

  boolean hasCopyOfTree() {
    return Files.exists(copyOfTree());
  }

  private Path copyOfTree() {
    return folder.file(OutputFolder.DEPENDENCIES).resolve(UsersTree.FOLDER);
  }

  private void removeUsersTree() {
    Path tree = copyOfTree();
    try {
      Folders.delete(tree);
    } catch (IOException failure) {
      throw OffcutException.fault("Cannot remove " + tree, failure);
    }
  }

  private void writeScript(InterestingnessTest test) {
    AtomicFiles.writeScript(
        folder.file(OutputFolder.SCRIPT),
        ReproScript.of(test, manifest.resultName(), neededVariables(), ""));
  }

  /** The time of this invocation alone. */
  Duration elapsed() {
    return clock.elapsed();
  }

  /** The result so far, or else the user's original. */
  Source read() {
    String text = manifest.failure().isPresent() ? files().read() : manifest.input().read();
    return manifest.language().read(text);
  }

  /** Starts the history with the original, now that there is something to reduce. */
  void begin(Source original, BestResult isolated, KnownFailure known) throws IOException {
    removeUsersTree();
    folder.copyIn(known.isolated().copies());
    if (history.entries().isEmpty()) {
      history.add(original, tokensBefore);
    }
    if (!isolated.source().equals(original)) {
      history.add(isolated.source(), isolated.size().tokens());
    }
    manifest.at(Phase.REDUCING, Optional.of(known)).files(folder.path()).write(isolated.source());
    save(Phase.REDUCING, known.withVariables(standardVariables()));
  }

  /** From now on each result goes to the user's files too, starting with this one. */
  synchronized void writeInPlace(InPlaceWriter files, Source result) {
    inPlace = Optional.of(files);
    files.write(result);
  }

  /** Whether this is the result or one just before it, as a stop between two writes leaves it. */
  boolean hasProduced(String text) {
    try {
      for (History.Entry entry : Iterables.limit(Lists.reverse(history.entries()), 2)) {
        if (files().texts(Source.of(entry.text())).equals(files().texts(Source.of(text)))) {
          return true;
        }
      }
    } catch (OffcutException damagedHistory) {
      // Then the text is taken for the user's, and kept.
    }
    return files().read().equals(text);
  }

  /** Makes a result of the history the present one. The original, 0, is isolated again. */
  Source rewind(int number) {
    Optional<History.Entry> entry =
        history.entries().stream().filter(kept -> kept.number() == number).findFirst();
    String missing = "There is no result " + number + " in " + folder.file("history");
    OffcutException.require(entry.isPresent(), missing + "; the numbers start the files' names.");
    Source earlier = manifest.language().read(entry.orElseThrow().text());
    if (number == 0) {
      manifest = manifest.at(Phase.CONFIRMING, Optional.empty());
    } else {
      save(Phase.REDUCING, known().withShortest(known().isolated()));
      restore(earlier);
      files().write(earlier);
    }
    return earlier;
  }

  synchronized void save(String nextPhase, KnownFailure known) {
    boolean isScriptOutdated =
        manifest
            .failure()
            .filter(
                old ->
                    old.shortest().equals(known.shortest())
                        && old.variables().equals(known.variables()))
            .isEmpty();
    manifest = manifest.at(nextPhase, Optional.of(known));
    if (isScriptOutdated) {
      writeScript(known.shortest());
    }
    save();
  }

  synchronized void save() {
    Tally tally = new Tally(seconds(), tokensBefore, statistics.figures());
    AtomicFiles.writeJson(folder.file(OutputFolder.MANIFEST), manifest.toJson(tally));
    sinceSaved.reset().start();
  }

  /** For a shutdown hook: waits for a write that is under way, and allows no other. */
  synchronized void freeze() {
    try {
      if (!isFrozen && manifest.failure().isPresent()) {
        save();
      }
    } catch (OffcutException diskIsFull) {
      // Only the latest figures are lost.
    }
    isFrozen = true;
  }

  /** Saves a new best source, once the failure is confirmed. */
  synchronized void changed(Source best, Size size, List<String> passes, int tokensRemoved) {
    statistics.improved(passes, tokensRemoved);
    if (manifest.failure().isPresent() && !isFrozen) {
      files().write(best);
      inPlace.ifPresent(files -> files.write(best));
      history.add(best, size.tokens());
      if (sinceSaved.elapsed().compareTo(BETWEEN_SAVES) > 0) {
        save();
      }
    }
  }

  /** Writes {@code report.json}. Any thread may, as soon as it has an answer. */
  synchronized ReportJson writeFigures(
      int tokens,
      Optional<InterestingnessTest> test,
      FaultVerdict verdict,
      Optional<Place> place,
      Map<String, Object> experiments) {
    List<ReportJson.PassFigures> passes = statistics.figures();
    boolean isUnreduced = manifest.failure().isEmpty() && !verdict.fault().mayBeCompilers();
    ReportJson figures =
        new ReportJson(
            ReportJson.VERSION,
            test.map(InterestingnessTest::signature).orElse(""),
            Optional.of(verdict.toJson()),
            place.map(LocationJson::of),
            test.map(
                    known ->
                        known.arguments(isUnreduced ? known.fileName() : manifest.resultName()))
                .orElse(List.of()),
            passes.stream().mapToInt(ReportJson.PassFigures::tests).sum(),
            seconds(),
            tokensBefore == 0 ? tokens : tokensBefore,
            tokens,
            experiments,
            passes);
    AtomicFiles.writeJson(folder.file(OutputFolder.FIGURES), figures);
    return figures;
  }

  private double seconds() {
    return Math.round(1000 * manifest.earlier().seconds() + clock.elapsed().toMillis()) / 1000.0;
  }

  @Override
  public synchronized void close() throws IOException {
    freeze();
    folder.close();
  }
}
