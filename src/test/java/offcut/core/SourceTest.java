package offcut.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import org.junit.jupiter.api.Test;

/** Applying edits. */
class SourceTest {
  @Test
  void tokensDoNotFuse() {
    assertEquals("int a", Source.of("int*a").apply(Edit.delete(3, 4)).text());
    assertEquals("a- -b", Source.of("a-(-b").apply(Edit.delete(2, 3)).text());
  }

  @Test
  void aDirectiveKeepsItsOwnLine() {
    assertEquals(
        "a; \n#pragma x\n", Source.of("a; b;\n#pragma x\n").apply(Edit.delete(3, 6)).text());
  }

  @Test
  void theOuterOfTwoSplicesWins() {
    assertEquals(
        "1 + x",
        Source.of("1 + (2 * 3)")
            .apply(Edit.delete(5, 6).and(Edit.replace(Span.of(4, 11), "x")))
            .text());
  }

  @Test
  void anEditKeepsItsKeyWhenOtherTextGoes() {
    Source before = Source.of("aa;bb;cc;");
    Source after = before.apply(Edit.delete(0, 3));
    assertEquals(before.key(Edit.delete(6, 9)), after.key(Edit.delete(3, 6)));
    assertNotEquals(before.key(Edit.delete(3, 6)), after.key(Edit.delete(3, 6)));
  }
}
