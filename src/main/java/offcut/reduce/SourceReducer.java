package offcut.reduce;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.exec.Runner;
import offcut.lang.LanguageTable;
import offcut.lang.api.Constraints;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.SecondOpinion;
import offcut.search.Search;
import offcut.toolchain.Compiler;

/**
 * Makes the source small and readable, with the language's reducer.
 *
 * @param fallback the reducer for plain text, unless it is the same or the user chose the passes
 * @param alsoRequired what every candidate must satisfy beside the test, also under a shortcut
 * @param compiler that of the test, unless it is a script
 */
public record SourceReducer(
    Reducer reducer,
    Optional<Reducer> fallback,
    ResultVerifier verifier,
    Runner runner,
    Oracle alsoRequired,
    Optional<Compiler> compiler) {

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
      reducer.slice(verifier.search(List.of(), UnaryOperator.identity()), constraints);
    }
    List<Oracle> shortcuts = new ArrayList<>();
    UnaryOperator<Oracle> valid = UnaryOperator.identity();
    if (compiler.isPresent()) {
      new Shortcuts(test, compiler.get(), runner, verifier.isSteady())
          .suiting(verifier.best(), verifier.jobs())
          .forEach(shortcut -> shortcuts.add(shortcut.and(alsoRequired)));
      valid = SecondOpinion.of(compiler.get(), test, /* isPedantic= */ true, verifier::lastChecked);
    }
    Search search = verifier.search(shortcuts, valid);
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
    return test.command().isEmpty()
        && (hasOtherFile || !constraints.compiles() || result.text().contains("\0"));
  }
}
