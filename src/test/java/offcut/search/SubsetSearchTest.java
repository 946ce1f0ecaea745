package offcut.search;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SubsetSearchTest {
  @Property(seed = "17", tries = 50)
  void itFindsTheItemsThatAreNeeded(@ForAll long seed) throws InterruptedException {
    List<Integer> needed =
        new java.util.Random(seed).ints(3, 0, 40).distinct().sorted().boxed().toList();
    assertEquals(
        needed,
        SubsetSearch.minimal(
            IntStream.range(0, 40).boxed().toList(), 2, some -> some.containsAll(needed)));
  }
}
