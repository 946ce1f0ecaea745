package offcut.lang.c.passes;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Span;
import offcut.core.Splice;
import offcut.lang.api.Constraints;
import offcut.lang.c.analysis.GainEstimator;
import offcut.lang.c.analysis.ValidityCheck;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.edit.Renaming;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.rewrite.ReduceMacros;
import offcut.lang.c.syntax.Tokens;

/** A reduction passes through broken code, on which no pass or analysis may fail. */
class PassPropertyTest {
  private static final double ROUNDING = 1e-6;

  @Property(tries = 600, seed = "20")
  void everyEditOfDamagedCodeLiesInsideIt(@ForAll("fixtures") String text, @ForAll long seed) {
    Random random = new Random(seed);
    Source source = Source.of(text);
    for (int step = 0; step < 3; step++) {
      Program program =
          new Program(
              source,
              new Constraints(random.nextBoolean(), random.nextBoolean(), random.nextBoolean()));
      assertDoesNotThrow(() -> ValidityCheck.of(program));
      // This parses the program four more times, so it is done for a sample.
      if (seed % 8 == 0) {
        assertNewErrorsAreRefused(program);
      }
      List<Edit> edits = new ArrayList<>(Renaming.edits(program, true));
      edits.addAll(
          List.of(
              Layout.plain(program.source()),
              Layout.readable(program),
              new ReduceMacros(program).expandAll()));
      PassTable.ALL.forEach(listing -> listing.pass().edits(program).forEach(edits::add));
      GainEstimator gains = new GainEstimator(program);
      Span whole = Span.of(0, source.text().length());
      for (Edit edit : edits) {
        assertTrue(
            edit.splices().stream()
                .allMatch(splice -> whole.contains(splice) && splice.start() <= splice.end()),
            edit::toString);
        assertGainIsBounded(gains.of(edit), edit, program.tokens());
      }
      source = source.apply(edits.get(random.nextInt(edits.size())));
      if (!source.text().isEmpty() && random.nextBoolean()) {
        int from = random.nextInt(source.text().length());
        source =
            source.apply(
                Edit.delete(from, Math.min(source.text().length(), from + random.nextInt(12))));
      }
    }
  }

  /** The probe goes first, where damage such as an unclosed comment cannot hide it. */
  private static void assertNewErrorsAreRefused(Program program) {
    ValidityCheck base = checkWith("int probe = 0;", program);
    assertTrue(checkWith("int probe = 1 + 1;", program).addsNothingTo(base), "valid change");
    assertFalse(checkWith("int probe = neverDeclared;", program).addsNothingTo(base), "undeclared");
    assertFalse(checkWith("int probe = 0 @;", program).addsNothingTo(base), "stray token");
  }

  private static ValidityCheck checkWith(String firstLine, Program program) {
    Source source = Source.of(firstLine + "\n" + program.source().text());
    return ValidityCheck.of(new Program(source, program.constraints()));
  }

  /**
   * An edit gains at least the tokens by which it shortens the file, and at most the whole file.
   */
  private static void assertGainIsBounded(double gain, Edit edit, Tokens tokens) {
    int saved = 0;
    for (Splice splice : edit.splices()) {
      saved += tokens.indexAt(splice.end()) - tokens.indexAt(splice.start());
      saved -= new Tokens(splice.text()).count();
    }
    assertTrue(gain >= saved - ROUNDING, () -> "gain " + gain + " is too low for " + edit);
    assertTrue(
        gain <= Math.max(1, tokens.count()), () -> "gain " + gain + " is too high for " + edit);
  }

  @Provide
  Arbitrary<String> fixtures() throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/passes"))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        texts.add(Splitter.on("// ----").splitToList(Files.readString(file)).get(0));
      }
    }
    return Arbitraries.of(texts);
  }
}
