package offcut.lang.c;

import static offcut.exec.ParallelExecutor.READERS;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import offcut.core.Bundle;
import offcut.core.Location;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassOptions;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.extract.Draft;
import offcut.lang.c.extract.FunctionExtractor;
import offcut.lang.c.include.IncludeInliner;
import offcut.lang.c.include.ModuleInliner;
import offcut.lang.c.include.Preprocessor;
import offcut.lang.c.include.StandardHeaders;
import offcut.lang.c.names.Program;
import offcut.lang.c.place.Locator;
import offcut.lang.c.place.Places;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.types.Facts;
import offcut.lang.marker.LineMap;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.SecondOpinion;
import offcut.oracle.TestOracle;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.UsersFiles;
import offcut.toolchain.command.Role;
import offcut.toolchain.job.DeviceCode;
import offcut.toolchain.message.FaultClues;
import org.jspecify.annotations.Nullable;

/**
 * Makes a source of C or C++ independent of the user's other files, and removes most of it on the
 * way. The ways come in the order of the cost of their tests:
 *
 * <ol>
 *   <li>the code at fault in a small program, with stand-ins for the library;
 *   <li>the user's code after a large library's includes, which are then precompiled;
 *   <li>a slice of the expanded source, or all of it;
 *   <li>the user's headers pasted in, with the system's left as includes.
 * </ol>
 */
final class Isolator {
  /**
   * With more tokens, a program's own headers are a library, which must be expanded to be sliced.
   */
  private static final int LARGEST_UNEXPANDED = 20_000;

  /** Headers of fewer tokens are sliced in less time than they are precompiled. */
  private static final int SMALLEST_PRECOMPILED = 50_000;

  /**
   * A result keeps its includes if it needs more tokens of them, since to cut those would take
   * minutes. Every maintainer has the standard headers, so less is worth doing to lose those.
   */
  private static final int MOST_OF_STANDARD_HEADERS = 5000;

  private static final int MOST_OF_OTHER_HEADERS = 20_000;

  private final PassOptions options;
  private final BackgroundParser parser;
  private final Progress progress;
  private final Locator locator;

  /** The one that was last used, which caches its expansions. */
  private @Nullable Preprocessor preprocessor;

  /** The result of the first cut, which needs no other. */
  private @Nullable Source cut;

  private boolean hasTriedCuts;

  /** Whether all includes have been expanded, or that has been tried. */
  private boolean hasExpanded;

  Isolator(PassOptions options, BackgroundParser parser, Progress progress) {
    this.options = options;
    this.parser = parser;
    this.progress = progress;
    locator = new Locator(progress);
  }

  /** Expands a source, and starts to parse the view that will be cut first. */
  Optional<Source> startExpanding(Compiler compiler, Source source) throws InterruptedException {
    Preprocessor headers = preprocessor(compiler, source);
    if (!headers.hasIncludes()) {
      return Optional.of(source);
    }
    Optional<Source> expansion =
        options.keepsIncludes() ? Optional.empty() : headers.inView(headers.viewsToCut().get(0));
    expansion.ifPresent(parser::start);
    return expansion;
  }

  /** Returns the test that holds for the best source. */
  InterestingnessTest isolate(Confirmed failure, Search search) throws InterruptedException {
    Compiler compiler = inlineModules(failure.compiler(), search);
    Preprocessor headers = preprocessor(compiler, search.best());
    preprocessor = null;
    Constraints constraints = failure.constraints();
    IncludeInliner inliner = new IncludeInliner(headers, search, constraints, parser::start);
    if (constraints.runs() && inliner.inlineOwnHeadersUpTo(LARGEST_UNEXPANDED)) {
      return failure.alone();
    }
    if (!options.keepsIncludes()) {
      boolean mayCut = !constraints.runs();
      if (mayCut && extract(failure, headers, search)) {
        return failure.alone();
      }
      if (mayCut && cutAgainstIncludes(failure, headers, search)) {
        return failure.test().withoutForcedIncludes();
      }
      Optional<InterestingnessTest> expanded =
          expand(failure, failure.alone(), headers, Integer.MAX_VALUE, search);
      hasExpanded = true;
      if (expanded.isPresent()) {
        return expanded.get();
      }
      progress.note(
          "The test does not hold with the system's headers expanded, so the result keeps those includes.");
    }
    if (inliner.inlineOwnHeaders()) {
      return failure.alone();
    }
    progress.note(
        "The failure goes away when your own headers are pasted in, so the result needs them too.");
    return failure.test();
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
      return compiler.running(compiler.command().without(Role.FORCED_INCLUDE));
    }
    progress.note(
        "The failure goes away when the imported modules are pasted in, so the result keeps them as modules.");
    return compiler;
  }

  /**
   * Finds the place, and tries small programs from it. A second view counts if the user's code
   * differs in it.
   */
  private boolean extract(Confirmed failure, Preprocessor headers, Search search)
      throws InterruptedException {
    Source original = search.best();
    UnaryOperator<Oracle> valid =
        SecondOpinion.of(
            failure.compiler(), failure.test(), /* isPedantic= */ false, () -> original);
    Search checked =
        search.under(valid.apply(TestOracle.screened(failure.alone(), failure.compiler())));
    // The other core is idle while the source is parsed and the front end is asked for types.
    Future<DeviceCode> deviceCode =
        failure.clues().isOfFrontEnd()
                || (!headers.hasIncludes() && failure.clues().missingSymbol().isEmpty())
            ? CompletableFuture.completedFuture(DeviceCode.NONE)
            : READERS.submit(headers.deviceCompile(failure.clues().missingSymbol()));
    try {
      Set<String> seen = new HashSet<>();
      for (int view : headers.viewsToCut()) {
        Optional<Source> text =
            headers.hasDirectives() ? headers.inView(view) : Optional.of(original);
        Optional<Program> program =
            text.isPresent()
                    && seen.add(
                        Text.withoutLineMarkers(text.get().withoutLibrary()).replaceAll("\\s", ""))
                ? parse(text.get(), failure)
                : Optional.empty();
        if (program.isPresent()) {
          LineMap lines = new LineMap(text.get().text(), failure.compiler().command().fileName());
          Places places =
              new Places(program.get(), lines, headers.files(), failure.clues(), deviceCode);
          locator.learnFrom(places);
          locator.follow(text.get().text(), lines);
          if (extract(
              places, Optional.of(headers.frontEnd(view)), failure.test().files(), checked)) {
            return true;
          }
        }
      }
      return false;
    } finally {
      deviceCode.cancel(true);
    }
  }

  /** Nothing for a source that is too large to parse. */
  private Optional<Program> parse(Source source, Confirmed failure) throws InterruptedException {
    parser.start(source);
    return parser.peek(source).map(program -> program.under(failure.constraints()));
  }

  private boolean extract(
      Places places, Optional<Facts.FrontEnd> frontEnd, Bundle files, Search search)
      throws InterruptedException {
    hasTriedCuts = true;
    if (!options.selects(FunctionExtractor.PASS)
        || !FunctionExtractor.isWorthwhile(places.program())) {
      return false;
    }
    Optional<Draft> draft = new FunctionExtractor(places, frontEnd, files, search).run();
    if (draft.isPresent() && frontEnd.isPresent()) {
      locator.learnFrom(places);
      Map<Integer, Node> statements =
          Maps.filterValues(
              draft.get().origins(),
              node -> !node.is(Kind.LAMBDA) && !node.has(Kind.FUNCTION_BODY));
      locator.follow(
          draft.get().text(), Map.copyOf(Maps.transformValues(statements, places::lineOf)));
    }
    return draft.isPresent() && took(search);
  }

  private boolean took(Search search) {
    cut = search.best();
    parser.forget();
    return true;
  }

  /**
   * Leaves the user's code after the includes of a large library, which most compilers can
   * precompile.
   */
  private boolean cutAgainstIncludes(Confirmed failure, Preprocessor headers, Search search)
      throws InterruptedException {
    Compiler compiler = failure.compiler();
    Optional<Source> expansion =
        headers.hasIncludes() && headers.isOfOneSource()
            ? headers.inView(headers.viewsToCut().get(0))
            : Optional.empty();
    if (expansion
        .filter(it -> search.tester().size(it).tokens() >= SMALLEST_PRECOMPILED)
        .isEmpty()) {
      return false;
    }
    Search amongFiles =
        search.under(TestOracle.forCuts(failure.test().withoutForcedIncludes(), compiler.runner()));
    for (int view : headers.viewsToCut()) {
      List<Source> marked = headers.ownCodeAfterIncludes(view);
      List<Source> forms = marked.stream().map(form -> form.apply(Layout.plain(form))).toList();
      Optional<Source> taken = amongFiles.tryFirstOf(IncludeInliner.STAGE, forms);
      if (taken.isPresent()) {
        String text = marked.get(forms.indexOf(taken.get())).text();
        locator.follow(text, new LineMap(text, ""));
        return took(search);
      }
    }
    return false;
  }

  /**
   * Expands all includes, and slices the text before it tests all of it, which is the slowest test
   * of a run. Returns the test that holds, which may do without the driver's own headers.
   */
  private Optional<InterestingnessTest> expand(
      Confirmed failure,
      InterestingnessTest alone,
      Preprocessor headers,
      int mostTokens,
      Search search)
      throws InterruptedException {
    Compiler compiler = failure.compiler();
    Constraints constraints = failure.constraints();
    List<InterestingnessTest> tests = Lists.newArrayList(alone);
    if (!constraints.runs() && headers.hasIncludes()) {
      compiler
          .family()
          .driver()
          .withoutImplicitHeaders(alone.command().orElseThrow(), compiler.driver())
          .forEach(command -> tests.add(alone.compiling(command)));
    }
    Optional<Source> text =
        headers.hasIncludes()
            ? headers.inView(headers.viewsToCut().get(0))
            : Optional.of(search.best());
    if (text.isPresent() && !constraints.runs() && headers.isOfOneSource()) {
      hasTriedCuts = true;
      Optional<Program> program = parse(text.get(), failure);
      for (InterestingnessTest test : Lists.reverse(tests)) {
        Search trial =
            test.equals(alone) ? search : search.under(TestOracle.forCuts(test, compiler.runner()));
        if (program.isPresent()
            && new FirstSlice(trial, options, mostTokens).run(program.get(), false)
            && took(search)) {
          return Optional.of(test);
        }
      }
    }
    boolean isExpanded =
        !headers.hasIncludes()
            || (text.filter(it -> search.tester().size(it).tokens() > mostTokens).isEmpty()
                && new IncludeInliner(headers, search, constraints, parser::start).inlineAll());
    return Optional.of(alone).filter(any -> isExpanded);
  }

  /** Expands the includes that a result has kept, unless it needs too much of them. */
  Optional<InterestingnessTest> expandLibraries(Confirmed failure, Search search)
      throws InterruptedException {
    Preprocessor headers = new Preprocessor(failure.compiler(), search.best());
    boolean hasOthers = StandardHeaders.hasOthers(search.best().text());
    if (options.keepsIncludes() || !headers.hasIncludes()) {
      return Optional.empty();
    }
    if (failure.constraints().runs()) {
      boolean isExpanded =
          hasOthers
              && new IncludeInliner(headers, search, failure.constraints(), source -> {})
                  .inlineAll();
      return Optional.of(failure.test()).filter(any -> isExpanded);
    }
    if (hasExpanded) {
      return Optional.empty();
    }
    int usual = hasOthers ? MOST_OF_OTHER_HEADERS : MOST_OF_STANDARD_HEADERS;
    int most = options.thorough() ? Integer.MAX_VALUE : usual;
    Optional<InterestingnessTest> test = expand(failure, failure.test(), headers, most, search);
    if (test.isEmpty()) {
      progress.note(
          "The failure needs much of its headers, so the result keeps its includes; --thorough cuts those too.");
    }
    hasExpanded = true;
    return test;
  }

  /** Whether this source is the result of a first cut. */
  boolean hasCut(Source source) {
    return source.equals(cut);
  }

  /**
   * The first cut of a source that needed no isolating, as a test script's. Returns whether it made
   * one.
   */
  boolean cutOnce(Program program, Search search) throws InterruptedException {
    if (hasTriedCuts) {
      return false;
    }
    Path here = Path.of("").toAbsolutePath();
    Places places =
        new Places(
            program,
            new LineMap("", ""),
            new UsersFiles(here, here.resolve("source")),
            FaultClues.NONE,
            CompletableFuture.completedFuture(DeviceCode.NONE));
    return extract(places, Optional.empty(), Bundle.of(List.of()), search)
        || new FirstSlice(search, options, Integer.MAX_VALUE).run(program, true);
  }

  Optional<Location> location() {
    return locator.location();
  }

  void noteSurvivors(Source result) {
    locator.finish(result);
  }

  private Preprocessor preprocessor(Compiler compiler, Source source) {
    if (preprocessor == null || !preprocessor.isFor(compiler, source)) {
      preprocessor = new Preprocessor(compiler, source);
    }
    return preprocessor;
  }
}
