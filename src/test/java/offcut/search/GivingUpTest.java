package offcut.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.Function;
import java.util.stream.IntStream;
import offcut.core.Edit;
import offcut.core.Oracle;
import offcut.core.Proposal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Verdict;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which failed edits a search leaves alone, on a text whose tokens are its letters. */
class GivingUpTest {
  private static final String FILLER = "#".repeat(50);

  private final Function<String, Size> size =
      text -> new Size(text.replace("_", "").length(), text.length(), 0);
  private final Tester tester = new Tester(1, size, test -> {});

  @AfterEach
  void close() {
    tester.close();
  }

  private Search search(String text, Oracle oracle) {
    return new Search(
        tester, oracle, new BestResult(Source.of(text), size, (source, to, passes, gone) -> {}));
  }

  private static Plan.Planner eachLetterTo(String text) {
    return source ->
        new Plan(
            IntStream.range(0, source.text().length())
                .filter(i -> Character.isLetter(source.text().charAt(i)))
                .mapToObj(i -> new Proposal("pass", Edit.replace(Span.of(i, i + 1), text), 1, 0.1))
                .toList(),
            candidate -> true);
  }

  @Test
  void aRewriteThatNeverSucceedsIsGivenUpAndADeletionIsNot() throws InterruptedException {
    String letters = "a#b#".repeat(50);
    Search search = search(letters, candidate -> new Verdict.Rejected());
    search.giveUpOnHopelessRewrites();
    search.minimise(eachLetterTo("_"));
    assertEquals(20, tester.tests());
    search.minimise(eachLetterTo(""));
    assertEquals(120, tester.tests());
  }

  @Test
  void anEditThatHadErrorsIsTriedAgainAndOneThatLostTheFailureIsNot() throws InterruptedException {
    // The declaration d can go once its use u has, and the failure needs f.
    Search search =
        search(
            "f#d#u" + FILLER,
            candidate -> {
              String text = candidate.text();
              return text.contains("u") && !text.contains("d")
                  ? new Verdict.Rejected("undeclared")
                  : text.contains("f") ? new Verdict.Reproduces() : new Verdict.Rejected();
            });
    search.minimise(eachLetterTo(""));
    int before = tester.tests();
    assertTrue(search.forgetCurableFailures());
    search.minimise(eachLetterTo(""));
    assertEquals("f##" + FILLER, search.best().text());
    assertEquals(before + 1, tester.tests());
    assertFalse(search.forgetDistantFailures());
    assertTrue(search.forgetOldFailures());
  }
}
