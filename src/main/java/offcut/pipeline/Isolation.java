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
import offcut.core.Bundle;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.names.Demands;
import offcut.names.Program;
import offcut.passes.Conditionals;
import offcut.passes.Layout;
import offcut.passes.Macros;
import offcut.search.Search;
import offcut.syntax.KeptLines;
import offcut.syntax.LineMarkers;
import offcut.toolchain.Compiler;
import offcut.toolchain.OwnHeaders;
import offcut.toolchain.Preprocessing;

/** Makes each source of a command self-contained, by the first way that keeps the failure. */
final class Isolation {
  private static final String STAGE = "isolate";
  private static final Pattern INCLUDE = Pattern.compile("#[ \\t]*include");
  private static final int MACRO_ROUNDS = 12;

  /** One source, with the commands that preprocess it as each of its compile's jobs does. */
  private record Unit(Compiler compiler, List<List<String>> views, Source source) {
    List<String> view(int index) {
      return views.get(Math.min(index, views.size() - 1));
    }
  }

  @FunctionalInterface
  private interface Way {
    Optional<String> of(Unit unit) throws IOException, InterruptedException;
  }

  private final Compiler compiler;
  private final Search search;
  private final Demands demands;
  private final Predicate<Source> admissible;
  private final HeadStart headStart;
  private final Bundle bundle;
  private final List<String> texts;

  /** The forced lines include what the command did, and go before each source. */
  Isolation(Compiler compiler, String forced, Search search, Demands demands, HeadStart headStart) {
    this.compiler = compiler;
    this.search = search;
    this.demands = demands;
    this.headStart = headStart;
    admissible = KeptLines.intactFrom(search.best());
    bundle = Bundle.of(compiler.command().sources());
    texts =
        bundle.split(search.best().text()).stream()
            .map(text -> forced.isEmpty() ? text : forced + Text.withoutByteOrderMark(text))
            .toList();
  }

  /** Returns whether the best source now needs no header. */
  boolean expandAll() throws IOException, InterruptedException {
    if (texts.stream().noneMatch(INCLUDE.asPredicate())) {
      return true;
    }
    List<Unit> units = units();
    for (int index = 0;
        index < units.stream().mapToInt(unit -> unit.views.size()).max().orElse(0);
        index++) {
      int view = index;
      if (tryWay(units, unit -> expand(unit, unit.view(view)))) {
        return true;
      }
    }
    if (!tryWay(
        units, unit -> expand(unit, Preprocessing.includesOnly(unit.view(0), compiler.driver())))) {
      return false;
    }
    if (units.size() == 1) {
      resolveConditionals(units.get(0).views);
      resolveMacros();
    }
    return true;
  }

  /** Returns whether the best source now needs none but the system's headers. */
  boolean pasteOwnHeaders() throws IOException, InterruptedException {
    return tryWay(
        units(),
        unit -> {
          List<String> outputs = new ArrayList<>();
          for (List<String> view : unit.views) {
            unit.compiler.preprocess(view, unit.source).ifPresent(outputs::add);
          }
          return Optional.of(
              new OwnHeaders(outputs)
                  .pasteInto(unit.source.text(), unit.compiler.command().source()));
        });
  }

  private List<Unit> units() throws IOException, InterruptedException {
    List<Unit> units = new ArrayList<>();
    for (int i = 0; i < texts.size(); i++) {
      Compiler one =
          new Compiler(
              compiler.command().only(i), compiler.driver(), compiler.runner(), compiler.timeout());
      units.add(new Unit(one, one.views(), Source.of(texts.get(i))));
    }
    return units;
  }

  private static Optional<String> expand(Unit unit, List<String> view)
      throws IOException, InterruptedException {
    return unit.compiler.preprocess(view, unit.source).map(LineMarkers::withoutPreamble);
  }

  private boolean tryWay(List<Unit> units, Way way) throws IOException, InterruptedException {
    List<String> made = new ArrayList<>();
    for (Unit unit : units) {
      way.of(unit).ifPresent(made::add);
    }
    if (made.size() < units.size()) {
      return false;
    }
    Source candidate = LineMarkers.read(bundle.join(made));
    if (!admissible.test(candidate)) {
      return false;
    }
    headStart.parse(candidate);
    Verdict verdict = search.tryStage(STAGE, candidate);
    // Under -Werror, what a macro of the system's expands to must stay the system's.
    return verdict.reproduces()
        || (verdict instanceof Verdict.Rejected rejected
            && rejected.diagnostics().contains("-Werror")
            && search
                .tryStage(
                    STAGE, candidate.apply(Layout.plain(candidate)).apply(Layout.asSystemHeader()))
                .reproduces());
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
}
