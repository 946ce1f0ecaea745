package offcut.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.check.FaultVerdict;
import offcut.core.Bundle;
import offcut.core.Markdown;
import offcut.core.ShellWords;
import offcut.core.Source;
import offcut.core.Text;
import offcut.detect.kind.FailureKindTable;
import offcut.exec.Step;
import offcut.experiment.LongestSections;
import offcut.experiment.ReducedCase;
import offcut.experiment.Transcript;
import offcut.lang.LanguageTable;
import offcut.lang.api.Constraints;
import offcut.oracle.Failure;
import offcut.oracle.InterestingnessTest;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import offcut.toolchain.message.Excerpts;
import offcut.toolchain.message.Signature;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportPageTest {
  private static InterestingnessTest test(String line, Signature signature) {
    Command command = FamilyTable.parse(ShellWords.split(line));
    Failure failure = new Failure(FailureKindTable.named("tool-fails"), new Diagnosis(signature));
    return new InterestingnessTest(
        Optional.of(command),
        Bundle.of(command.sources()),
        Map.of(),
        List.of(Step.trusted(command.arguments())),
        Optional.empty(),
        failure,
        Optional.empty(),
        Duration.ofSeconds(1));
  }

  private static Transcript printing(String output) {
    return new Transcript(output, Optional.empty(), "");
  }

  private static String query(InterestingnessTest test, String output) {
    return Headline.query(
        new ReducedCase(
            Source.of("int cells;"),
            "reduced.c",
            LanguageTable.forFile("a.c"),
            new Constraints(false, true, false),
            test,
            printing(output),
            1,
            List.of(),
            List.of(),
            FaultVerdict.unknown("nothing was checked"),
            Map.of()),
        List.of());
  }

  @Test
  void aVagueMessageIsSearchedForWithWhatTheCompilerHasMadeUp() {
    String output = "ptxas a.o, line 9; error   : Unknown symbol '__nvptx_stacks$1'";
    InterestingnessTest test = test("gcc -fopenmp a.c", Diagnosis.of(output, 1).signature());
    assertTrue(
        query(test, output).startsWith("Unknown+symbol+__nvptx_stacks"), query(test, output));
    output = "ptxas a.o, line 9; error   : Unknown symbol 'mine$1'";
    test = test("gcc -fopenmp a.c", new Signature.Message("Unknown symbol 'NAME'"));
    assertEquals("Unknown+symbol+OpenMP", query(test, output));
  }

  @Test
  void aUsersNameIsShownInAnyQuotesAndIsNotSearchedFor() {
    String output = "Error: List item \u2018cells\u2019 is not permitted in map clause at (1)";
    Signature signature = Diagnosis.of(Text.encode(output), 1).signature();
    assertTrue(OwnWords.withoutMasks(signature, output).endsWith("at (1)"));
    assertTrue(query(test("gfortran a.f90", signature), output).startsWith("List+item+is+not"));
  }

  @Test
  void aPageFitsAnIssueWhateverItHolds() {
    InterestingnessTest test =
        test(
            "clang -DX=" + "y".repeat(100_000) + " -c a.c",
            new Signature.Abort("", "z".repeat(100_000)));
    String ticks = "`".repeat(100_000);
    String noise = Excerpts.trim((ticks + "\n").repeat(100));
    ReducedCase reduced =
        new ReducedCase(
            Source.of(ticks),
            "reduced.c",
            LanguageTable.forFile("a.c"),
            new Constraints(false, true, false),
            test,
            new Transcript(noise, Optional.empty(), ticks),
            1,
            List.of(),
            List.of(),
            FaultVerdict.unknown("nothing was checked"),
            Map.of());

    String page = ReportPage.of(reduced, LongestSections.of(reduced, ticks), List.of(), List.of());

    assertTrue(page.length() <= 65_536, () -> page.length() + " characters");
    assertTrue(page.contains("The whole is in `attachment.zip`"));
  }

  @Test
  void aCompilersMessageIsSearchedForWhateverItsFirstWord() {
    InterestingnessTest test =
        test("gcc -fopenmp -c a.c", new Signature.Message("the size of NAME is too large"));

    assertEquals(
        "[OpenMP] the size of ... is too large", Headline.title(test, printing(""), List.of()));
    assertEquals("the+size+of+is+too+large", query(test, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      ~~                   | unresolved symbol lost
      a.c:(.text+0x5):     | undefined reference to `lost'
      ptxas error   :      | Entry function '_Z1kPf' uses too much data (0x10000 bytes, 0xc000 max)
      a.c:1:1: error:      | stack frame size (131088) exceeds limit (131056) in function 'k'
      a.hip:2:1: error:    | unsupported call to _Z1fv
      """)
  void aTitleHasTheToolsOwnWords(String place, String words) {
    String output = "a.c: In function 'f':\n" + (place + " " + words).strip() + "\n1 error\n";
    InterestingnessTest test = test("gcc a.c", Diagnosis.of(output, 1).signature());

    assertEquals(Markdown.text(words), Headline.title(test, printing(output), List.of()));
  }

  @Test
  void aSymbolIsSearchedForInTheLinkersWords() {
    String output = "unresolved symbol lost";
    InterestingnessTest test = test("gcc a.c", Diagnosis.of(output, 1).signature());

    assertEquals("unresolved+symbol+lost", query(test, output));
  }

  @Test
  void anExceptionsTitleHasItsText() {
    InterestingnessTest test =
        test("g++ a.c", new Signature.Abort("SIGABRT", "terminate called what(): row N is empty"));

    assertEquals(
        "SIGABRT: terminate called what(): row 12 is empty",
        Headline.title(test, printing("terminate called\n  what():  row 12 is empty"), List.of()));
  }

  @Test
  void aPathIsHiddenWhateverItsFoldersAreCalled(@TempDir Path home) throws IOException {
    Path odd = Files.createDirectories(home.resolve("Bob's v1.x -old: a, b"));
    Files.createFile(home.resolve("run"));

    assertEquals(
        "h.h:1: \"g.h\" -Iinc run data/a.txt",
        PrivatePaths.hide(
            odd
                + "/h.h:1: \"/home/u/Gone Project/g.h\" -I"
                + odd
                + "/inc "
                + home
                + "/run data/a.txt",
            List.of(home)));
  }

  @Test
  void offcutsOwnWordsAreNotSearchedFor() {
    InterestingnessTest test = test("gcc -fopenmp a.c", new Signature.WrongOutput(true));

    assertEquals(
        "[OpenMP] The program's output differs from the reference's",
        Headline.title(test, printing(""), List.of()));
    assertEquals("OpenMP+wrong+code", query(test, ""));
  }

  @Test
  void aCrashIsTitledByItsFirstNamedFrame() {
    InterestingnessTest test =
        test("clang -c a.c", new Signature.Crash(List.of("libLLVM.so", "llvm::f", "llvm::g")));

    assertEquals("Crash in llvm::f", Headline.title(test, printing(""), List.of()));
  }

  @Test
  void privatePathsLoseAllButTheirLastName() {
    assertEquals(
        "clang -Iinclude a.h:3: b.o 'x.c' /usr/include/tmp/c.h /tmpfs/d",
        PrivatePaths.hide(
            "/home/u/llvm/bin/clang -I/home/u/p/include /tmp/offcut-1/2/work/a.h:3: /var/tmp/b.o '/data/my project/x.c' /usr/include/tmp/c.h /tmpfs/d",
            List.of(Path.of("/data/my project"))));
  }
}
