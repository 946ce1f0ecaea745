package offcut.lang.c;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import offcut.core.Edit;
import offcut.core.KeptLines;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.api.ProgramRuns;
import offcut.lang.api.Reducer;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.edit.SpellingNormalizer;
import offcut.lang.c.include.IncludeInliner;
import offcut.lang.c.include.ModuleInliner;
import offcut.lang.c.include.Preprocessor;
import offcut.lang.c.include.StandardHeaders;
import offcut.lang.c.names.Program;
import offcut.lang.c.replay.RecordedValues;
import offcut.lang.c.replay.RegionReplay;
import offcut.lang.c.replay.Regions;
import offcut.lang.c.replay.SelfCheck;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.ForcedIncludes;
import offcut.toolchain.message.FaultClues;
import org.jspecify.annotations.Nullable;

/** The steps of a reduction of C or C++: inline the includes, slice, run the passes, format. */
final class CReducer implements Reducer {
  private static final String LAYOUT = "layout";

  /**
   * With more tokens, a program's own headers are a library, which must be expanded to be sliced.
   */
  private static final int LARGEST_UNEXPANDED = 20_000;

  private final PassOptions options;
  private final Runner runner;
  private final Progress progress;
  private final BackgroundParser parser = new BackgroundParser();

  /** The one that was last used, which caches its expansions. */
  private @Nullable Preprocessor preprocessor;

  /** The result of the first slice, if that was made while the includes were inlined. */
  private @Nullable Source sliced;

  /** Whether {@link FirstCut} has been tried, with or without success. */
  private boolean wasCut;

  private boolean wasReplayed;
  private List<String> attributesWithMacros = List.of();

  CReducer(PassOptions options, Runner runner, Progress progress) {
    this.options = options;
    this.runner = runner;
    this.progress = progress;
  }

  @Override
  public void prepareFor(Command failing) {
    attributesWithMacros = FamilyTable.byName(failing).attributesWithMacros();
  }

  @Override
  public void prefetch(Source source) {
    parser.start(source);
  }

  @Override
  public Optional<Source> expandIncludes(Compiler compiler, Source source)
      throws InterruptedException {
    Preprocessor headers = preprocessor(compiler, source);
    if (!headers.hasIncludes()) {
      return Optional.of(source);
    }
    Optional<Source> expansion = options.keepsIncludes() ? Optional.empty() : headers.inView(0);
    expansion.ifPresent(parser::start);
    return expansion;
  }

  @Override
  public boolean isolate(Compiler users, Search search, Constraints constraints, FaultClues clues)
      throws InterruptedException {
    if (users.command().hasFortranSource()) {
      progress.note(
          "The command mixes C and Fortran, so its includes stay, and Fortran is reduced as plain text.");
      return false;
    }
    Compiler compiler = inlineModules(users, search);
    Preprocessor headers = preprocessor(compiler, search.best());
    preprocessor = null;
    IncludeInliner inliner = new IncludeInliner(headers, search, constraints, parser::start);
    if (constraints.runs() && inliner.inlineOwnHeadersUpTo(LARGEST_UNEXPANDED)) {
      return true;
    }
    if (!options.keepsIncludes()) {
      boolean isDone =
          cutExpansion(headers, compiler, search, constraints, clues) || !headers.hasIncludes();
      if (isDone || inliner.inlineAll()) {
        return true;
      }
      progress.note(
          "The test does not hold with the system's headers expanded, so the result keeps those includes.");
    }
    if (inliner.inlineOwnHeaders()) {
      return true;
    }
    progress.note(
        "The failure goes away when your own headers are pasted in, so the result needs them too.");
    return false;
  }

  /**
   * Returns the compiler for the best source, which may now include by itself what the command
   * forced in.
   */
  private Compiler inlineModules(Compiler compiler, Search search) throws InterruptedException {
    Optional<Source> pasted = ModuleInliner.paste(compiler, search.best());
    if (pasted.isEmpty()) {
      return compiler;
    }
    if (search.tryCandidate(IncludeInliner.STAGE, pasted.get()).reproduces()) {
      return compiler.running(ForcedIncludes.without(compiler.command()));
    }
    progress.note(
        "The failure goes away when the imported modules are pasted in, so the result keeps them as modules.");
    return compiler;
  }

  /** An interesting cut saves the test of the whole expansion, the slowest test of a run. */
  private boolean cutExpansion(
      Preprocessor headers,
      Compiler compiler,
      Search search,
      Constraints constraints,
      FaultClues clues)
      throws InterruptedException {
    Optional<Source> expansion =
        headers.hasIncludes() ? headers.inView(0) : Optional.of(search.best());
    if (expansion.isEmpty() || constraints.runs() || compiler.command().sources().size() > 1) {
      return false;
    }
    Optional<Program> program = parser.peek(expansion.get());
    if (program.isEmpty()) {
      return false;
    }
    wasCut = true;
    if (!new FirstCut(search, options, clues)
        .run(program.get().under(constraints), Optional.of(compiler))) {
      return false;
    }
    sliced = search.best();
    parser.forget();
    return true;
  }

  /** Drops comments and line markers, and from a large file most of its headers. */
  @Override
  public void slice(Search search, Constraints constraints) throws InterruptedException {
    search.tryFirstOf(LAYOUT, SpellingNormalizer.of(search.best()).stream().toList());
    if (!constraints.links() && options.selects("delete-run")) {
      progress.stage("chunking");
      ChunkDeleter.run(search);
    }
    if (search.best().equals(sliced)) {
      return;
    }
    progress.stage("slicing");
    Program plain = parser.take(search.best()).under(constraints);
    boolean cuts = constraints.compiles() && !constraints.links() && !wasCut;
    wasCut = true;
    if (cuts && new FirstCut(search, options, FaultClues.NONE).run(plain, Optional.empty())) {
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
    if (wasReplayed || !KeptLines.in(search.best().text()).isEmpty()) {
      return;
    }
    wasReplayed = true;
    progress.stage("replaying");
    new CPassSchedule(search, constraints, options, progress).runAlone(Regions.TO_HOST);
    boolean isReplayed =
        options.selects(RegionReplay.PASS)
            && new RegionReplay(search, runs).run(new Program(search.best(), constraints));
    if (!isReplayed && options.selects(RecordedValues.PASS)) {
      RecordedValues.substitute(new Program(search.best(), constraints), search, runs);
    }
  }

  @Override
  public boolean expandLibraries(Compiler compiler, Search search, Constraints constraints)
      throws InterruptedException {
    return !options.keepsIncludes()
        && StandardHeaders.hasOthers(search.best().text())
        && new IncludeInliner(
                new Preprocessor(compiler, search.best()), search, constraints, source -> {})
            .inlineAll();
  }

  @Override
  public List<Source> withSelfCheck(
      Source program, Constraints constraints, String expected, double tolerance)
      throws InterruptedException {
    List<Source> formatted = new ArrayList<>();
    for (Edit check :
        new SelfCheck(new Program(program, constraints), expected, tolerance).edits()) {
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
      FirstCut.addMain(search);
    }
    new CPassSchedule(search, constraints, options, progress).run();
    progress.stage("formatting");
    new ResultFormatter(search, constraints, options.renameAll(), attributesWithMacros, runner)
        .run();
  }

  @Override
  public void format(Search search, Constraints constraints) throws InterruptedException {
    Source source = search.best();
    search.tryCandidate("format", source.apply(Layout.readable(new Program(source, constraints))));
  }

  private Preprocessor preprocessor(Compiler compiler, Source source) {
    if (preprocessor == null || !preprocessor.isFor(compiler, source)) {
      preprocessor = new Preprocessor(compiler, source);
    }
    return preprocessor;
  }
}
