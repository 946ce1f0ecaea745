package offcut.reduce;

import java.util.List;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.LanguageTable;
import offcut.lang.api.Constraints;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.search.Search;

/**
 * Makes the source small and readable, with the language's reducer.
 *
 * @param fallback the reducer for plain text, unless it is the same or the user chose the passes
 * @param alsoRequired what every candidate must satisfy beside the test, also under a shortcut
 */
public record SourceReducer(
    Reducer reducer,
    Optional<Reducer> fallback,
    ResultVerifier verifier,
    Runner runner,
    Oracle alsoRequired) {

  public void run(InterestingnessTest test, Constraints constraints) throws InterruptedException {
    boolean isDone = false;
    while (!isDone && !verifier.isSmallEnough()) {
      try {
        Search search = cutCoarsely(test, constraints);
        reducer.reduce(search, constraints);
        if (fallback.isPresent() && hasOtherText(test, constraints, search.best())) {
          fallback.get().reduce(search, constraints);
        }
        isDone = verifier.verifyResult();
      } catch (ResultVerifier.Restart restart) {
        // The verifier has gone back to a source that fails, and the loop starts from there.
      }
    }
  }

  /** Makes the first cuts, and returns the search to go on with. */
  private Search cutCoarsely(InterestingnessTest test, Constraints constraints)
      throws InterruptedException {
    // To try a shortcut costs a compile, which is cheap only after the slice, or beside a program's
    // guards.
    if (!test.runsProgram()) {
      reducer.slice(verifier.search(List.of()), constraints);
    }
    Search search = verifier.search(Shortcuts.of(test, runner, alsoRequired, verifier.isSteady()));
    if (test.runsProgram()) {
      reducer.slice(search, constraints);
      if (test.reference().isPresent()) {
        reducer.cutHostProgram(
            search,
            constraints,
            new ReferenceRuns(test, Shortcuts.sparingRuns(test, runner, verifier.isSteady())));
      }
    }
    return search;
  }

  /** Whether the files may hold text that the language's passes do not understand. */
  private static boolean hasOtherText(
      InterestingnessTest test, Constraints constraints, Source result) {
    boolean hasOtherFile =
        test.files().parts().stream()
            .anyMatch(part -> LanguageTable.forFile(part.name()).equals(LanguageTable.TEXT));
    return test.command()
        .map(command -> command.hasCSource() && command.hasFortranSource())
        .orElseGet(() -> hasOtherFile || !constraints.compiles() || result.text().contains("\0"));
  }
}
