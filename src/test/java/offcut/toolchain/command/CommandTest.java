package offcut.toolchain.command;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import offcut.toolchain.FamilyTable;
import org.junit.jupiter.api.Test;

/** Moving a command to another folder. */
class CommandTest {
  private static Command parse(String line) {
    return FamilyTable.parse(Splitter.on(' ').splitToList(line));
  }

  @Test
  void inputsBecomeAbsoluteAndOutputsLoseTheirFolder() {
    String sources = Path.of("src").toAbsolutePath().toString();
    assertEquals(
        List.of(
            "cc",
            "-I" + sources,
            "-isystem",
            sources,
            "-D",
            "src",
            "-MF",
            "a.d",
            "-c",
            "a.CU",
            "-o",
            "a.o"),
        parse("cc -Isrc -isystem src -D src -MF deps/a.d -c lib/a.CU -o build/a.o").arguments());
  }

  @Test
  void aForcedIncludeOrAnOutputIsNoSource() {
    assertEquals("a.c", parse("cc -include b.h -E -o c.i a.c").fileName());
  }

  @Test
  void knowsItsLanguageAndWhetherItLinks() {
    assertFalse(parse("gcc a.c").isCpp());
    assertEquals(List.of("c", "c"), parse("gcc a.c -x c++ b.txt").fileTypes());
    assertEquals(List.of("c", "cu"), parse("nvcc a.c -x cu").fileTypes());
    assertTrue(parse("gcc a.C").isCpp());
    assertTrue(parse("clang -x hip a.c").isCpp());
    assertTrue(parse("gcc a.c").links());
    assertFalse(parse("gcc -S a.c").links());
  }

  @Test
  void sourcesOfOneNameGetDifferentNames() {
    assertEquals(List.of("cc", "a.c", "2-a.c", "a.c"), parse("cc x/a.c y/a.c x/a.c").arguments());
  }

  @Test
  void aRunCommandFindsTheOutputHoweverItIsSpelled() {
    Command build = parse("cc a.c -o bin/p");
    assertEquals(
        List.of("./p", "./p", "./p", "bin/pq"),
        RunCommand.of("bin/p './bin/p' \"bin/p\" bin/pq", build, build).arguments());
  }
}
