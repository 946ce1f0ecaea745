package offcut.lang.fortran;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.fortran.passes.FortranPassTable;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Like the test of C's passes: a file for each has an input, and every candidate that it makes of
 * that.
 */
class FortranGoldenTest {
  private static final String SEPARATOR = "! ---- becomes\n";

  @TestFactory
  Stream<DynamicTest> everyPassMakesItsGoldenCandidates() {
    return FortranPassTable.ALL.stream()
        .map(
            row ->
                DynamicTest.dynamicTest(
                    row.name(),
                    () -> {
                      Path fixture =
                          Path.of("src/test/resources/passes/fortran", row.name() + ".txt");
                      Source source =
                          Source.of(
                                  Splitter.on(SEPARATOR)
                                      .splitToList(Files.readString(fixture))
                                      .get(0))
                              .verbatim();
                      List<String> candidates =
                          row.pass()
                              .edits(new FortranFile(source, SourceForm.FREE))
                              .map(edit -> source.apply(edit).text())
                              .filter(text -> !text.equals(source.text()))
                              .distinct()
                              .toList();
                      assertFalse(
                          candidates.isEmpty(), "the fixture must give the pass something to do");
                      String actual =
                          source.text() + SEPARATOR + String.join(SEPARATOR, candidates);
                      if ("write".equals(System.getProperty("golden"))) {
                        Files.writeString(fixture, actual);
                      }
                      assertEquals(Files.readString(fixture), actual);
                    }));
  }
}
