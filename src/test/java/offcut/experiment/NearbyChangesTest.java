package offcut.experiment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.core.Text;
import offcut.lang.LanguageTable;
import offcut.lang.api.Constraints;
import org.junit.jupiter.api.Test;

/** Which changes of a result are worth a reader's time. */
class NearbyChangesTest {
  private static final String RESULT =
      """
      int printf(const char *, ...);
      int main(int n) {
        int sum = n / 2;
        if (!(n)) sum += 3;
        if (1) sum++;
        printf("got %d, expected %d\\n", sum, 4);
        return sum != 4;
      }
      """;

  @Test
  void noneEditsTheSelfCheckOrLeavesOnlyConstants() {
    Source source = Source.of(RESULT);
    List<String> lines = changesOf(source).map(it -> it.change().after().strip()).toList();
    assertTrue(lines.contains("int sum = n / 3;"), lines.toString());
    assertEquals(
        List.of(),
        lines.stream()
            .filter(
                it ->
                    it.matches(".*(/ 0|\\d / \\d|if \\([!(]*[02-9]|if \\(!\\(1|return|expected).*"))
            .toList());
  }

  @Test
  void noneEditsASelfCheckThatFollowsTheProgram() {
    Source source =
        Source.of(
            "int n = 2;\n"
                + Text.resource(NearbyChangesTest.class, "/offcut/lang/c/replay/check.h"));
    List<Integer> lines = changesOf(source).map(it -> it.change().line()).distinct().toList();
    assertEquals(List.of(1), lines);
  }

  @Test
  void noneReplacesACallThatHasAConstantArgument() {
    Source source = Source.of("void f(int *p) { *p = __builtin_pow(0, *p); }\n");
    List<String> lines = changesOf(source).map(it -> it.change().after()).toList();
    assertTrue(
        !lines.isEmpty() && lines.stream().noneMatch(it -> it.contains("*p = 0;")),
        lines.toString());
  }

  private static Stream<NearbyChanges.Candidate> changesOf(Source source) {
    return LanguageTable.forFile("a.c")
        .nearbyEdits(source, new Constraints(false, true, true, true))
        .stream()
        .flatMap(List::stream)
        .flatMap(edit -> NearbyChanges.ofOneLine(source, edit).stream());
  }
}
