package offcut.lang.fortran;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import offcut.core.Source;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import org.junit.jupiter.api.Test;

class FortranSyntaxTest {
  private static final List<String> PIECES =
      List.of(
          "\n",
          "\r\n",
          "&",
          ";",
          "!",
          "'",
          "\"",
          "(",
          ")",
          " ",
          "\t",
          "      ",
          "     &",
          "!$omp ",
          "C$OMP&",
          "#if",
          "end",
          "do ",
          "10",
          "if",
          "then",
          "module m",
          "contains",
          "x",
          "=",
          ",",
          "::",
          "1.e",
          "\u00ef\u00bb\u00bf",
          "\0",
          "type ",
          "subroutine s",
          "target",
          "%");

  private static List<String> statements(String text, SourceForm form) {
    return new FortranFile(Source.of(text), form)
        .statements().stream().map(it -> it.body().rule() + ": " + it.spelling(it.tree())).toList();
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.oneOf(
        Arbitraries.of(PIECES).list().ofMaxSize(60).map(pieces -> String.join("", pieces)),
        Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(200));
  }

  @Provide
  Arbitrary<SourceForm> forms() {
    return Arbitraries.of(SourceForm.FREE, SourceForm.FIXED, SourceForm.LONG_FIXED);
  }

  @Property(seed = "19", tries = 400)
  void theTreeHasEveryByteAndNoPassFailsOnIt(
      @ForAll("texts") String text, @ForAll("forms") SourceForm form) {
    FortranFile file = new FortranFile(Source.of(text), form);
    String covered =
        file.top().stream()
            .flatMap(Construct::statements)
            .map(file.source()::text)
            .collect(joining());
    assertTrue(text.startsWith(covered), covered);
    assertEquals(
        List.of(),
        statements(
            text.substring(covered.length())
                .replaceFirst(covered.endsWith(";") ? "^[^\n]*" : "^", ""),
            form));
    for (FortranProgram program :
        List.of(
            new FortranProgram(file.source(), form),
            new FortranProgram(file.in(SourceForm.FLAT), SourceForm.FLAT))) {
      FortranPassTable.ALL.forEach(
          row -> row.pass().edits(program).forEach(program.file().source()::apply));
    }
  }

  @Test
  void bothFormsGiveTheSameStatements() {
    List<String> expected =
        List.of(
            "assignment: 10 x = 'a!;b' // y",
            "call: call f ( 1.e0 , 2 .and. z )",
            "directive: !$omp target map ( to : x )");
    assertEquals(
        expected,
        statements(
            "\u00ef\u00bb\u00bf10 x = 'a!&\r\n ! aside\r\n &;b' // y; call f(1.e0, & ! more\r\n 2.and.z)\r\n!$omp target &\r\n!$omp& map(to: x)",
            SourceForm.FREE));
    assertEquals(
        expected,
        statements(
            "C aside\n   10 X = 'a!\n     1;b' // Y\n\tCA\n\t1LL F(1.E0, 2.AND.Z) ! more\nC$OMP TARGET\nC$OMP& MAP(TO: X)\n",
            SourceForm.FIXED));
  }

  @Test
  void blanksMeanNothingInFixedForm() {
    String spaced =
        "      real*8 function f(x)\n      implicit none\n      integer i, count\n      do 10 i = 1, 5\n      call foo(i, 'a b')\n      count = 1000\n      do10i = 1.5\n      goto 10\n10    continue\n      print *, 'c d', 2Ha \n      end\n";
    String squeezed =
        "      REAL*8 FUNCTION F(X)\n      IMPLICITNONE\n      INTEGERI,COUNT\n      DO10I=1,5\n      CALL F O O(I,'a b')\n      COU NT = 1 000\n      DO 10 I = 1.5\n      GO TO 1 0\n1 0   CONTINUE\n      PRINT *, 'c d', 2Ha \n      E N D\n";
    List<String> statements = statements(squeezed, SourceForm.FIXED);
    assertEquals(statements(spaced, SourceForm.FIXED), statements);
    assertEquals(
        List.of("blockStart: do 10 i = 1 , 5", "call: call foo ( i , 'a b' )"),
        statements.subList(3, 5));
  }

  @Test
  void theBlanksInADirectivesNameAreOptional() {
    assertEquals(
        statements(
            "!$omp parallel do private(x)\n!$omp end parallel do\n!$acc end data\n",
            SourceForm.FREE),
        statements(
            "!$omp paralleldo private(x)\n!$omp endparalleldo\n!$acc enddata\n", SourceForm.FREE));
  }

  @Test
  void aDirectiveIsPairedWithItsEndWhateverItsClauses() {
    for (String clause : List.of("ordered", "copyin(/block/, z)", "reduction(.or.:m)")) {
      String text =
          "!$omp parallel do " + clause + "\ndo i = 1, 2\nend do\n!$omp end parallel do\n";
      assertEquals(1, new FortranFile(Source.of(text), SourceForm.FREE).top().size(), clause);
    }
  }

  @Test
  void columns73To80AreNoCodeWithoutAFlag() {
    String card = Strings.padEnd("      X = 1", 72, ' ') + "+ DC1.010A\n";
    assertEquals(List.of("assignment: x = 1"), statements(card, SourceForm.FIXED));
    assertEquals(
        List.of("assignment: x = 1 + y"),
        statements(card.replace("DC1.010A", "Y"), SourceForm.LONG_FIXED));
  }

  @Test
  void flangsPreprocessedOutputReadsAlikeInEveryForm() {
    String name = "a".repeat(59);
    String text = "#line \"./a.F\" 1\n      call f(" + name + "&\n#line 2\n     &z)\n";
    for (SourceForm form : List.of(SourceForm.FREE, SourceForm.FIXED, SourceForm.LONG_FIXED)) {
      assertEquals(List.of("call: call f ( " + name + "z )"), statements(text, form));
    }
  }

  @Test
  void anyByteMayBeInACommentAfterADirective() {
    for (SourceForm form : List.of(SourceForm.FREE, SourceForm.FIXED)) {
      for (char c = 0; c < 256; c++) {
        String comment = c == '\n' ? "" : "! \u00c3" + c + "ngstr";
        assertEquals(
            List.of("directive: !$omp barrier"),
            statements("!$omp barrier " + comment + "\n", form));
      }
    }
  }

  @Test
  void cudaFortranAndDoConcurrentKeepTheirSpelling() {
    String text =
        """
        attributes(global) launch_bounds(256, 2) subroutine k(a)
          attributes(device) :: a
          !$cuf kernel do(2)<<<*, (32, 4)>>> reduce(+:s)
          do concurrent(integer::i=1:n) local(t) reduce(+:s)
            call k<<<grid, block, 0, stream>>>(a[2])
          end do
        end
        """;
    FortranFile file = new FortranFile(Source.of(text), SourceForm.FREE);
    assertEquals(text, file.in(SourceForm.FREE).text());
    assertEquals(
        List.of(
            "unitStart",
            "attributeStatement",
            "directive",
            "blockStart",
            "call",
            "ending",
            "ending"),
        Lists.transform(file.statements(), it -> it.body().rule()));
  }

  @Test
  void noKeywordIsReserved() {
    assertEquals(
        List.of(
            "assignment",
            "assignment",
            "declaration",
            "blockStart",
            "divider",
            "unitStart",
            "logicalIf"),
        statements(
                "end = 1\nif(do) = 2\nreal function\ndo i = 1, n\ntype is (t)\npure real(8) function f(x) result(y)\nif (a) stop",
                SourceForm.FREE)
            .stream()
            .map(it -> it.replaceFirst(":.*", ""))
            .toList());
  }

  @Test
  void theGrammarCoversARealProgram() throws IOException {
    assertEquals(
        List.of(),
        statements(Files.readString(Path.of("examples/heat/heat.f90")), SourceForm.FREE).stream()
            .filter(it -> it.startsWith("opaque"))
            .toList());
  }

  @Test
  void aLongStatementIsContinuedInBothForms() {
    String line = "call f(" + "argument, ".repeat(20) + "'" + "text ".repeat(40) + "')";
    for (SourceForm form : List.of(SourceForm.FREE, SourceForm.FIXED)) {
      FortranFile file = new FortranFile(Source.of(line), SourceForm.FREE);
      String laidOut =
          new FortranFile(Source.of(""), form).render(file.statements().get(0).tokens(), 1);
      assertEquals(statements(line, SourceForm.FREE), statements(laidOut, form));
      assertTrue(
          laidOut.lines().allMatch(it -> it.length() <= (form == SourceForm.FIXED ? 72 : 132)),
          laidOut);
    }
  }
}
