package offcut.toolchain.clang;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import offcut.core.Text;
import org.junit.jupiter.api.Test;

class GapBisectionTest {
  @Test
  void twoPipelinesAreMatchedAcrossAddedAndDroppedPasses() {
    assertEquals(
        List.of(0, 1, 1, 3, 5),
        GapBisection.matching(Text.words("sroa new gvn dce"), Text.words("sroa old gvn dce last")));
  }

  @Test
  void anAddedRunOfAPassIsNotTakenForTheOthersLaterOne() {
    assertEquals(
        List.of(0, 0, 1, 2, 3, 4),
        GapBisection.matching(Text.words("cse a b c cse"), Text.words("a b c cse")));
  }
}
