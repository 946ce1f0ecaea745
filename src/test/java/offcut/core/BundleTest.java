package offcut.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;

class BundleTest {
  private static final Bundle FILES = Bundle.of(List.of("a.c", "b.c", "c.h"));

  @Property(seed = "7")
  void anyTextsComeBackAsTheyWere(
      @ForAll @net.jqwik.api.constraints.Size(3)
          List<@Chars({'\n', '\r', ' ', '#', '\\', 'x'}) String> texts) {
    assertEquals(texts, FILES.split(FILES.join(texts)));
  }

  @Test
  void withoutItsPragmaAHeaderGoesToTheTopOfTheFirstFile() {
    String text = FILES.join(List.of("a", "b", "c")).replace("\n#pragma offcut_file_3\n", "");
    assertEquals(List.of("c\na", "b", ""), FILES.split(text));
  }
}
