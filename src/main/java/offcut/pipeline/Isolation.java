package offcut.pipeline;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.names.Demands;
import offcut.names.Program;
import offcut.passes.Conditionals;
import offcut.passes.Layout;
import offcut.passes.Macros;
import offcut.search.Search;
import offcut.syntax.LineMarkers;
import offcut.toolchain.Compiler;
import offcut.toolchain.OwnHeaders;
import offcut.toolchain.Preprocessing;

/** Makes a source self-contained, by the first way that keeps the failure. */
record Isolation(Compiler compiler, Search search, Demands demands, Predicate<Source> admissible) {
  private static final String STAGE = "isolate";
  private static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include");
  private static final int MACRO_ROUNDS = 12;

  /** Returns whether the best source now needs no header. */
  boolean expandAll() throws IOException, InterruptedException {
    Source original = search.best();
    if (!INCLUDE.matcher(original.text()).find()) {
      return true;
    }
    List<List<String>> views = compiler.views();
    for (List<String> view : views) {
      if (tryPreprocessing(view, original)) {
        return true;
      }
    }
    if (!tryPreprocessing(Preprocessing.includesOnly(views.get(0), compiler.driver()), original)) {
      return false;
    }
    resolveConditionals(views);
    resolveMacros();
    return true;
  }

  /** Returns whether the best source now needs none but the system's headers. */
  boolean pasteOwnHeaders() throws IOException, InterruptedException {
    List<String> outputs = new ArrayList<>();
    for (List<String> view : compiler.views()) {
      compiler.preprocess(view, search.best()).ifPresent(outputs::add);
    }
    String pasted =
        new OwnHeaders(outputs).pasteInto(search.best().text(), compiler.command().source());
    return tryStage(Source.of(pasted));
  }

  private boolean tryPreprocessing(List<String> view, Source original)
      throws IOException, InterruptedException {
    Optional<String> text = compiler.preprocess(view, original);
    return text.isPresent() && tryStage(LineMarkers.read(LineMarkers.withoutPreamble(text.get())));
  }

  /**
   * Asks each view which branches it takes, and keeps only the conditionals on which they differ.
   */
  private void resolveConditionals(List<List<String>> views)
      throws IOException, InterruptedException {
    Conditionals conditionals = new Conditionals(new Program(search.best(), demands));
    Source marked = search.best().apply(conditionals.markBranches());
    List<String> outputs = new ArrayList<>();
    for (List<String> view : views) {
      compiler.preprocess(view, marked).ifPresent(outputs::add);
    }
    if (outputs.size() == views.size()) {
      // A deleted branch may hold one half of a pair of line markers, so those go too.
      Source resolved =
          search.best().apply(conditionals.resolve(outputs).and(Layout.plain(search.best())));
      search.tryFirstOf(
          STAGE,
          Stream.of(resolved, resolved.apply(Layout.asSystemHeader())).filter(admissible).toList());
    }
  }

  /** Expands a layer of macros at a time, and tests the deepest expansion first. */
  private void resolveMacros() throws InterruptedException {
    Deque<Source> layers = new ArrayDeque<>();
    Source source = search.best();
    for (int round = 0; round < MACRO_ROUNDS; round++) {
      Edit edit = new Macros(new Program(source, demands)).expandAll();
      if (edit.isEmpty()) {
        break;
      }
      source = source.apply(edit);
      layers.push(source);
    }
    search.tryFirstOf(STAGE, layers.stream().filter(admissible).toList());
  }

  private boolean tryStage(Source candidate) throws InterruptedException {
    return admissible.test(candidate) && search.tryStage(STAGE, candidate).reproduces();
  }
}
