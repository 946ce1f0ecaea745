package offcut.lang;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import offcut.core.Bundle;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.lang.api.Confirmed;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.Search;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Command;
import org.jspecify.annotations.Nullable;

/** Has each language reduce its own files in turn, while those of the others stay as they are. */
final class MixedReducer implements Reducer {
  /** What a language's reducer does with its files. */
  @FunctionalInterface
  private interface Turn {
    void take(Reducer reducer, Compiler own, Search search, Constraints constraints)
        throws InterruptedException;
  }

  private final List<Language> languages;
  private final Map<Language, Reducer> reducers;
  private @Nullable Compiler compiler;

  /** The list has the language of each of the command's sources. */
  MixedReducer(List<Language> languages, Map<Language, Reducer> reducers) {
    this.languages = languages;
    this.reducers = reducers;
  }

  @Override
  public InterestingnessTest isolate(Confirmed failure, Search search) throws InterruptedException {
    compiler = failure.compiler();
    Oracle among =
        new TestOracle(failure.test().withoutForcedIncludes(), failure.compiler().runner());
    Source before = search.best();
    inTurn(
        search.under(among),
        failure.constraints(),
        (reducer, own, part, needs) ->
            reducer.isolate(new Confirmed(own, failure.test(), needs, failure.clues()), part));
    return search.best().equals(before) ? failure.test() : failure.test().withoutForcedIncludes();
  }

  @Override
  public void prepareFor(Compiler failing) {
    compiler = failing;
  }

  @Override
  public void slice(Search search, Constraints constraints) throws InterruptedException {
    inTurn(search, constraints, (reducer, own, part, needs) -> reducer.slice(part, needs));
  }

  /** A call that goes from one language's file frees a function in another's, and the reverse. */
  @Override
  public void reduce(Search search, Constraints constraints) throws InterruptedException {
    int before;
    do {
      before = search.size().tokens();
      inTurn(
          search,
          constraints,
          (reducer, own, part, needs) -> {
            reducer.prepareFor(own);
            reducer.reduce(part, needs);
          });
    } while (search.size().tokens() < before);
  }

  /** Only Fortran's modules are put in, since the other languages keep their includes. */
  @Override
  public Optional<InterestingnessTest> expandLibraries(Confirmed failure, Search search)
      throws InterruptedException {
    compiler = failure.compiler();
    Source before = search.best();
    inTurn(
        search,
        failure.constraints(),
        (reducer, own, part, needs) ->
            reducer.expandLibraries(
                new Confirmed(own, failure.test(), needs, failure.clues()), part));
    return Optional.of(failure.test()).filter(any -> !search.best().equals(before));
  }

  private void inTurn(Search search, Constraints constraints, Turn turn)
      throws InterruptedException {
    Compiler whole = requireNonNull(compiler);
    Bundle all = Bundle.of(whole.command().sources());
    for (Map.Entry<Language, Reducer> language : reducers.entrySet()) {
      List<Integer> places =
          IntStream.range(0, languages.size())
              .filter(i -> languages.get(i).equals(language.getKey()))
              .boxed()
              .toList();
      Command command = whole.command().only(places);
      Bundle own = Bundle.of(command.sources());
      List<String> texts = all.split(search.best().text());
      UnaryOperator<Source> withOthers =
          part -> {
            List<String> changed = new ArrayList<>(texts);
            Streams.forEachPair(places.stream(), own.split(part.text()).stream(), changed::set);
            return Source.of(all.join(changed));
          };
      String text = own.join(places.stream().map(texts::get).toList());
      if (!text.isBlank()) {
        Constraints needs =
            new Constraints(
                command.isCpp(), constraints.compiles(), constraints.links(), constraints.runs());
        turn.take(
            language.getValue(),
            whole.running(command),
            search.onPart(language.getKey().read(text), language.getKey()::size, withOthers),
            needs);
      }
    }
  }
}
