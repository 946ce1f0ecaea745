package offcut.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarkdownTest {
  @Test
  void aFenceIsLongerThanAnyThatItHolds() {
    assertEquals("`````c\n````\n`````", Markdown.block("c", "````"));
  }

  @Test
  void whatCouldBeMarkupOrAMentionBecomesCode() {
    assertEquals("Cannot select: stacksave", Markdown.text("Cannot select: stacksave"));
    assertEquals("`ping @all`", Markdown.text("ping @all"));
    assertEquals("`` `a' b ``", Markdown.text("`a'\nb"));
    assertEquals("| `a \\|\\| b` | c |", Markdown.row(Markdown.code("a || b"), "c"));
  }

  @Test
  void privatePathsLoseAllButTheirLastName() {
    assertEquals(
        "clang -Iinclude a.h:3: b.o 'x.c' /usr/include/tmp/c.h /tmpfs/d",
        Markdown.withoutPrivatePaths(
            "/home/u/llvm/bin/clang -I/home/u/p/include /tmp/offcut-1/2/work/a.h:3: /var/tmp/b.o '/data/my project/x.c' /usr/include/tmp/c.h /tmpfs/d",
            List.of(Path.of("/data/my project"))));
  }
}
