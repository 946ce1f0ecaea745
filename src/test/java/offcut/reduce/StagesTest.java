package offcut.reduce;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import offcut.core.Oracle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.detect.FlakinessPolicy;
import offcut.exec.Runner;
import offcut.experiment.VariantRunner;
import offcut.lang.LanguageTable;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.TestOracle;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.Compiler;
import offcut.toolchain.command.Flag;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StagesTest {
  private static final Source ORIGINAL = Source.of("one\nneedle\ntwo\nthread\n");

  private static final Shortcuts.Group ACCEPTS_ALL =
      () -> List.of(candidate -> new Verdict.Reproduces());

  private final Fakes.Notes notes = new Fakes.Notes();
  private final Tester tester = new Tester(1, LanguageTable.TEXT::size, event -> {});
  private final BestResult best =
      new BestResult(ORIGINAL, LanguageTable.TEXT::size, (source, size, passes, removed) -> {});
  private final KnownFailure known = Fakes.known("true -c a.c");

  @AfterEach
  void stop() {
    tester.close();
  }

  private ResultVerifier verifier(Runner runner) {
    InterestingnessTest test = known.isolated();
    FlakinessPolicy flakiness = new FlakinessPolicy(tester, Optional.empty(), notes);
    return new ResultVerifier(
        tester, best, test, new TestOracle(test, runner), flakiness, -1, notes);
  }

  @Test
  void theVerifierGoesBackAfterAShortcutThatMisleadsAndUsesItNoMore() throws InterruptedException {
    ResultVerifier verifier =
        verifier(Fakes.crashing((arguments, text) -> text.contains("needle")));
    List<Shortcuts.Group> acceptsAll = List.of(ACCEPTS_ALL);
    Source wrong = Source.of("two\n");
    assertTrue(
        verifier
            .search(acceptsAll, UnaryOperator.identity())
            .tryCandidate("lines", wrong)
            .reproduces());

    assertTrue(verifier.restsOnShortcut());
    assertFalse(verifier.verifyResult());

    assertEquals(ORIGINAL.text(), best.source().text());
    assertFalse(verifier.restsOnShortcut());
    assertTrue(notes.all().get(0).contains("faster form"), notes::toString);
    assertFalse(
        verifier
            .search(acceptsAll, UnaryOperator.identity())
            .tryCandidate("lines", wrong)
            .reproduces());
  }

  @Test
  void theNextShortcutIsUsedAfterOneThatMisleads() throws InterruptedException {
    ResultVerifier verifier =
        verifier(Fakes.crashing((arguments, text) -> text.contains("needle")));
    List<Shortcuts.Group> shortcuts = List.of(ACCEPTS_ALL, ACCEPTS_ALL);
    for (String wrong : List.of("two\n", "one\n")) {
      assertTrue(
          verifier
              .search(shortcuts, UnaryOperator.identity())
              .tryCandidate("lines", Source.of(wrong))
              .reproduces());
      assertFalse(verifier.verifyResult());
    }
    assertFalse(
        verifier
            .search(shortcuts, UnaryOperator.identity())
            .tryCandidate("lines", Source.of("3\n"))
            .reproduces());
  }

  @Test
  void theOtherCompilerSeesEveryCandidateOnceItHasObjected() throws InterruptedException {
    ResultVerifier verifier =
        verifier(Fakes.crashing((arguments, text) -> text.contains("needle")));
    Oracle opinion =
        text -> text.text().contains("thread") ? new Verdict.Reproduces() : new Verdict.Rejected();
    Source valid = Source.of("needle\nthread\n");
    Source invalid = Source.of("needle\n");
    Search search = verifier.search(List.of(), test -> test.and(opinion));
    search.tryCandidate("lines", valid);
    assertTrue(verifier.isDue());
    verifier.run();
    assertTrue(search.tryCandidate("lines", invalid).reproduces());

    assertFalse(verifier.verifyResult());

    assertEquals(valid.text(), best.source().text());
    assertFalse(
        verifier
            .search(List.of(), test -> test.and(opinion))
            .tryCandidate("lines", invalid)
            .reproduces());
  }

  @Test
  void theVerifierKeepsAResultThatFails() throws InterruptedException {
    ResultVerifier verifier =
        verifier(Fakes.crashing((arguments, text) -> text.contains("needle")));
    best.replace(Source.of("needle\n"), "lines");

    assertTrue(verifier.verifyResult());
    assertEquals("needle\n", best.source().text());
  }

  @Test
  void theSourceIsReducedAgainAfterAShortcutThatMisleads() throws InterruptedException {
    Runner shortcut = Fakes.crashing((arguments, text) -> text.contains("needle"));
    Runner real =
        Fakes.crashing((arguments, text) -> text.contains("needle") && text.contains("thread"));
    PassOptions options = new PassOptions(List.of(), false, false, false);
    Reducer reducer = LanguageTable.TEXT.newReducer(options, real, notes);
    Oracle nothingElse = candidate -> new Verdict.Reproduces();

    Compiler compiler =
        Compiler.ask(known.isolated().command().orElseThrow(), shortcut, Duration.ZERO);
    new SourceReducer(
            reducer,
            Optional.empty(),
            verifier(real),
            shortcut,
            nothingElse,
            Optional.of(compiler),
            Optional.empty())
        .run(known.isolated(), known.constraints());

    assertEquals("needle\nthread", best.source().text().strip());
    assertEquals(1, notes.all().size(), notes::toString);
  }

  private String shortened(String line, Predicate<List<String>> crashes)
      throws InterruptedException {
    Runner runner = Fakes.crashing((arguments, text) -> crashes.test(arguments));
    VariantRunner variants = new VariantRunner(runner, LanguageTable.TEXT, 1);
    InterestingnessTest test =
        new CommandReducer(tester, variants, Fakes.known(line), ORIGINAL).run();
    return test.command().orElseThrow().flags().stream()
        .map(Flag::text)
        .filter(flag -> flag.matches("-[^co].*"))
        .collect(joining(" "));
  }

  @Test
  void flagsThatTheFailureDoesNotNeedAreDropped() throws InterruptedException {
    assertEquals(
        "-O2 -DB",
        shortened(
            "true -g -O2 -DA -DB -Wall -fpic -c a.c",
            arguments -> arguments.containsAll(List.of("-O2", "-DB"))));
  }

  @Test
  void ofTwoFlagsThatEachSufficeOneStays() throws InterruptedException {
    assertEquals(
        "-fb",
        shortened(
            "true -fa -fb -c a.c",
            arguments -> arguments.contains("-fa") || arguments.contains("-fb")));
  }
}
