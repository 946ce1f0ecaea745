package offcut.lang.c;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.core.KeptLines;
import offcut.core.Location;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.api.ProgramRuns;
import offcut.lang.api.Reducer;
import offcut.lang.api.RunCuts;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.edit.SpellingNormalizer;
import offcut.lang.c.extract.FunctionExtractor;
import offcut.lang.c.include.IncludeInliner;
import offcut.lang.c.include.Preprocessor;
import offcut.lang.c.names.Program;
import offcut.lang.c.replay.CRunCuts;
import offcut.lang.c.replay.RecordedValues;
import offcut.lang.c.replay.Regions;
import offcut.lang.c.replay.SelfCheck;
import offcut.lang.c.types.Facts;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Role;
import offcut.toolchain.command.Targets;

/** The steps of a reduction of C or C++: inline the includes, slice, run the passes, format. */
final class CReducer implements Reducer {
  private static final String LAYOUT = "layout";

  private static final Pattern MAIN = Pattern.compile("\\bmain\\s*\\(");

  private final PassOptions options;
  private final Runner runner;
  private final Progress progress;
  private final BackgroundParser parser = new BackgroundParser();
  private final Isolator isolator;

  private boolean hasCutHostProgram;

  /** The failing command's, unless a test script decides. */
  private Optional<Compiler> compiler = Optional.empty();

  private Optional<Facts.FrontEnd> frontEnd = Optional.empty();

  CReducer(PassOptions options, Runner runner, Progress progress) {
    this.options = options;
    this.runner = runner;
    this.progress = progress;
    isolator = new Isolator(options, parser, progress);
  }

  @Override
  public void prepareFor(Compiler failing) {
    compiler = Optional.of(failing);
    frontEnd = Optional.empty();
  }

  @Override
  public void prefetch(Source source) {
    parser.start(source);
  }

  @Override
  public Optional<Source> expandIncludes(Compiler compiler, Source source)
      throws InterruptedException {
    return isolator.startExpanding(compiler, source);
  }

  @Override
  public InterestingnessTest isolate(Confirmed failure, Search search) throws InterruptedException {
    return isolator.isolate(failure, search);
  }

  @Override
  public Optional<Location> location() {
    return isolator.location();
  }

  /** Drops comments and line markers, and from a large file most of its headers. */
  @Override
  public void slice(Search search, Constraints constraints) throws InterruptedException {
    boolean isCut = isolator.hasCut(search.best());
    search.tryFirstOf(LAYOUT, SpellingNormalizer.of(search.best()).stream().toList());
    if (!constraints.links() && options.selects("delete-run")) {
      progress.stage("chunking");
      ChunkDeleter.run(search);
    }
    if (isCut) {
      return;
    }
    progress.stage("slicing");
    Program plain = parser.take(search.best()).under(constraints);
    if (constraints.compiles() && !constraints.links() && isolator.cutOnce(plain, search)) {
      return;
    }
    // Without line markers headers lose their status, and warnings in them may become errors.
    Edit first = plain.source().hasLibrary() ? Layout.asSystemHeader() : Edit.NONE;
    for (Edit heading : ImmutableSet.of(first, Edit.NONE)) {
      if (search.tryCandidate(LAYOUT, plain.source().apply(heading)).reproduces()) {
        return;
      }
    }
  }

  @Override
  public void cutHostProgram(Search search, Constraints constraints, ProgramRuns runs)
      throws InterruptedException {
    if (hasCutHostProgram || !KeptLines.in(search.best().text()).isEmpty()) {
      return;
    }
    hasCutHostProgram = true;
    progress.stage("recording");
    new RunCuts(search, runs)
        .run(source -> new CRunCuts(new Program(source, constraints)), options);
    new CPassSchedule(search, constraints, options, Optional::empty, progress)
        .runAlone(Regions.TO_HOST);
    if (options.selects(RecordedValues.PASS)) {
      RecordedValues.substitute(new Program(search.best(), constraints), search, runs);
    }
  }

  @Override
  public Optional<InterestingnessTest> expandLibraries(Confirmed failure, Search search)
      throws InterruptedException {
    return isolator.expandLibraries(failure, search);
  }

  @Override
  public List<Source> withSelfCheck(
      Source program, Constraints constraints, String expected, ProgramRuns runs, Command build)
      throws InterruptedException {
    boolean isHip = Targets.model(build).equals(Optional.of("HIP"));
    List<Source> formatted = new ArrayList<>();
    for (Edit check :
        new SelfCheck(new Program(program, constraints), runs, isHip).edits(expected)) {
      Source checked = program.apply(check);
      formatted.add(
          ResultFormatter.byClangFormat(checked, runner)
              .orElseGet(() -> checked.apply(Layout.readable(new Program(checked, constraints)))));
    }
    return formatted;
  }

  @Override
  public void reduce(Search search, Constraints constraints) throws InterruptedException {
    if (constraints.links() && !constraints.runs()) {
      settleMain(search, compiler.filter(it -> it.command().has(Role.DEVICE_LINK)).isEmpty());
    }
    new CPassSchedule(search, constraints, options, () -> frontEnd(search.best()), progress).run();
    isolator.noteSurvivors(search.best());
    progress.stage("formatting");
    new ResultFormatter(
            search,
            constraints,
            options.renameAll(),
            compiler.map(it -> it.family().driver().attributesWithMacros()).orElse(List.of()),
            runner)
        .run();
  }

  /** Nothing under a test script. */
  private Optional<Facts.FrontEnd> frontEnd(Source source) throws InterruptedException {
    if (frontEnd.isEmpty() && compiler.isPresent()) {
      frontEnd = Optional.of(new Preprocessor(compiler.orElseThrow(), source).frontEnd(0));
    }
    return frontEnd;
  }

  /**
   * Gives the part of a link that fails a {@code main}, so that a fixed compiler could link it. A
   * device link needs none.
   */
  private static void settleMain(Search search, boolean isNeeded) throws InterruptedException {
    Source source = search.best();
    String text = source.text();
    if (isNeeded && !MAIN.matcher(text).find()) {
      search.tryCandidate(
          IncludeInliner.STAGE,
          source.apply(Edit.insert(text.length(), "\n" + FunctionExtractor.MAIN)));
    } else if (!isNeeded && text.endsWith(FunctionExtractor.MAIN)) {
      search.tryCandidate(
          IncludeInliner.STAGE,
          source.apply(
              Edit.delete(text.length() - FunctionExtractor.MAIN.length(), text.length())));
    }
  }

  @Override
  public void format(Search search, Constraints constraints) throws InterruptedException {
    Source source = search.best();
    search.tryCandidate("format", source.apply(Layout.readable(new Program(source, constraints))));
  }
}
