package offcut.lang.c.types;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import offcut.core.Source;
import offcut.core.Text;
import offcut.exec.local.LocalSite;
import offcut.exec.local.Sites;
import offcut.lang.api.Constraints;
import offcut.lang.c.include.Preprocessor;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.toolchain.Compiler;
import offcut.toolchain.FamilyTable;
import offcut.toolchain.command.Command;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each family's front end tells the same types and constants. */
class FactsIT {
  private static final String CODE =
      """
      #include <cstdint>
      #include <vector>
      template <class T> struct Traits { typedef T *pointer; static constexpr int size = sizeof(T); };
      template <class Real, int N> struct Series {
        __attribute__((always_inline)) Real at(const std::vector<Real> &v, std::size_t n) const {
          Real scratch[n + 1];
          typename Traits<Real>::pointer p = scratch;
          auto each = [&](auto item) { return item; };
          for (int k = 0; k < Traits<Real>::size; ++k) p[k] = v[k] + each(std::uint8_t(N));
          return *p;
        }
      };
      template <class T> void never(T) {}
      double f() { return Series<double, 3>().at({}, 1) + Series<float, 4>().at({}, 2); }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"clang++-16", "clang++-22", "g++-12", "nvcc -x cu"})
  void eachInstantiationHasItsOwnAnswers(String compiler) throws Exception {
    Files.writeString(folder.resolve("a.cpp"), CODE);
    Command command = FamilyTable.parse(Text.words(compiler + " -std=c++17 -w -c a.cpp"), folder);
    try (LocalSite site = Sites.local()) {
      Preprocessor headers =
          new Preprocessor(Compiler.ask(command, site, Duration.ofMinutes(5)), Source.of(CODE));
      Program program =
          new Program(headers.inView(0).orElseThrow(), new Constraints(true, true, false));
      Facts facts = Facts.of(program);
      facts
          .ask(
              List.of(function(program, "at"), function(program, "never")),
              Optional.of(headers.frontEnd(0)))
          .await();

      assertEquals(
          List.of(
              "const double & double * unsigned char 8 24",
              "const float & float * unsigned char 4 24"),
          facts.instancesOf(function(program, "at")).stream()
              .map(
                  one ->
                      String.join(
                          " ",
                          spell(one.typeOf(own(program, Kind.SUBSCRIPT, "v [ k ]"))),
                          spell(
                              one.typeOf(
                                  own(
                                      program,
                                      Kind.NAMED_TYPE,
                                      "typename Traits < Real > :: pointer"))),
                          spell(one.typeOf(own(program, Kind.DECLARATOR, "item"))),
                          one.valueOf(own(program, Kind.NAME, "Traits < Real > :: size"))
                              .orElseThrow()
                              .toString(),
                          Long.toString(
                              one.typeOf(own(program, Kind.DECLARATOR, "& v"))
                                  .orElseThrow()
                                  .size())))
              .toList());
      assertEquals(List.of(), facts.instancesOf(function(program, "never")));
    }
  }

  private static String spell(Optional<CType> type) {
    return type.orElseThrow().declare(type.get().core(), "");
  }

  private static Node own(Program program, Kind kind, String spelling) {
    return program
        .ownCode()
        .nodes(kind)
        .filter(node -> node.spelling().equals(spelling))
        .findFirst()
        .orElseThrow();
  }

  private static Node function(Program program, String name) {
    return program
        .ownCode()
        .functions()
        .filter(it -> it.name().filter(own -> own.startsWith(name)).isPresent())
        .findFirst()
        .orElseThrow()
        .node();
  }
}
