package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import offcut.exec.Executables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each claim of a report on the pass, the workarounds and the regression test is run again here.
 */
class BlameIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private JsonNode report(String line, String... more) throws Exception {
    Offcut.Run run = offcut.run("-o out " + line, more);
    assertEquals(0, run.status(), run.err());
    return offcut.json("out/report.json");
  }

  private Offcut.Run follow(JsonNode workaround) throws Exception {
    return offcut.execute(
        "", Streams.stream(workaround.get("command")).map(JsonNode::asText).toArray(String[]::new));
  }

  @Test
  void aWrongValueNamesTheVectoriserAndTheFlagThatMendsIt() throws Exception {
    offcut.write("a.c", Files.readString(Path.of("examples/wrong-value/mixer.c")));
    JsonNode report =
        report(
            "--only replay-region,self-check --run ./a.out -- gcc-12 -O2 -mgeneral-regs-only a.c");
    assertEquals("tree-vect (the loop vectoriser)", report.at("/blame/pass").asText());
    assertTrue(
        offcut.read("out/blame/after.txt").contains("vect_")
            && !offcut.read("out/blame/before.txt").contains("vect_"));
    assertTrue(
        offcut
            .read("out/report.md")
            .matches(
                "(?s)# [^\n]*tree-vect\n\n\\*\\*Verdict:\\*\\* the compiler's[^\n]*\n\n- \\*\\*What fails[^\n]*\n- \\*\\*Where[^\n]*\n- \\*\\*In the original[^\n]*a\\.c:\\d[^\n]*\n- \\*\\*Meanwhile.*- Add `-fno-tree-loop-vectorize`.*"));

    assertEquals(0, offcut.execute("gcc-12 a.c -o good").status());
    assertEquals(0, follow(report.at("/workarounds/0")).status());
    assertEquals(offcut.execute("./good").out(), offcut.execute("./a.out").out());
    assertTrue(
        offcut
            .read("out/regression/reduced.c")
            .startsWith("// { dg-do run }\n// { dg-options \"-O2 -mgeneral-regs-only\" }"));
  }

  @Test
  void aBackEndErrorGetsALitTestThatTellsTheVersionsApart() throws Exception {
    offcut.write("a.cpp", Files.readString(Path.of("examples/stacksave/reduced.cpp")));
    JsonNode report =
        report(
            "--only delete-unused --compilers clang++-22 -- clang++-19 " + Offcut.NVPTX + " a.cpp");
    assertEquals(
        "device back end NVPTX DAG->DAG Pattern Instruction Selection",
        Stream.of("job", "stage", "pass")
            .map(field -> report.get("blame").get(field).asText())
            .collect(joining(" ")));
    assertEquals("clang++-22", report.at("/versions/fixed_in").asText());
    for (JsonNode workaround : report.get("workarounds")) {
      assertTrue(
          workaround.get("command").isEmpty() || follow(workaround).status() == 0,
          workaround.toString());
    }
    assertTrue(report.get("workarounds").toString().contains("leaves the GPU unused"));
    assertTrue(offcut.execute("lit-22 -v out/regression").out().contains("Cannot select"));
    assertTrue(
        offcut
            .execute("lit-22 --param bin=/usr/lib/llvm-22/bin out/regression")
            .out()
            .contains("PASS: "));

    assertBisectionFindsTheFix();
  }

  /** In a history whose compiler is clang 19 up to the third commit, and 22 from the fourth on. */
  private void assertBisectionFindsTheFix() throws Exception {
    offcut.write(
        "llvm/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(llvm NONE)\nadd_custom_target(clang ALL COMMAND mkdir -p bin COMMAND cp ${CMAKE_SOURCE_DIR}/driver bin/clang++)\n");
    offcut.shell(
        """
        python3 -m zipfile -e out/attachment.zip unpacked && cd llvm && git init -q && cmake -B ../build . || exit
        for step in 1:19 2:19 3:19 4:22 5:22 6:none 7:22; do
          printf '#!/bin/sh\\nexec clang++-%s "$@" # %s\\n' "${step#*:}" $step >driver && chmod +x driver && git add -A &&
            git -c user.name=test -c user.email=test@example.org commit -qm "step $step" || exit
        done
        git bisect start HEAD HEAD~6 && FIND_FIX=1 BUILD=../build git bisect run sh ../unpacked/bisect.sh &&
          git log -1 --format=%s refs/bisect/bad >../found
        """);
    assertEquals("step 4:22\n", offcut.read("found"));
  }

  @Test
  void theLitTestIsCheckedWithTheCompilerThatFailed() throws Exception {
    offcut.script(
        "tools/clang++-19", "exec " + Executables.find("clang++-19").orElseThrow() + " \"$@\"");
    offcut.write("a.cpp", Files.readString(Path.of("examples/stacksave/reduced.cpp")));
    report(
        "--only delete-unused --compilers clang++-22 -- tools/clang++-19 "
            + Offcut.NVPTX
            + " a.cpp");
    assertTrue(offcut.read("out/report.md").contains("Under `lit` it fails with"));
  }

  @Test
  void aCrashBeforeGccsFirstPassIsOfItsLoweringAndIsToldByItsClause() throws Exception {
    offcut.write("a.c", Files.readString(Path.of("examples/gcc-acc-ice/reduced.c")));
    JsonNode report = report("--only delete-unused --compilers gcc-12 -- gcc-12 -fopenacc -S a.c");
    assertEquals("lowering", report.at("/blame/stage").asText());
    assertTrue(offcut.read("out/report.md").matches("(?s)# [^\n]*Segmentation fault: reduction.*"));
  }

  @Test
  void llvmsPassesAreBisected() throws Exception {
    offcut.write(
        "a.c",
        "int printf(const char *, ...);\nstatic int known(int x) { return __builtin_constant_p(x); }\nint main(void) { printf(\"%d\\n\", known(1)); }\n");
    JsonNode report =
        report("--only delete-unused --compilers clang-19 --run ./a.out -- clang-19 -O1 a.c");
    assertEquals(
        "optimiser IPSCCPPass",
        report.at("/blame/stage").asText() + " " + report.at("/blame/pass").asText());
    assertNotEquals(offcut.read("out/blame/before.ll"), offcut.read("out/blame/after.ll"));
  }

  @Test
  void aDevicesPassesAreBisectedWhereNoFlagReachesThemAlone() throws Exception {
    offcut.write(
        "a.c",
        """
        #include <omp.h>
        int printf(const char *, ...);
        static int known(int x) { return __builtin_constant_p(x); }
        int main(void) {
          int r = 0;
        #pragma omp target map(from : r)
          r = !omp_is_initial_device() && known(1);
          printf("%d\\n", r);
        }
        """);
    JsonNode report =
        report(
            "--only delete-unused --compilers clang-16 --run",
            (RunIT.ON_THE_HOST_DEVICE + "|--|" + RunIT.HOST_OFFLOAD.replace(' ', '|') + "|-O1|a.c")
                .split("\\|"));
    assertEquals("device", report.at("/blame/job").asText());
    assertTrue(report.at("/blame/pass").asText().contains("IPSCCPPass"), report::toString);
  }

  @Test
  void aFailureInLinkedBitcodeNamesItsLibrary() throws Exception {
    String clang = "clang-19 --target=nvptx64-nvidia-cuda -march=sm_60 -nogpulib -S ";
    offcut.write("lib.c", "int acquire_flag(int *p) { return __atomic_load_n(p, 2); }\n");
    offcut.write("a.c", "int acquire_flag(int *);\nint f(int *p) { return acquire_flag(p); }\n");
    assertEquals(0, offcut.execute(clang + "-Xclang -emit-llvm-bc lib.c -o runtime.bc").status());
    JsonNode report =
        report(
            "--only delete-unused --compilers clang-19 -- "
                + clang
                + "-Xclang -mlink-builtin-bitcode -Xclang runtime.bc a.c");
    assertEquals("acquire_flag in runtime.bc", report.at("/blame/library").asText());
  }
}
