package offcut.cli;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import offcut.core.ShellWords;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report, {@code report} and {@code check}, on real failures. */
class ReportIT {
  /** Dies in the NVPTX back end of clang 19, and not in that of clang 22. */
  static final String STACKSAVE =
      """
      int count;
      void use(void *);
      __attribute__((always_inline)) inline void scratch(void) {
        for (; count;)
          use(__builtin_alloca(1));
      }
      int spare(void) { return 1; }
      void score(void) {
      #pragma omp target
        scratch();
      }
      """;

  /** Its division needs a library call that the AMDGPU back end of clang 16 cannot make. */
  private static final String WIDE_DIVISION =
      """
      int main(int argc, char **argv) {
        __int128 x = argc, y = argc;
      #pragma omp target map(x) firstprivate(y)
        x = x / y;
      }
      """;

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private Offcut.Run reduce(String line, String... more) throws Exception {
    Offcut.Run run = offcut.run("-o out " + line, more);
    assertEquals(0, run.status(), run.err());
    return run;
  }

  private JsonNode figures() throws IOException {
    return offcut.json("out/report.json");
  }

  private String outcome(String value) throws IOException {
    return Streams.stream(figures().get("matrix"))
        .filter(cell -> cell.get("value").asText().equals(value))
        .map(cell -> cell.get("outcome").asText())
        .findFirst()
        .orElse("left out");
  }

  private static List<String> texts(JsonNode array) {
    return Streams.stream(array).map(JsonNode::asText).toList();
  }

  /** Runs shell lines on a source in a folder of their own. */
  private Offcut.Run replay(List<String> lines, String name, String source) throws Exception {
    Offcut elsewhere = new Offcut(Files.createTempDirectory(offcut.folder(), "claim"));
    elsewhere.write(name, source);
    elsewhere.script("claim.sh", "set -e\n" + String.join("\n", lines));
    return elsewhere.execute("./claim.sh");
  }

  private void assertEveryClaimHolds(String name, String message) throws Exception {
    String source = offcut.read("out/" + name);
    String page = offcut.read("out/report.md");
    String command = ShellWords.join(texts(figures().get("command")));
    assertTrue(page.contains(source) && page.contains(command + "\n"), page);
    assertTrue(replay(List.of(command), name, source).err().contains(message));
    assertTrue(figures().get("matrix").size() >= 7, page);
    for (JsonNode cell : figures().get("matrix")) {
      Offcut.Run run = replay(texts(cell.get("commands")), name, source);
      String seen =
          run.status() == 0
              ? "passes"
              : run.err().contains(message) ? "fails" : "fails differently";
      assertEquals(cell.get("outcome").asText(), seen, cell + run.err());
      assertTrue(
          page.replace("*", "").contains("| `" + cell.get("value").asText() + "` | " + seen), page);
    }
    assertTrue(figures().get("nearby").size() >= 1 && figures().get("nearby").size() <= 5, page);
    for (JsonNode change : figures().get("nearby")) {
      List<String> lines = new ArrayList<>(source.lines().toList());
      assertEquals(
          change.get("before").asText(),
          lines.set(change.get("line").asInt() - 1, change.get("after").asText()));
      assertEquals(
          0, replay(List.of(command), name, String.join("\n", lines)).status(), change.toString());
    }
    String ir = offcut.read("out/reduced.ll");
    String runLine =
        ir.lines().findFirst().orElseThrow().replace("; RUN: ", "").replace("%s", "a.ll");
    assertTrue(replay(List.of(runLine), "a.ll", ir).err().contains(message), ir);
    assertTrue(ir.lines().count() < 40 && page.contains(ir), ir);
    assertFalse(page.contains(offcut.folder().toString()) || page.contains("/tmp"), page);
  }

  @Test
  void aDumpOfOpenMpLeadsToAReportWhoseEveryClaimHolds() throws Exception {
    offcut.write("a.cpp", STACKSAVE);
    offcut.execute("clang++-19 -DUNUSED -Wall " + Offcut.NVPTX + " a.cpp");
    Files.delete(offcut.folder().resolve("a.cpp"));
    Offcut.Run run = reduce("--only delete-unused " + offcut.find("tmp", ".sh"));

    assertEveryClaimHolds("reduced.cpp", "= stacksave");
    String page = offcut.read("out/report.md");
    assertTrue(page.startsWith("# [OpenMP][NVPTX] Cannot select: stacksave\n"), page);
    assertTrue(
        page.contains("llvm::SelectionDAGISel::") && page.contains("clang version 19"), page);
    assertFalse(
        page.contains("-DUNUSED") || page.contains("-Wall") || page.contains("spare"), page);
    assertEquals("passes", outcome("clang++-22"));
    assertTrue(figures().get("matrix").toString().matches(".*gfx906[^}]*llc-19.*"));
    assertTrue(run.out().contains("llvm-project/issues?q=is%3Aissue+Cannot+select+stacksave"));
    try (ZipFile zip = new ZipFile(offcut.folder().resolve("out/attachment.zip").toFile())) {
      assertEquals(
          List.of(
              "reduced.cpp",
              "repro.sh",
              "report.md",
              "report.json",
              "bisect.sh",
              "reduced.ll",
              "regression/lit.cfg.py",
              "regression/reduced.ll"),
          zip.stream().map(ZipEntry::getName).toList());
    }

    offcut.script("broken", "echo 'error: something else' >&2; exit 1");
    assertEquals(1, offcut.run("check out").status());
    assertEquals(0, offcut.run("check out --compiler clang-22").status());
    assertEquals(125, offcut.run("check out --compiler ./broken").status());
    assertEquals(125, offcut.run("check out --compiler ./not-built").status());
    assertEquals(128, offcut.run("check nowhere").status());
  }

  @Test
  void aBackEndThatRunsAtLinkTimeGivesItsLinkedBitcode() throws Exception {
    offcut.write("a.c", WIDE_DIVISION);
    reduce(
        "--only drop-clause-item --compilers clang-19 -- clang-16 -O1 -fopenmp --offload-arch=gfx906 -nogpulib a.c -L/usr/lib/llvm-16/lib -lomptarget.devicertl");
    assertEveryClaimHolds("reduced.c", "unsupported libcall legalization");
    assertTrue(offcut.read("out/report.md").startsWith("# [OpenMP][AMDGPU] unsupported libcall"));
  }

  @Test
  void theIrDoesNotDriftToANodeThatUsesTheFailingOne() throws Exception {
    offcut.write(
        "a.cpp",
        "int size();\nvoid use(void *);\nint main() {\n#pragma omp target teams\n  for (; size();)\n    use(__builtin_alloca(1));\n}\n");
    reduce("--only delete-unused --compilers clang++-19 -- clang++-19 " + Offcut.NVPTX + " a.cpp");
    String ir = offcut.read("out/reduced.ll");
    assertTrue(ir.contains("stacksave") && !ir.contains("__kmpc"), ir);
  }

  @Test
  void aCrashOfTheOptimiserGoesToOpt() throws Exception {
    offcut.write("a.c", "int f(int a) { return (a + 1) + 2; }\n");
    reduce(
        "--only delete-unused --compilers clang-16 -- clang-16 -O2 -mllvm -instcombine-infinite-loop-threshold=1 -S a.c");
    assertTrue(
        offcut.read("out/reduced.ll").startsWith("; RUN: opt-16 '-passes=default<O2>'"),
        offcut.read("out/report.md"));
  }

  @Test
  void theCommandLosesItsFlagsAndMacrosAndIsFreedOfKits() throws Exception {
    offcut.write("a.cu", "__attribute__((device)) KIND g(__int128 x) { return x; }\n");
    reduce(
        "--no-report --only delete-unused -- clang++-22 -g -O2 -Wall -I. -DVALUE=1 -DKIND=double -nogpuinc -nogpulib --offload-arch=sm_75 --offload-arch=sm_80 -c a.cu");
    assertEquals(
        Set.of(
            "clang++-22",
            "--cuda-feature=+ptx",
            "-nogpuinc",
            "-nogpulib",
            "--offload-arch=sm_75",
            "--cuda-device-only",
            "-S",
            "reduced.cu"),
        texts(figures().get("command")).stream()
            .map(word -> word.replaceFirst("ptx\\d+", "ptx"))
            .collect(toSet()));
    assertTrue(offcut.read("out/reduced.cu").contains("#define KIND double"));
    assertFalse(Files.exists(offcut.folder().resolve("out/report.md")));
    assertTrue(offcut.execute("out/repro.sh").err().contains("unsupported library call"));
  }

  @Test
  void aResultThatDriftsIsTakenBack() throws Exception {
    // The last good compiler is one that has the bug only where the source lacks 'unrelated'.
    offcut.script(
        "good-cc",
        "grep -qs unrelated a.c reduced.c && exec gcc-12 \"$@\" -fno-openacc\nexec gcc-12 \"$@\"");
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    Offcut.Run run =
        reduce("--only delete-unused,drop-clause --compilers ./good-cc -- " + Offcut.GCC + " a.c");
    assertTrue(run.err().contains("The original passes with ./good-cc"), run.err());
    assertTrue(offcut.read("out/reduced.c").contains("unrelated"));
    assertFalse(offcut.read("out/reduced.c").contains("num_gangs"));
    assertEquals("passes", outcome("./good-cc"));
  }

  @Test
  void aDriftInTheFirstSliceIsTakenBack() throws Exception {
    offcut.script(
        "good-cc",
        "grep -qs idle a.c reduced.c && exec gcc-12 \"$@\" -fno-openacc\nexec gcc-12 \"$@\"");
    offcut.write("a.c", Offcut.LARGE_HEADERS + "int idle(void);\n" + Offcut.ARRAY_REDUCTION);
    reduce("--only slice,delete-unused --compilers ./good-cc -- " + Offcut.GCC + " a.c");
    String result = offcut.read("out/reduced.c");
    assertTrue(result.contains("idle") && !result.contains("#include"), result);
    assertEquals("passes", outcome("./good-cc"));
  }

  @Test
  void aWrongValueGetsAReportAndMoreCompilersLater() throws Exception {
    offcut.write(
        "a.c", RunIT.OPTIMISED + "int main(void) { printf(\"%d ``` | @all\\n\", optimised); }\n");
    reduce("--only delete-unused --run ./a.out -- gcc-12 -O2 a.c");
    assertEquals(List.of("passes", "fails"), List.of(outcome("-O0"), outcome("-O3")));
    assertTrue(offcut.read("out/report.md").contains("````text\n1 ``` | @all\n````"));
    assertTrue(offcut.read("out/report.md").contains("````text\n0 ``` | @all\n````"));

    String result = offcut.read("out/reduced.c");
    assertEquals(0, offcut.run("report out --compilers clang-19").status());
    assertEquals("fails", outcome("clang-19"));
    assertEquals(result, offcut.read("out/reduced.c"));
    assertEquals(1, offcut.run("check out").status());
  }

  @Test
  void aCellThatCannotBeTriedIsLeftOutAndSaidToBe() throws Exception {
    offcut.write(
        "a.c", "int main(void) {\n  long double x = 1;\n#pragma omp target map(x)\n  x *= x;\n}\n");
    reduce(
        "--only delete-unused -- gcc-12 -O1 -fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_75 a.c");
    assertEquals("left out", outcome("gfx906"));
    assertTrue(figures().get("left_out").toString().contains("gfx906"));
    assertTrue(offcut.read("out/report.md").contains("- `gfx906`: "));
  }

  @Test
  void otherCrashesOnTheWayAreKept() throws Exception {
    offcut.write(
        "a.c", "#pragma clang __debug llvm_fatal_error\n#pragma clang __debug parser_crash\n");
    Offcut.Run run = reduce("--no-report -- clang-19 -fsyntax-only a.c");
    assertTrue(run.out().contains("Also met:  crash in"), run.out());
    String script = offcut.find("out/others", "repro.sh");
    assertTrue(offcut.execute(script).err().contains("Stack dump"));
    assertFalse(offcut.read(script.replace("repro.sh", "input.c")).contains("llvm_fatal_error"));
  }
}
