package offcut.lang.directive;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mappings of a region that is replayed alone. */
class MapClausesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          acc data copyin(readonly: x) create(y)  | acc data copy(x) copy(y)
          acc data copyin(always, readonly: x)    | acc data copy(always: x)
          acc data copyin(readonly, readonly::x)  | acc data copy(readonly, readonly::x)
          acc data pcopyin(x) create(zero: y)     | acc data copy(x) create(zero: y)
          acc enter data copyin(readonly: x)      | acc enter data copyin(readonly: x)
          omp target_enter_data map(alloc: x)     | omp target_enter_data map(to: x)
          omp target_exit_data map(from: x)       | omp target_exit_data map(from: x)
          """)
  void aWidenedMappingIsStillValid(String directive, String widened) {
    assertEquals("#pragma " + widened, MapClauses.selfContainedIn("#pragma " + directive));
  }

  @Test
  void mappingsAreWidenedOnlyWhereThatIsValid() {
    String exit = "#pragma omp target exit data map(from : a)\n";
    assertEquals(
        "#pragma omp target map(always, tofrom : a)\n#pragma omp target enter data map(to: b)\n#pragma acc data copy(c)\n"
            + exit,
        MapClauses.selfContainedIn(
            "#pragma omp target map(always, from : a)\n#pragma omp target enter data map(alloc: b)\n#pragma acc data copyout(c)\n"
                + exit));
  }

  @Test
  void oneContinuedDirectiveOfFortranIsWidened() {
    String first = "!$acc data copyin(b)\n";
    assertEquals(
        first + "!$acc kernels &\n!$acc copy(a)\nX = 1\n",
        MapClauses.widenAt(first + "!$ACC KERNELS &\n!$ACC CREATE(A)\nX = 1\n", 2));
  }
}
