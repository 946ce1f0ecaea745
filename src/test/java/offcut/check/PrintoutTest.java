package offcut.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Set;
import offcut.oracle.OutputComparison;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrintoutTest {
  @ParameterizedTest
  @CsvSource({
    "0, 2.03e-40, FLUSHED",
    "3.77514e-11, 3.77513e-11, NEAR",
    "0, 1e-16, NEAR",
    "0, 0.5, FAR",
    "0 7, 2e-40 8, FAR"
  })
  void aFlushToZeroIsToldFromOtherRounding(String got, String expected, Printout.Gap gap) {
    OutputComparison exact = new OutputComparison(0, Set.of());
    assertEquals(gap, Printout.of(got, exact).gapTo(Printout.of(expected, exact)));
  }
}
