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
      void f(int *p) { *p = 1; }                  | void f(int p) { *p = 1; }
      void f(int **p, int i) { p[i][i]++; }       | void f(int *p, int i) { p[i][i]++; }
      void f(long *p) { *p = *p / 2; }            | void f(long *p) { *p = p / 2; }
      void f(long *p) { *p = *p; }                | void f(long *p) { p = *p; }
      struct S { int a; } s; int i = s.a;         | int s; struct S { int a; }; int i = s.a;
      int a[1];                                   | int a[0];
      void f(int i) { ++i; }                      | void f() { ++0; }
      void f(int *p, int i) { p[i]; }             | void f(int *p) { p[p]; }
      void g(); constexpr void f(int a) { if (!a) g(); } | void g(); constexpr void f() { if (!0) g(); }
      void g(); constexpr void f() { g(); } constexpr void h(int a) { if (a) f(); } | void g(); constexpr void f() { g(); } constexpr void h() { f(); }
      int f(int a) { return a % 2; }              | int f(int a) { return a % 0; }
      __global__ void k(int *p) { *p = 1; }       | __global__ int k() { return 1; }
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "omp for\n;",
        "acc loop\nfor (; i < 2; i++);",
        "omp simd\nfor (i = 0; 1; i++);",
        "omp parallel reduction(i)\n;"
      })
  void aDirectiveKeepsItsForm(String after) {
    String program = "void f(int i) {\n#pragma %s\n}";
    String before =
        program.formatted("omp parallel for reduction(+ : i)\nfor (i = 0; i < 2; i++);");
    assertFalse(isAllowed(before, program.formatted(after), false));
    assertTrue(
        isAllowed(before, program.formatted("omp for\nfor (int j{0}; j != i; j += 2);"), false));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "void f(int i, int *p) { i[p] = 1; p = 0; p = p + i; i = p - p; i = p == p; }",
        "void f(int *p) { bool b; b = p; }",
        "void f() { float v __attribute__((vector_size(16))); v[0] = 1; }",
        "void f(int *p) { auto q = p; *q = 1; }",
        "struct S { int operator*(int *); }; void f(S s, int *p) { s * p; }",
        "void f(int &r, int *&p, int a[2][2]) { p = &r; *a[1] = *p; }"
      })
  void validUsesOfPointersAreAllowed(String after) {
    assertTrue(isAllowed("", after, false));
  }
}
