package offcut.lang.c.analysis;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.c.names.Program;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits that would leave invalid code. */
class ValidityCheckTest {
  private static boolean isAllowed(String before, String after, boolean links) {
    Constraints constraints = new Constraints(false, true, links);
    return ValidityCheck.of(new Program(Source.of(after), constraints))
        .addsNothingTo(ValidityCheck.of(new Program(Source.of(before), constraints)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int f(int a) { if (a) return 1; return 0; } | int f(int a) { if (a) return 1; }
      int f() { return 0; }                       | f() { return 0; }
      int f() {} int g() { return 0; }            | int g() {}
      int g(); void f() { g(); }                  | void f() { g(); }
      void f() { int a; a++; }                    | void f() { { int a; } a++; }
      _Complex double a;                          | _Complex a;
      constexpr void g() {} constexpr void f() { g(); } | void g() {} constexpr void f() { g(); }
      void g(); constexpr void f(int a) { if (a) g(); } | void g(); constexpr void f() { if (1) { g(); } }
      void f() { f(); }                           | void f() { f() }
      """)
  void aNewErrorIsRefused(String before, String after) {
    assertFalse(isAllowed(before, after, false));
    assertTrue(isAllowed(after, after, false), "an error that the original has is allowed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"void g() {} void f() { g(); }", "void g(); int main() { g(); }"})
  void linkingNeedsMainAndDefinitions(String after) {
    String before = "void g() {} int main() { g(); }";
    assertFalse(isAllowed(before, after, true));
    assertTrue(isAllowed(before, after, false));
  }
}
