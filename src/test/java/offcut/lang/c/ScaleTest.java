package offcut.lang.c;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import offcut.core.Edit;
import offcut.core.Oracle;
import offcut.core.Progress;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.lang.api.Constraints;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassOptions;
import offcut.lang.c.analysis.GainEstimator;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.edit.Renaming;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.passes.PassTable;
import offcut.lang.c.passes.delete.DeleteStatement;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.slice.SliceCriterion;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Lexer;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tree;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs of a size at which quadratic work would not end, and interrupts that end any work. */
class ScaleTest {
  private static final Constraints C = new Constraints(false, true, false);
  private static final int MANY = 100_000;

  private static final Progress SILENT = Progress.NONE;

  /** Each {@code @} of an item is its number. */
  private static String repeat(String item, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> item.replace("@", Integer.toString(i)))
        .collect(joining("\n"));
  }

  private static Program program(String text) {
    return new Program(Source.of(text), C);
  }

  private static Search searchFor(String needed, String text, Tester tester) {
    Oracle greps =
        source ->
            source.text().contains(needed) ? new Verdict.Reproduces() : new Verdict.Rejected();
    return new Search(
        tester, greps, new BestResult(Source.of(text), Lexer::size, (a, b, c, d) -> {}));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int a[] = {%s};              | @,
          int a[][2] = {%s};           | {1, @},
          int x; void f() { %s }       | x += @;
          int x; void f() { %s }       | if (x) { x = @; }
          int g(); int x = g(%s 0);    | @,
          enum { %s };                 | e@,
          struct S { %s } s;           | int m@;
          int %s last;                 | v@,
          """)
  void aLongListIsHalvedBeforeAnyPassPlansForIt(String whole, String item) throws Exception {
    List<String> others =
        PassTable.ALL.stream()
            .map(PassListing::name)
            .filter(name -> !name.equals("delete-run"))
            .toList();
    List<Integer> sizesSeenByPasses = new ArrayList<>();
    try (Tester tester =
        new Tester(
            2,
            Lexer::size,
            test -> {
              if (!test.pass().equals("delete-chunk") && !test.pass().equals("merge")) {
                sizesSeenByPasses.add(test.tokens());
              }
            })) {
      Search search = searchFor("12345", whole.formatted(repeat(item, 20_000)), tester);

      new CPassSchedule(
              search, C, new PassOptions(others, false, false, false), Optional::empty, SILENT)
          .run();

      assertTrue(search.best().text().contains("12345"));
      assertTrue(search.size().tokens() < 11_000, search.size().toString());
      assertTrue(sizesSeenByPasses.stream().allMatch(tokens -> tokens < 11_000));
      assertTrue(tester.tests() < 200, "tests: " + tester.tests());
    }
  }

  /** To merge every definition with every prototype takes a million edits. */
  @Test
  void manyOverloadsAreDeletedBeforeTheyArePaired() throws Exception {
    String text = repeat("int f(char (*)[@]); int f(char (*p)[@]) { return f(p); }", 1500);
    try (Tester tester = new Tester(2, Lexer::size, test -> {})) {
      Search search = searchFor("1234", text, tester);
      Constraints anyText = new Constraints(true, false, false);

      new CPassSchedule(
              search,
              anyText,
              new PassOptions(List.of(), false, false, false),
              Optional::empty,
              SILENT)
          .run();

      assertEquals("1234", search.best().text().strip());
    }
  }

  @Test
  void aListThatIsTooLargeToParseIsHalvedToo() throws Exception {
    try (Tester tester = new Tester(2, Lexer::size, test -> {})) {
      String half = "0,".repeat(400_000);
      Search search = searchFor("7", "int a[] = {" + half + "7," + half + "};", tester);

      ChunkDeleter.run(search);

      assertTrue(search.size().tokens() < 200_000, search.size().toString());
    }
  }

  @Test
  void theEndOfAListGoesWithItsCommas() {
    Program program = program("int a[] = {" + "1,".repeat(3 * MANY) + "2};");
    List<Node> items = program.tree().nodes(Kind.LITERAL);

    Edit removal = Removal.of(items.subList(1, items.size()));

    assertEquals("int a[] = {1};", program.source().apply(removal).text());
  }

  @Test
  void aNameMayHaveManyDeclarationsAndManyUses() {
    Program program = program("int f();".repeat(MANY) + "void g() {" + "f();".repeat(MANY) + "}");

    assertEquals(MANY, program.entities(Role.FUNCTION).findFirst().orElseThrow().uses().size());
  }

  @Test
  void manyClassesMayHaveAMemberThatManyUnknownObjectsUse() {
    int count = MANY / 4;
    Program program =
        program(repeat("struct S@ { int m; };", count) + "void g() {" + "p.m;".repeat(count) + "}");

    assertEquals(Set.of("p"), program.names().undeclared());
  }

  @Test
  void aLongChainOfCallsIsSlicedAmongManyUnusedClasses() {
    int count = MANY / 3;
    String chain =
        IntStream.range(0, count)
            .mapToObj(i -> "static int v%d = v%d;".formatted(i + 1, i))
            .collect(joining("", "static int v0;", "int last = v" + count + ";"));
    Program program = program(repeat("struct S@ { int m; };", count) + chain);

    Edit slice = DependencyGraph.of(program).slice(SliceCriterion.PLAIN).edit();

    assertEquals(chain, program.source().apply(slice).text());
  }

  @Test
  void aLookupGivesUpOnAnEndlessChainOfBases() {
    String classes =
        IntStream.range(0, 10_000)
            .mapToObj(i -> "struct S%d : S%d { int m = missing; };".formatted(i + 1, i))
            .collect(joining("", "struct S0 {};", ""));

    assertEquals(Set.of("missing"), program(classes).names().undeclared());
  }

  @Test
  void manyNamesGetALetterEach() {
    Program program = program(repeat("int name@;", MANY));

    assertEquals(MANY, Renaming.edits(program, true).size());
  }

  @Test
  void anInterruptEndsEachKindOfWork() {
    String text = "int f(int a) { return a + 1; }";
    Program unbound = program(text);
    Program bound = program(text);
    DependencyGraph graph = DependencyGraph.of(bound);
    List<Runnable> work =
        List.of(
            () -> Lexer.size("a ".repeat(MANY)),
            () -> Tree.parse(text),
            unbound::names,
            () -> graph.slice(SliceCriterion.PLAIN),
            () -> new GainEstimator(bound),
            () -> new DeleteStatement().edits(bound));
    for (Runnable one : work) {
      Thread.currentThread().interrupt();
      try {
        assertThrows(CancellationException.class, one::run);
      } finally {
        assertTrue(Thread.interrupted());
      }
    }
  }
}
