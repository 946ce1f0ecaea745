package offcut.lang.fortran;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The work of a reduction, counted in edits and tests, as lists grow. */
class FortranScaleTest {
  private static final PassOptions ALL_PASSES = new PassOptions(List.of(), false, false, false);

  /** Each {@code @} of an item is its number. */
  private static String repeat(String item, int count) {
    return IntStream.range(0, count).mapToObj(i -> item.replace("@", "" + i)).collect(joining());
  }

  /** It has long lists of components, arguments, entities, statements, operands and uses. */
  private static String withLists(int length) {
    return "module m\nimplicit none\ntype t\n"
        + repeat("real c@\n", length)
        + "end type\ncontains\nsubroutine f(x"
        + repeat(", &\na@", length)
        + ")\ntype(t) x\nreal s"
        + repeat(", &\na@", length)
        + "\n"
        + repeat("x%c@ = s\n", length)
        + "s = 1"
        + repeat(" + &\na@", length)
        + "\n!$omp parallel private(s"
        + repeat(", &\n!$omp a@", length)
        + ")\ncall f(x"
        + repeat(", &\nx%c@", length)
        + ")\n!$omp end parallel\nend subroutine\nend\n";
  }

  private static FortranProgram flat(String text) {
    return new FortranProgram(
        new FortranFile(Source.of(text), SourceForm.FREE).in(SourceForm.FLAT), SourceForm.FLAT);
  }

  @TestFactory
  Stream<DynamicTest> noPassPlansQuadraticallyMuch() {
    FortranProgram small = flat(withLists(250));
    FortranProgram large = flat(withLists(1000));
    ToLongBiFunction<PassListing<FortranProgram>, FortranProgram> work =
        (row, program) ->
            row.pass()
                .edits(program)
                .flatMap(edit -> edit.splices().stream())
                .mapToLong(it -> 1 + it.text().length())
                .sum();
    return FortranPassTable.ALL.stream()
        .map(
            row ->
                DynamicTest.dynamicTest(
                    row.name(),
                    () ->
                        assertTrue(
                            work.applyAsLong(row, large) <= 7 * work.applyAsLong(row, small))));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLargeFileIsCutInFewTests(boolean compiles) throws InterruptedException {
    String text =
        compiles
            ? withLists(1000).replace("x%c700 = s", "call needle(a700)")
            : repeat("subroutine s@(a)\n! Why.\nreal a\na = @\nend\n", 4000)
                .replace("2718", "needle");
    Oracle greps =
        it -> it.text().contains("needle") ? new Verdict.Reproduces() : new Verdict.Rejected();
    Language language = FortranLanguage.FREE;
    try (Tester tester = new Tester(2, language::size, any -> {})) {
      Search search =
          new Search(
              tester,
              greps,
              new BestResult(language.read(text), language::size, (a, b, c, d) -> {}));
      Reducer reducer = new FortranReducer(SourceForm.FREE, ALL_PASSES, Progress.NONE);
      Constraints constraints = new Constraints(false, compiles, false);
      reducer.slice(search, constraints);
      reducer.reduce(search, constraints);
      assertTrue(search.size().tokens() <= 5, search.best().text());
      assertTrue(tester.tests() < 200, tester.tests() + " tests");
    }
  }

  @Test
  void anInterruptEndsParsingAndPlanning() {
    FortranProgram program = flat(withLists(10));
    Thread.currentThread().interrupt();
    try {
      assertThrows(CancellationException.class, () -> flat("end"));
      assertThrows(CancellationException.class, program::symbols);
      assertThrows(
          CancellationException.class,
          () -> FortranPassTable.edits("delete-item", program).toList());
    } finally {
      assertTrue(Thread.interrupted());
    }
  }
}
