package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.lang.c.syntax.Lexer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** {@code offcut -- COMMAND}, on real crashes of real compilers. */
class CompilerIT {
  private static final String ICE = "internal compiler error";
  private static final String STRICT_C =
      "gcc-12 -fopenacc -fsyntax-only -Werror=implicit -Werror=return-type out/reduced.c";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private static String example(String name) {
    return Path.of("examples", name).toAbsolutePath().toString();
  }

  private static void assertAtMost(int tokens, String result) {
    assertTrue(Lexer.size(result).tokens() <= tokens, result);
  }

  @Test
  void aBackEndErrorIsReducedFromItsSourceWithIncludes() throws Exception {
    String result =
        offcut.reduce(
            "= stacksave",
            "-- clang++-19 -std=c++17 " + Offcut.NVPTX,
            example("stacksave/docking.cpp"));
    assertAtMost(60, result);
    assertFalse(result.contains("#include") || result.contains("<headers>"), result);
    assertEquals(
        0,
        offcut
            .execute("clang++-19 -fopenmp -fsyntax-only -Werror=return-type out/reduced.cpp")
            .status());
  }

  @Test
  void anInternalErrorOfGccIsReducedAndReported() throws Exception {
    String result =
        offcut.reduce(ICE, "--trace trace.json -- " + Offcut.GCC, example("gcc-acc-ice/nbody.c"));
    assertAtMost(25, result);
    assertEquals(0, offcut.execute(STRICT_C).status());

    JsonNode report = new ObjectMapper().readTree(offcut.read("out/report.json"));
    assertEquals("internal compiler error: Segmentation fault", report.get("signature").asText());
    assertEquals(
        "[\"gcc-12\",\"-fopenacc\",\"-S\",\"reduced.c\"]", report.get("command").toString());
    assertEquals(Lexer.size(result).tokens(), report.get("tokens").asInt());
    assertEquals(report.get("tests").asInt(), sum(report, "tests"));
    assertEquals(
        report.get("tokens_before").asInt() - report.get("tokens").asInt(),
        sum(report, "tokens_removed"));
    assertEquals(
        report.get("tests").asInt(),
        new ObjectMapper().readTree(offcut.read("trace.json")).findValues("verdict").size());
    assertArrayEquals(new String[0], offcut.folder().resolve("tmp").toFile().list());
  }

  private static int sum(JsonNode report, String field) {
    return report.get("passes").findValues(field).stream().mapToInt(JsonNode::asInt).sum();
  }

  @Test
  void aSegfaultIsKnownByItsFrames() throws Exception {
    offcut.write(
        "a.c",
        """
        int spare(int a) { return a + 1; }
        void count(int *bins, int n) {
        #pragma omp taskgroup task_reduction(+ : bins[0:n])
          for (int i = 0; i < n; ++i) {
        #pragma omp task in_reduction(+ : bins[0:n])
            bins[i]++;
          }
        }
        """);
    assertFalse(
        offcut.reduce("EmitDeclRefLValue", "-- clang-22 -fopenmp -O1 -S a.c").contains("spare"));
    assertTrue(offcut.read("out/report.json").contains("crash in clang::CodeGen::"));
  }

  @Test
  void aFailureThatOnlyTheDeviceSeesKeepsTheDevicesView() throws Exception {
    offcut.write(
        "src/order.h",
        "#ifdef __NVPTX__\n#define ORDER __ATOMIC_ACQUIRE\n#else\n#define ORDER __ATOMIC_RELAXED\n#endif\n");
    offcut.write(
        "src/a.c",
        "#include \"order.h\"\nvoid f(int *p) {\n#pragma omp target\n  p[1] = __atomic_load_n(p, ORDER);\n}\n");
    assertFalse(
        offcut.reduce("\"acquire\"", "-- clang-22 " + Offcut.NVPTX + " src/a.c").contains("ORDER"));
  }

  @Test
  void whenPreprocessingWillNotDoHeadersAreResolvedInBulk() throws Exception {
    offcut.write(
        "both.h",
        """
        #ifndef BOTH_H
        #define BOTH_H
        #define UNUSED 1
        #define LOAD(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
        #ifdef __NVPTX__
        #define VALUE(p) (LOAD(p) + __nvvm_read_ptx_sreg_tid_x())
        #else
        #define VALUE(p) 0
        #endif
        #endif
        """);
    offcut.write(
        "a.c",
        "#include \"both.h\"\n// offcut: keep\nvoid f(int *p) {\n#pragma omp target\n  p[1] = VALUE(p);\n}\n// offcut: end\n");
    String result = offcut.reduce("\"acquire\"", "-- clang-22 " + Offcut.NVPTX + " a.c");
    assertFalse(
        result.contains("#include") || result.contains("UNUSED") || result.contains("BOTH_H"),
        result);
    assertTrue(result.contains("p[1] = VALUE(p);"), result);
  }

  @Test
  void aCommandThatLinksKeepsMainAndItsDefinitions() throws Exception {
    offcut.write(
        "a.c",
        Offcut.ARRAY_REDUCTION + "int main(void) { double v[1] = {1}; sum(unrelated(0), v); }\n");
    offcut.reduce(ICE, "-- gcc-12 -O1 -fopenacc -o a.out a.c");
    assertEquals(0, offcut.execute("gcc-12 -o linked out/reduced.c").status());
  }

  @Test
  void keptLinesStayAndOtherNamesCanBeHidden() throws Exception {
    String kept = "// offcut: keep\nint   marker = 1 + 1; /* mine */\n// offcut: end\n";
    offcut.write("a.c", kept + Offcut.ARRAY_REDUCTION);
    String result = offcut.reduce(ICE, "--rename -- " + Offcut.GCC + " a.c");
    assertTrue(result.contains(kept), result);
    assertFalse(result.contains("total") || result.contains("sum"), result);
  }

  @Test
  void onlyTheChosenPassesRun() throws Exception {
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    String result =
        offcut.reduce(
            ICE,
            "--only drop-clause,delete-unused --skip delete-unused --match Segm.*fault -- "
                + Offcut.GCC
                + " a.c");
    assertTrue(result.contains("unrelated") && !result.contains("num_gangs"), result);
  }

  @Test
  void aFileAsWindowsSavesItGivesTheSameResult() throws Exception {
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    String options = "--only delete-unused,drop-clause,delete-statement -- " + Offcut.GCC;
    String clean = offcut.reduce(ICE, options, "a.c");
    MoreFiles.deleteRecursively(
        offcut.folder().resolve("out"), RecursiveDeleteOption.ALLOW_INSECURE);
    String saved =
        "\u00ef\u00bb\u00bf// caf\u00e9\r\n" + Offcut.ARRAY_REDUCTION.replace("\n", "\r\n");
    offcut.write("it's here/$a b.c", saved);
    assertEquals(clean, offcut.reduce(ICE, options, "-DTEXT='$(touch x)`y`", "it's here/$a b.c"));
    assertEquals(saved, offcut.read("it's here/$a b.c"));
  }

  @Test
  void aShortcutThatMisleadsIsDropped() throws Exception {
    // The wrapper hides the crash when 'unrelated' is gone, but the jobs run without it do not.
    offcut.script(
        "cc",
        "case \"$*\" in *'-###'*) ;; *) grep -q unrelated a.c reduced.c 2>/dev/null || exit 0 ;; esac\nexec gcc-12 \"$@\"");
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    assertTrue(
        offcut
            .reduce(ICE, "--only delete-unused -- ./cc -O1 -fopenacc -S a.c")
            .contains("unrelated"));
  }

  @TestFactory
  Stream<DynamicTest> eachExampleResultStillFails() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("examples"))) {
      return folders.filter(folder -> Files.exists(folder.resolve("case.json"))).toList().stream()
          .map(
              folder ->
                  DynamicTest.dynamicTest(
                      folder.toString(),
                      () -> {
                        JsonNode facts =
                            new ObjectMapper().readTree(folder.resolve("case.json").toFile());
                        String name =
                            "reduced."
                                + MoreFiles.getFileExtension(Path.of(facts.get("source").asText()));
                        offcut.write(name, Files.readString(folder.resolve(name)));
                        if (facts.has("test")) {
                          String test =
                              facts
                                  .get("test")
                                  .asText()
                                  .replace("{input}", name)
                                  .replace("{command}", facts.get("compile").asText() + " " + name);
                          assertEquals(0, offcut.execute("sh -c", test).status());
                          return;
                        }
                        // A program that fails only on a GPU must at least build under the good
                        // command.
                        Offcut.Run run =
                            offcut.execute(
                                facts.path(facts.has("needs") ? "good" : "compile").asText()
                                    + " "
                                    + name);
                        if (facts.has("needs")) {

                          assertEquals(0, run.status(), run.err());
                          return;
                        }
                        String output = run.err();
                        assertTrue(
                            Pattern.compile(facts.get("match").asText()).matcher(output).find(),
                            output);
                      }));
    }
  }
}
