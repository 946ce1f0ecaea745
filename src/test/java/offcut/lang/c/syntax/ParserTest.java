package offcut.lang.c.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import offcut.core.Source;
import offcut.lang.marker.LineMarkers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the grammar covers, and what it makes of it. */
class ParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      NAMESPACE           | namespace a::b { int c; }            | namespace a::b { int c; } int d;
      MEMBER_INITIALIZER  | m(i)                                 | struct A { A(int i) : m(i), n{2} {} int b : 3; };
      CONCEPT             | template <class T> concept C = requires(T t) { t + 1; }; | template <class T> concept C = requires(T t) { t + 1; };
      CONSTRAINT          | requires C<T>                        | template <class T> requires C<T> void f(T) {}
      TEMPLATE_ARGUMENTS  | <B<int>, (1 > 2)>                    | template <class> struct B; A<B<int>, (1 > 2)> a;
      BINARY              | a < b && c > d                       | bool e = a < b && c > d;
      BINARY              | a + b * c                            | int e = a + b * c;
      LAMBDA              | [&, n = 1](int i) mutable -> int { return i; } | auto f = [&, n = 1](int i) mutable -> int { return i; };
      CAST                | (T *)p                               | void f() { q = (T *)p; }
      NESTED              | (*handler)                           | typedef void (*handler)(int);
      BINDINGS            | [k, v]                               | void f() { a[i] = 1; for (const auto &[k, v] : m) {} }
      BLOCK               | { int t = 1; t; }                    | int a = ({ int t = 1; t; });
      ATTRIBUTE_ITEM      | aligned(16)                          | int a __attribute__((aligned(16), unused));
      ASM_STATEMENT       | asm volatile("nop" : "=r"(a));       | void f() { asm volatile("nop" : "=r"(a)); }
      LAUNCH              | k<int><<<g, b>>>(p)                  | template <class T> __global__ void k(T *); void f() { k<int><<<g, b>>>(p); }
      LOOP                | do a--; while (a);                   | void f() { do a--; while (a); while (b) {} }
      DESIGNATED          | .x = 1                               | struct P p = {.x = 1, [2] = 3};
      """)
  void findsTheConstruct(Kind kind, String expected, String text) {
    Tree tree = Tree.parse(text);
    assertEquals(0, tree.opaqueTokens());
    assertEquals(expected, tree.nodes(kind).get(0).text());
  }

  @Test
  void readsDirectivesDownToTheirItems() {
    Tree tree =
        Tree.parse(
            """
        void f() {
        #pragma omp target teams distribute parallel for if(n > 1) \\
            map(always, to : a[0:n], b) reduction(+ : s) schedule(static, 2)
          for (;;) {}
        #pragma acc update self(c)
        }
        """);
    assertEquals(0, tree.opaqueTokens());
    assertEquals(
        List.of("target teams distribute parallel for", "update"), texts(tree, Kind.CONSTRUCT));
    assertEquals(
        List.of("n > 1", "a[0:n]", "b", "s", "static", "2", "c"), texts(tree, Kind.CLAUSE_ITEM));
    assertEquals(List.of("always", "to", "+"), texts(tree, Kind.MODIFIER));
    assertEquals(1, tree.nodes(Kind.DIRECTED).size());
  }

  @ParameterizedTest
  @CsvSource({
    "target_update, from(a), 0",
    "target_enter_data, map(to : a), 0",
    "target_exit_data, map(from : a), 0",
    "target_data, map(a), 1",
    "cancellation_point for, if(a), 0",
    "begin declare_target, device_type(any), 0",
    "declare_target, link(a), 0",
    "groupprivate(a), device_type(any), 0"
  })
  void readsTheSpellingsOfOpenMp6(String construct, String clause, int attached) {
    String line = "\n#pragma omp " + construct + " " + clause + "\n";
    Tree tree = Tree.parse("void f() {" + line + "g();" + (attached == 0 ? line : "") + "}");
    assertEquals(0, tree.opaqueTokens());
    assertEquals(construct, texts(tree, Kind.CONSTRUCT).get(0));
    assertEquals(clause, texts(tree, Kind.CLAUSE).get(0));
    assertEquals(attached, tree.nodes(Kind.DIRECTED).size());
  }

  @Test
  void whatIsNotCoveredSpoilsOnlyItsOwnStatement() {
    Tree tree = Tree.parse("void f() { a = 1; @ b; c = 2; }");
    assertEquals(List.of("@ b;"), texts(tree, Kind.OPAQUE));
    assertEquals(3, tree.opaqueTokens());
  }

  @Test
  void deepNestingIsLeftFlat() {
    ParserPropertyTest.assertPrintsBack(
        "int a = " + "(".repeat(50_000) + "1" + ")".repeat(50_000) + ";");
  }

  @Test
  void commentsAndLineMarkersAreNoTokens() {
    assertEquals(5, Lexer.size("# 1 \"a.c\" 3\nchar /* ; */ s = R\"x(\")x\"; // ;\n").tokens());
  }

  @Test
  void lineMarkersTellHeadersFromTheMainFile() {
    String text = "# 1 \"m.c\"\n# 1 \"h.h\" 1\nint h;\n# 2 \"m.c\" 2\nint m;\n";
    Source source = LineMarkers.read(text);
    assertEquals(
        List.of(true, false),
        Tree.parse(text).nodes(Kind.DECLARATION).stream().map(source::isLibrary).toList());
  }

  private static List<String> texts(Tree tree, Kind kind) {
    return tree.nodes(kind).stream().map(Node::text).toList();
  }
}
