package offcut.lang.c.passes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.edit.Renaming;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.delete.ReduceConditionals;
import offcut.lang.c.passes.rewrite.DropParameter;
import offcut.lang.c.passes.rewrite.ReduceMacros;
import offcut.lang.c.passes.rewrite.RepairReturnTypes;
import org.junit.jupiter.api.Test;

/** Layout, names and bulk preprocessing. */
class PolishTest {
  private static Program program(String text) {
    return new Program(Source.of(text), new Constraints(true, true, false));
  }

  private static String renamed(String text, boolean all) {
    return Source.of(text).apply(Edit.all(Renaming.edits(program(text), all).stream())).text();
  }

  @Test
  void ourOwnLayoutIsReadable() {
    String text =
        "template<class T>struct A{T*p;};void f(A<A<int>>&a,int n){\n  #pragma omp target map(to:n)\nif(n<1)n=-n*2;else{g(a.p[0],(int)n++);}}";
    assertEquals(
        """
        template <class T> struct A {
          T *p;
        };
        void f(A<A<int>> &a, int n) {
        #pragma omp target map(to : n)
          if (n < 1)
            n = -n * 2;
          else {
            g(a.p[0], (int)n++);
          }
        }
        """,
        Source.of(text).apply(Layout.readable(program(text))).text());
  }

  @Test
  void plainLayoutDropsWhatIsNoCodeButForKeptLines() {
    String kept = "// offcut: keep\nint   k; /* why */\n// offcut: end";
    Source source =
        Source.of(
            "\u00ef\u00bb\u00bf# 1 \"a.c\"\r\nint a; // note\r\n#define B \\\r\n  1\r\n"
                + kept
                + "\n");
    assertEquals("int a;\n#define B 1\n" + kept + "\n", source.apply(Layout.plain(source)).text());
  }

  @Test
  void aFunctionWithNoReturnBecomesVoid() {
    String text = "int *spin() { for (;;); } int one() { return 1; } int other(); int main() {}";
    assertEquals(
        text.replace("int *spin", "void spin"),
        Source.of(text).apply(RepairReturnTypes.voidWithoutReturn(program(text))).text());
  }

  @Test
  void onlyLibraryNamesAreRenamed() {
    assertEquals(
        "template <class Tp> Tp mine(Tp a, Tp x) { return __builtin_abs(a); }",
        renamed(
            "template <class _Tp> _Tp mine(_Tp __x, _Tp x) { return __builtin_abs(__x); }", false));
  }

  @Test
  void aLibraryNameDoesNotBecomeAKeyword() {
    assertEquals("int a;", renamed("int __new;", false));
  }

  @Test
  void allNamesButMainCanBeRenamed() {
    assertEquals(
        "struct A { int a; } b; int main() { return b.a; }",
        renamed("struct Secret { int field; } hidden; int main() { return hidden.field; }", true));
  }

  @Test
  void conditionalsStayOnlyWhereViewsDiffer() {
    String text = "#if A\nint a;\n#else\nint b;\n#endif\n#ifdef DEVICE\nint d;\n#endif\n";
    String first = "#pragma offcut_branch " + text.indexOf("#else") + "\n";
    String second = first + "#pragma offcut_branch " + text.indexOf("#ifdef") + "\n";
    assertEquals(
        "int b;\n#ifdef DEVICE\nint d;\n#endif\n",
        Source.of(text)
            .apply(new ReduceConditionals(program(text)).resolve(List.of(first, second)))
            .text());
  }

  @Test
  void aMacroWhoseNameIsPastedTogetherSurvivesExpansion() {
    Source source =
        Source.of(
            """
            #define GLUE2(a, b) a##b
            #define GLUE(a, b) GLUE2(a, b)
            #define SIDE GPU
            #define WIDTH_GPU 32
            #define SPARE 1
            int width = GLUE(WIDTH_, SIDE);
            """);
    for (int layer = 0; layer < 8; layer++) {
      source = source.apply(new ReduceMacros(program(source.text())).expandAll());
    }
    assertEquals("int width = 32;", source.text().strip());
  }

  @Test
  void aVirtualFunctionLosesAParameterWithItsOverriders() {
    Program program =
        program(
            "struct A { virtual void f(int); }; struct B : A { void f(int) override; }; void g(A *a) { a->f(1); }");
    assertTrue(
        new DropParameter(true)
            .edits(program)
            .map(edit -> program.source().apply(edit).text())
            .anyMatch(
                "struct A { virtual void f(); }; struct B : A { void f() override; }; void g(A *a) { a->f(); }"
                    ::equals));
  }
}
