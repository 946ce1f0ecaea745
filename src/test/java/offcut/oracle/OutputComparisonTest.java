package offcut.oracle;

import static offcut.oracle.Runs.OK;
import static offcut.oracle.Runs.observed;
import static offcut.oracle.Runs.prints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import offcut.exec.Outcome;
import org.junit.jupiter.api.Test;

/** Which outputs count as the same. */
class OutputComparisonTest {
  private static final OutputComparison EXACT = new OutputComparison(0, Set.of());
  private static final OutputComparison NEAR = new OutputComparison(0.01, Set.of());

  private static OutputComparison after(String first, String second, double tolerance) {
    return OutputComparison.ignoringNoiseIn(observed(OK, prints(first), prints(second)), tolerance);
  }

  @Test
  void withoutAToleranceTheTextMustBeEqual() {
    assertTrue(EXACT.isSame("x = 1.0\n", "x = 1.0\n"));
    assertFalse(EXACT.isSame("x = 1.0\n", "x = 1.00\n"));
    assertFalse(EXACT.isSame("a\n", "a\nb\n"));
  }

  @Test
  void theToleranceIsRelative() {
    assertTrue(NEAR.isSame("x = 1000 y = -2e3", "x =  1009 y = -2001.5"));
    assertFalse(NEAR.isSame("x = 1000 y = 1", "x = 1000 y = 1.02"));
    assertFalse(NEAR.isSame("0.0001", "0.0002"));
    assertFalse(NEAR.isSame("1", "-1"));
  }

  @Test
  void theToleranceIsForNumbersAlone() {
    assertFalse(NEAR.isSame("x = 1", "y = 1"));
    assertFalse(NEAR.isSame("x = 1", "x = nan"));
    assertFalse(NEAR.isSame("1 1", "1"));
  }

  @Test
  void linesThatChangeBetweenRunsAreIgnored() {
    OutputComparison comparison = after("took 12 ms\nsum 5\n", "took 15 ms\nsum 5\n", 0);
    assertEquals(Set.of("took N ms"), comparison.noise());
    assertTrue(comparison.isSame("took 1 ms\nsum 5\n", "sum 5\ntook 99 ms\n"));
    assertFalse(comparison.isSame("took 1 ms\nsum 5\n", "took 1 ms\nsum 6\n"));
  }

  @Test
  void aClockIsIgnoredEvenIfItPrintsTheSameTwice() {
    String output = "Wall clock 0.01\ntook 12 iterations\nelapsed 0.5\n";
    assertEquals(Set.of("Wall clock N"), after(output, output, 0).noise());
  }

  @Test
  void aRateIsIgnoredBesideATimingThatChanges() {
    OutputComparison comparison =
        after("took 12 ms\n3 GB/s\nsum 5\n", "took 13 ms\n3 GB/s\nsum 5\n", 0);
    assertEquals(Set.of("took N ms", "N GB/s"), comparison.noise());
  }

  @Test
  void aResultBesideATimingStillCounts() {
    OutputComparison comparison = after("1 -1.1660632 2.16\n", "1 -1.1660632 2.15\n", 0);
    assertTrue(comparison.isSame("1 -1.1660632 9.99\n", "1 -1.1660632 2.15\n"));
    assertFalse(comparison.isSame("1 -1.1660633 2.15\n", "1 -1.1660632 2.15\n"));
    assertFalse(comparison.isSame("1 nan 2.15\n", "1 -1.1660632 2.15\n"));
  }

  @Test
  void aTimeOfDayAndAllRowsOfATableOfTimingsAreIgnored() {
    String text = "Sat 11:27:%s 2027: start\nforce 9 0.0029 %s\nhalo 27 0.0000 %s\nsum 5.5\n";
    OutputComparison comparison =
        after(text.formatted(51, 0.26, 0.01), text.formatted(51, 0.27, 0.01), 0);
    assertEquals(List.of("sum 5.5"), comparison.lines(text.formatted(58, 0.31, 0.02)));
  }

  @Test
  void theSignOfANanDoesNotCount() {
    assertTrue(EXACT.isSame("x = nan", "x = -nan"));
  }

  @Test
  void aLineThatOnlyOneRunPrintsIsNoise() {
    assertEquals(Set.of("retrying"), after("sum 5\n", "sum 5\nretrying\n", 0).noise());
  }

  @Test
  void aChangeWithinTheToleranceIsNoNoise() {
    assertEquals(Set.of(), after("sum 1000\n", "sum 1001\n", 0.01).noise());
  }

  @Test
  void onlyAnExactComparisonReadsPastACut() {
    String start = "same\n".repeat(10) + Outcome.CUT;
    assertTrue(NEAR.isSame(start + "abc]", start + "def]"));
    assertFalse(EXACT.isSame(start + "abc]", start + "def]"));
  }
}
