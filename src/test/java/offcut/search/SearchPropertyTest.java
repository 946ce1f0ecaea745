package offcut.search;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.hash.Hashing;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import offcut.core.Edit;
import offcut.core.Oracle;
import offcut.core.Proposal;
import offcut.core.Refusal;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Verdict;
import org.junit.jupiter.api.Test;

/** The engine, with a fake oracle, on words that it may delete. */
class SearchPropertyTest {
  private static final Pattern WORD = Pattern.compile("w\\d+;");

  private static Source words(int count) {
    return Source.of(IntStream.range(0, count).mapToObj(i -> "w" + i + ";").collect(joining()));
  }

  private static Plan deletions(Source source) {
    return new Plan(
        WORD.matcher(source.text())
            .results()
            .map(word -> new Proposal("delete", Edit.delete(word.start(), word.end()), 1, 0.8))
            .toList(),
        candidate -> true);
  }

  private static Tester tester(Oracle oracle, int jobs) {
    return new Tester(
        oracle,
        jobs,
        text -> new Size((int) WORD.matcher(text).results().count(), text.length(), 0),
        event -> {});
  }

  private static Source reduce(Tester tester, Source start, Search.Listener listener)
      throws InterruptedException {
    try (tester) {
      Search search = new Search(tester, start, listener);
      do {
        search.descend(SearchPropertyTest::deletions);
      } while (search.forgetOldFailures());
      return search.best();
    }
  }

  @Property(tries = 100, seed = "3")
  void endsWithExactlyWhatIsNeeded(@ForAll long seed, @ForAll @IntRange(min = 1, max = 16) int jobs)
      throws InterruptedException {
    Random random = new Random(seed);
    List<String> needed =
        IntStream.range(0, 150)
            .filter(i -> random.nextInt(10) == 0)
            .mapToObj(i -> "w" + i + ";")
            .toList();
    Oracle oracle =
        candidate ->
            needed.stream().allMatch(candidate.text()::contains)
                ? new Verdict.Reproduces()
                : new Verdict.Rejected();
    assertEquals(
        String.join("", needed),
        reduce(tester(oracle, jobs), words(150), (best, size, passes, removed) -> {}).text());
  }

  /** This oracle has no logic, so the union of two successes often fails. */
  @Property(tries = 200, seed = "4")
  void keepsOnlyWhatTheOracleAcceptedAndEndsAtAFixpoint(
      @ForAll int salt, @ForAll @IntRange(min = 1, max = 8) int jobs) throws InterruptedException {
    Predicate<String> accepts =
        text -> Hashing.murmur3_32_fixed(salt).hashUnencodedChars(text).asInt() % 3 == 0;
    Set<String> accepted = ConcurrentHashMap.newKeySet();
    Oracle oracle =
        candidate -> {
          if (!accepts.test(candidate.text())) {
            return new Verdict.Rejected();
          }
          accepted.add(candidate.text());
          return new Verdict.Reproduces();
        };
    Source result =
        reduce(
            tester(oracle, jobs),
            words(30),
            (best, size, passes, removed) -> {
              assertTrue(accepted.contains(best.text()));
              assertTrue(removed > 0);
            });
    assertTrue(
        deletions(result).proposals().stream()
            .noneMatch(proposal -> accepts.test(result.apply(proposal.edit()).text())));
  }

  @Test
  void aTextIsTestedOnce() throws InterruptedException {
    try (Tester tester = tester(candidate -> new Verdict.Rejected(), 1)) {
      tester.test("a", words(2));
      tester.test("b", words(2));
      assertEquals(1, tester.tests());
    }
  }

  @Test
  void anInconclusiveTestIsNoVerdict() throws InterruptedException {
    Iterator<Verdict> verdicts =
        List.<Verdict>of(new Verdict.Inconclusive("disk"), new Verdict.Reproduces()).iterator();
    try (Tester tester = tester(candidate -> verdicts.next(), 1)) {
      assertTrue(tester.test("a", words(1)).reproduces());
      tester.use(candidate -> new Verdict.Inconclusive("the disk is full"));
      assertEquals(
          "Tests cannot run: the disk is full",
          assertThrows(Refusal.class, () -> tester.test("a", words(1))).getMessage());
    }
  }
}
