package offcut.lang.fortran.names;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Iterables;
import offcut.core.Source;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import offcut.lang.fortran.syntax.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which declaration a name means. */
class SymbolsTest {
  private static final String MODULES =
      """
      module a
      private
      public :: x
      real x, y
      end
      module b
      real x, y
      end
      module c
      use b
      end
      """;

  /** The declaration is statement 4 for a's names, 7 for b's, and 0 stands for none. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          use a                      | x | 4
          use a; use c               | y | 7
          use a, only: x; use b      | y | 7
          use b, only: y             | x | 0
          use c, only: z => x        | z | 7
          use b, z => x; use a       | x | 4
          use a; block; real x       | x | 14
          """)
  void aNameComesThroughOnlyListsRenamesAndPublicNames(String uses, String name, int statement) {
    FortranFile file =
        new FortranFile(Source.of(MODULES + uses + "\nprint *, " + name), SourceForm.FREE);
    Statement print = Iterables.getLast(file.statements());
    int found =
        new Symbols(file)
            .in(print, 0, 4).stream()
                .flatMap(use -> use.symbol().listings().stream())
                .filter(it -> it.statement().is("declaration"))
                .mapToInt(it -> it.statement().index() + 1)
                .findFirst()
                .orElse(0);
    assertEquals(statement, found);
  }
}
