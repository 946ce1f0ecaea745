package offcut.lang.fortran;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.Bundle;
import offcut.core.KeptLines;
import offcut.core.Location;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.api.ProgramRuns;
import offcut.lang.api.Reducer;
import offcut.lang.api.RunCuts;
import offcut.lang.fortran.isolate.FirstCut;
import offcut.lang.fortran.isolate.FortranInliner;
import offcut.lang.fortran.isolate.ModuleInliner;
import offcut.lang.fortran.isolate.StandIns;
import offcut.lang.fortran.isolate.Survivor;
import offcut.lang.fortran.isolate.UsersPlaces;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.replay.FortranRunCuts;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Layout;
import offcut.lang.fortran.syntax.Lexer;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.SourceLine;

/**
 * The steps of a reduction of Fortran: resolve includes and conditionals, cut to the code at fault,
 * run the passes, and only then bring in what is still used of the modules.
 *
 * <p>The passes edit the flat form, and each candidate is laid out for its test. Where the failure
 * does not survive that, or lines are to be kept, they edit the text as it is.
 */
final class FortranReducer implements Reducer {
  private static final String ISOLATE = "isolate";
  private static final String LAYOUT = "layout";

  private final SourceForm form;
  private final PassOptions options;
  private final Progress progress;

  private Optional<UsersPlaces> places = Optional.empty();
  private List<SourceLine> clues = List.of();
  private Optional<String> missingSymbol = Optional.empty();
  private Optional<Location> location = Optional.empty();

  /** The flat form before any cut, in which each byte that an edit has left can be found again. */
  private Optional<FortranFile> start = Optional.empty();

  /** What the first cut has left of that. */
  private Optional<Source> cut = Optional.empty();

  private boolean hasInlinedModules;

  FortranReducer(SourceForm form, PassOptions options, Progress progress) {
    this.form = form;
    this.options = options;
    this.progress = progress;
  }

  @Override
  public InterestingnessTest isolate(Confirmed failure, Search search) throws InterruptedException {
    Command command = failure.compiler().command();
    if (!failure.constraints().runs()) {
      places = Optional.of(new UsersPlaces(command, search.best().text(), form));
      clues = failure.clues().lines();
      missingSymbol = failure.clues().missingSymbol();
      location = places.get().of(clues);
      location.ifPresent(progress::located);
    }
    FortranInliner inliner = new FortranInliner(failure.compiler(), form);
    String merged = Bundle.SEPARATOR.matcher(search.best().text()).replaceAll("\n");
    if (!search.tryCandidate(ISOLATE, inliner.resolved(merged)).reproduces()) {
      search.tryCandidate(ISOLATE, Source.of(merged));
      search.tryCandidate(ISOLATE, inliner.withIncludes(search.best()));
      search.tryCandidate(ISOLATE, inliner.withConditionalLines(search.best()));
    }
    return failure.test();
  }

  @Override
  public Optional<Location> location() {
    return location;
  }

  /** In lower case, any two spellings of a program take the same course. */
  @Override
  public void slice(Search search, Constraints constraints) throws InterruptedException {
    FortranFile file = parse(search.best());
    boolean hasMacros = file.statements().stream().anyMatch(FortranReducer::isOfPreprocessor);
    UnaryOperator<String> spelling = hasMacros ? UnaryOperator.identity() : Layout::inLowerCase;
    if (start.isEmpty() && KeptLines.in(file.source().text()).isEmpty()) {
      Source flat = Source.of(new Layout(SourceForm.FLAT).of(file, spelling)).verbatim();
      if (cutToFault(flat, search, constraints)) {
        return;
      }
    }
    // A test script does not say whether its compiler reads on past column 72.
    for (SourceForm reading :
        ImmutableSet.of(form, form.isFixed() ? SourceForm.LONG_FIXED : form)) {
      FortranFile read = reading == form ? file : new FortranFile(file.source(), reading);
      for (UnaryOperator<String> each : List.of(spelling, UnaryOperator.<String>identity())) {
        if (search.tryCandidate(LAYOUT, Source.of(new Layout(form).of(read, each))).reproduces()) {
          return;
        }
      }
    }
  }

  private static boolean isOfPreprocessor(Statement statement) {
    return statement.word(0).startsWith("#") && !statement.word(0).contains("pragma");
  }

  private boolean cutToFault(Source flat, Search search, Constraints constraints)
      throws InterruptedException {
    cut = Optional.of(flat);
    if (!constraints.compiles() || constraints.runs()) {
      return false;
    }
    FortranProgram program = new FortranProgram(flat, SourceForm.FLAT);
    start = Optional.of(program.file());
    if (!options.selects(FortranPassTable.SLICE)) {
      return false;
    }
    progress.stage("slicing");
    Search part = onFlatForm(flat, search);
    List<Construct> kept =
        new FirstCut(program, part, constraints.links())
            .run(places.flatMap(it -> it.statementAt(clues, program.file())));
    cut = Optional.of(part.best());
    if (kept.size() == 1) {
      locate(kept.get(0).head());
    }
    return !kept.isEmpty();
  }

  /** The place that the compiler has named stands, since only it is known to be exact. */
  private void locate(Statement ofStart) {
    Optional<Location> before = location;
    location =
        places
            .flatMap(it -> it.of(clues).or(() -> it.of(ofStart, start.orElseThrow())))
            .or(() -> before);
    location.ifPresent(progress::located);
  }

  @Override
  public void cutHostProgram(Search search, Constraints constraints, ProgramRuns runs)
      throws InterruptedException {
    search.result().editVerbatim();
    new RunCuts(search, runs).run(source -> new FortranRunCuts(parse(source)), options);
  }

  @Override
  public void reduce(Search search, Constraints constraints) throws InterruptedException {
    search.result().editVerbatim();
    Source best = search.best();
    Optional<Source> traceable = cut.filter(it -> laidOut(it).text().equals(best.text()));
    cut = Optional.empty();
    Source flat = traceable.orElseGet(() -> parse(best).in(SourceForm.FLAT));
    if (traceable.isPresent()
        || (KeptLines.in(best.text()).isEmpty()
            && search.tryCandidate(LAYOUT, laidOut(flat)).reproduces())) {
      Search part = onFlatForm(flat, search);
      new FortranPassSchedule(SourceForm.FLAT, part, constraints, options, progress).run();
      if (traceable.isPresent() && start.isPresent()) {
        Survivor.in(part.best(), start.get(), missingSymbol).ifPresent(this::locate);
      }
    } else {
      new FortranPassSchedule(form, search, constraints, options, progress).run();
      format(search, constraints);
    }
  }

  @Override
  public Optional<InterestingnessTest> expandLibraries(Confirmed failure, Search search)
      throws InterruptedException {
    Source flat = parse(search.best()).in(SourceForm.FLAT);
    FortranFile user = new FortranFile(flat, SourceForm.FLAT);
    if (hasInlinedModules || ModuleInliner.missingIn(user).isEmpty()) {
      return Optional.empty();
    }
    hasInlinedModules = true;
    progress.stage("bringing in modules");
    ModuleInliner inliner =
        new ModuleInliner(failure.compiler(), form, user, search.tester().jobs());
    Source before = search.best();
    for (ModuleInliner.Extent extent : ModuleInliner.Extent.values()) {
      if (extent == ModuleInliner.Extent.INTERFACES && failure.constraints().runs()) {
        continue;
      }
      FortranFile inlined = inliner.inline(extent);
      // The user's own text stays as it is, since the failure may need its layout.
      List<Source> candidates =
          Stream.concat(StandIns.before(inlined).stream(), Stream.of(inlined.source()))
              .map(whole -> whole.text().substring(0, whole.text().length() - flat.text().length()))
              .filter(modules -> !modules.isEmpty())
              .map(modules -> Source.of(laidOut(Source.of(modules)).text() + before.text()))
              .toList();
      if (search.tryFirstOf(ISOLATE, candidates).isPresent()) {
        break;
      }
    }
    Set<String> left = ModuleInliner.missingIn(parse(search.best()));
    if (!left.isEmpty()) {
      progress.note(
          "The failure needs the compiled form of "
              + String.join(", ", left)
              + ", so the result keeps its use statements.");
    }
    return Optional.of(failure.test()).filter(any -> !search.best().equals(before));
  }

  @Override
  public void format(Search search, Constraints constraints) throws InterruptedException {
    search.tryCandidate("format", parse(search.best()).in(form));
  }

  @Override
  public List<Source> withSelfCheck(
      Source program, Constraints constraints, String expected, ProgramRuns runs, Command build)
      throws InterruptedException {
    return Lists.transform(
        new FortranSelfCheck(parse(program.verbatim()), runs).sources(),
        checked -> parse(checked).in(form));
  }

  private Search onFlatForm(Source flat, Search search) {
    return search.onPart(flat, text -> Lexer.size(text, SourceForm.FLAT), this::laidOut);
  }

  private Source laidOut(Source flat) {
    return new FortranFile(flat, SourceForm.FLAT).in(form);
  }

  private FortranFile parse(Source source) {
    return new FortranFile(source, form);
  }
}
