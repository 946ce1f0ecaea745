package offcut.lang.fortran;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.api.PassListing;
import offcut.lang.fortran.names.FortranProgram;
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

  private static String laidOut(String text) {
    return new FortranFile(Source.of(text), SourceForm.FREE).in(SourceForm.FREE).text();
  }

  private static List<String> candidatesOf(
      PassListing<FortranProgram> row, Source source, SourceForm form) {
    Source start =
        form == SourceForm.FLAT ? new FortranFile(source, SourceForm.FREE).in(form) : source;
    return row.pass()
        .edits(new FortranProgram(start, form))
        .map(start::apply)
        .filter(candidate -> !candidate.text().equals(start.text()))
        .map(it -> form == SourceForm.FLAT ? new FortranFile(it, form).in(SourceForm.FREE) : it)
        .map(Source::text)
        .filter(text -> !text.equals(laidOut(source.text())) || row.name().equals("drop-comments"))
        .distinct()
        .toList();
  }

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
                      List<String> candidates = candidatesOf(row, source, SourceForm.FLAT);
                      if (row.name().equals("drop-comments")) {
                        candidates = candidatesOf(row, source, SourceForm.FREE);
                      } else {
                        assertEquals(
                            candidates.stream().map(FortranGoldenTest::laidOut).toList(),
                            candidatesOf(row, source, SourceForm.FREE).stream()
                                .map(FortranGoldenTest::laidOut)
                                .filter(it -> !it.equals(laidOut(source.text())))
                                .distinct()
                                .toList(),
                            "a pass must do the same in any form");
                      }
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
