package offcut.lang.fortran;

import static org.junit.jupiter.api.Assertions.assertEquals;

import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.syntax.SourceForm;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which candidates are not worth a test, or would fail for a reason of their own. */
class FortranValidityTest {
  private static final String PROGRAM =
      """
      module m
      implicit none
      end module
      program p
      use m
      implicit none
      integer i, total
      !$omp parallel do reduction(+: total) schedule(static)
      do i = 1, 9
      total = total + i
      end do
      print *, total
      end program
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      print.*                    | true  | true
      schedule\\(static\\)       | true  | true
      (?s)program p.*            | true  | false
      integer.*                  | false | false
      (?s)module m.*end module   | false | false
      (?<=use m\\n)implicit none | false | false
      """)
  void aDeletionIsJudgedForACompileAndForARun(String deleted, boolean compiles, boolean runs) {
    FortranProgram base = new FortranProgram(Source.of(PROGRAM), SourceForm.FREE);
    Source candidate = Source.of(PROGRAM.replaceFirst(deleted, ""));
    assertEquals(
        compiles, FortranValidity.asIn(base, new Constraints(false, true, false)).test(candidate));
    assertEquals(
        runs, FortranValidity.asIn(base, new Constraints(false, true, true, true)).test(candidate));
  }
}
