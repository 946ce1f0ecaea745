package offcut.toolchain.clang;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import offcut.core.Text;
import org.junit.jupiter.api.Test;

class GapBisectionTest {
  @Test
  void twoPipelinesAreMatchedAcrossAddedAndDroppedPasses() {
    assertEquals(
        List.of(0, 1, 1, 4, 6),
        GapBisection.matching(
            Text.words("sroa new gvn dce"), Text.words("sroa old older gvn dce last")));
  }

  @Test
  void anAddedRunOfAPassIsNotTakenForTheOthersLaterOne() {
    assertEquals(
        List.of(0, 0, 1, 2, 3, 4),
        GapBisection.matching(Text.words("cse a b c cse"), Text.words("a b c cse")));
  }

  @Test
  void aPassIsKnownUnderTheNamesOfBothVersions() {
    assertEquals(
        List.of(0, 1, 2, 3, 4),
        GapBisection.matching(
            Text.words("early-cse mem2reg slp-vectorizer gvn"),
            Text.words("EarlyCSEPass PromotePass SLPVectorizerPass GVNPass")));
  }

  @Test
  void noPassIsBlamedWhereOneBuildIsAhead() {
    List<Integer> limits = List.of(0, 1, 1, 2, 2, 5);
    assertEquals(
        List.of(true, true, true, false, false),
        IntStream.range(0, 5).mapToObj(pass -> GapBisection.isInStep(limits, pass)).toList());
  }
}
