package offcut.lang.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import offcut.core.Oracle;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.lang.api.Constraints;
import offcut.lang.api.Language;
import offcut.lang.api.PassOptions;
import offcut.lang.api.Reducer;
import offcut.reduce.Fakes;
import offcut.search.BestResult;
import offcut.search.Search;
import offcut.search.Tester;
import offcut.toolchain.Compilers;
import offcut.toolchain.FamilyTable;
import org.junit.jupiter.api.Test;

/** What offcut itself does to IR, where no llvm-reduce comes with the compiler. */
class IrLanguageTest {
  private static final Language IR = new IrLanguage();

  @Test
  void aCommentIsNoTokenAndANameIsOne() {
    assertEquals(
        7, IR.size("; all of this is a comment\n%a.1 = add i32 %\"x\" 1 ; and this").tokens());
  }

  @Test
  void aFunctionEndsAsTheOneInstructionThatFails() throws InterruptedException {
    String ir =
        """
        define void @f(i128 %a, ptr %p) {
          %sum = add i128 %a, 1 ; idle, in \u00c3\u0085ngstr
          %q = sdiv i128 %a, %a
          store i128 %q, ptr %p, align 16
          ret void
        }
        ; \u00c3\u0085ngstr
        """;
    Oracle fails =
        candidate ->
            candidate
                    .text()
                    .matches(
                        "(?s)define \\w+ @f\\(i128 %a.*= sdiv i128 %a, %a\n.*(store|ret) i128 %\\w+.*}.*")
                ? new Verdict.Reproduces()
                : new Verdict.Rejected();
    BestResult best = new BestResult(IR.read(ir), IR::size, (source, size, passes, removed) -> {});
    Fakes.Notes notes = new Fakes.Notes();
    Reducer reducer =
        IR.newReducer(
            new PassOptions(List.of(), false, false, false), request -> Fakes.exit(0), notes);
    reducer.prepareFor(Compilers.of(FamilyTable.parse(Text.words("/nowhere/llc a.ll"))));
    try (Tester tester = new Tester(1, IR::size, test -> {})) {
      reducer.reduce(new Search(tester, fails, best), new Constraints(false, true, false));
    }
    assertEquals(
        "define i128 @f(i128 %a) {\n  %result = sdiv i128 %a, %a\n  ret i128 %result\n}\n",
        best.source().text());
    assertTrue(notes.all().get(0).startsWith("Without llvm-reduce"), notes::toString);
  }
}
