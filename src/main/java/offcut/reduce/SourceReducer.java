package offcut.reduce;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import offcut.check.ValidResults;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.exec.ParallelExecutor;
import offcut.exec.Runner;
import offcut.lang.LanguageTable;
import offcut.lang.api.Constraints;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ProgramCheck;
import offcut.oracle.SecondOpinion;
import offcut.oracle.TestOracle;
import offcut.search.Search;
import offcut.toolchain.Compiler;

/**
 * Makes the source small and readable, with the language's reducer.
 *
 * @param fallback the reducer for plain text, unless it is the same or the user chose the passes
 * @param alsoRequired what every candidate must satisfy beside the test, also under a shortcut
 * @param compiler that of the test, unless it is a script
 * @param validity the check of a program that runs
 */
public record SourceReducer(
    Reducer reducer,
    Optional<Reducer> fallback,
    ResultVerifier verifier,
    Runner runner,
    Oracle alsoRequired,
    Optional<Compiler> compiler,
    Optional<ValidResults> validity) {
  private static final String REPAIR = "repair";

  /** The passes that succeed this often are those that seldom change the code that is emitted. */
  private static final double PRIOR_OF_TIDYING = 0.8;

  public void run(InterestingnessTest test, Constraints constraints) throws InterruptedException {
    boolean isDone = false;
    while (!isDone && !verifier.isSmallEnough()) {
      try {
        Search search = cutCoarsely(test, constraints);
        Optional<InterestingnessTest> lenient = test.failure().kind().forTidying(test);
        lenient.ifPresent(any -> search.giveUpOnStall());
        reducer.reduce(search, constraints);
        if (lenient.isPresent()) {
          tidy(search, new TestOracle(lenient.get(), runner), constraints);
        }
        if (repair(search)) {
          reducer.reduce(search, constraints);
        }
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
    // checks.
    if (!test.runsProgram()) {
      reducer.slice(verifier.search(List.of(), UnaryOperator.identity()), constraints);
    }
    List<Shortcuts.Group> shortcuts = new ArrayList<>();
    UnaryOperator<Oracle> valid = UnaryOperator.identity();
    if (compiler.isPresent()) {
      ProgramCheck check = validity.isPresent() ? validity.get() : ProgramCheck.NONE;
      new Shortcuts(test, compiler.get(), runner, check, verifier.isSteady())
          .suiting(verifier.best(), verifier.jobs())
          .forEach(
              group ->
                  shortcuts.add(() -> Lists.transform(group.make(), it -> it.and(alsoRequired))));
      valid =
          SecondOpinion.of(
              compiler.get(), test, /* isPedantic= */ !test.runsProgram(), verifier::lastChecked);
      if (!test.runsProgram() && SecondOpinion.isCheaperThanTest(compiler.get())) {
        verifier.opinion.askAlways();
      }
    }
    Search search = verifier.search(shortcuts, valid);
    if (test.runsProgram()) {
      reducer.slice(search, constraints);
      repair(search);
      if (test.reference().isPresent()) {
        reducer.cutHostProgram(
            search,
            constraints,
            new ReferenceRuns(test, Shortcuts.sparingRuns(test, runner, verifier.isSteady())));
      }
    }
    return search;
  }

  /** Removes the unused code that noise has kept. A candidate could pass once by chance. */
  private void tidy(Search search, Oracle lenient, Constraints constraints)
      throws InterruptedException {
    Search tidying = search.under(lenient.and(lenient).and(alsoRequired));
    tidying.keepToPassesWith(PRIOR_OF_TIDYING);
    tidying.giveUpOnStall();
    reducer.reduce(tidying, constraints);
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

  /**
   * Takes the edits that remove a defect and keep the failure, even where they add tokens. Returns
   * whether there were any.
   */
  private boolean repair(Search search) throws InterruptedException {
    Source before = search.best();
    for (boolean goesOn = validity.isPresent(); goesOn; ) {
      ValidResults checks = validity.orElseThrow();
      List<Source> repairs = checks.repairsOfBest();
      long defects = repairs.isEmpty() ? 0 : checks.defectsOf(search.best());
      List<Source> better =
          new ParallelExecutor(verifier.jobs())
              .filter(repairs, repair -> checks.defectsOf(repair) < defects);
      goesOn = search.tryFirstOf(REPAIR, better).isPresent();
    }
    return !search.best().equals(before);
  }
}
