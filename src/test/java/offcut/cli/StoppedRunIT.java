package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a run leaves when it is stopped at some point of its course. */
class StoppedRunIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  /** Writes a compiler that stalls where a condition holds, and that leaves a mark when it does. */
  private void stallingCompiler(String name, String real, String condition) throws Exception {
    offcut.script(
        name,
        "if "
            + condition
            + "; then : >"
            + offcut.folder()
            + "/marks/stalled; sleep 60; fi\nexec "
            + real
            + " \"$@\"");
    Files.createDirectory(offcut.folder().resolve("marks"));
  }

  private String reportOfStall(Process running) throws Exception {
    stopAtStall(running);
    return offcut.read("out/report.md");
  }

  private Offcut.Run stopAtStall(Process running) throws Exception {
    Path mark = offcut.folder().resolve("marks/stalled");
    Offcut.await(() -> Files.exists(mark));
    running.destroy();
    Offcut.Run run = offcut.finish(running);
    Files.delete(mark);
    return run;
  }

  @Test
  void aRunThatIsStoppedInItsFirstTestLeavesTheUsersHeadersAndModules() throws Exception {
    offcut.write("src/m.f90", "module m\ninteger i\nend\n");
    offcut.write("inc/loop.h", "!$omp taskloop\n");
    offcut.write("src/a.F90", "use m\n#include \"../inc/loop.h\"\ndo i = 1, 2\nend do\nend\n");
    offcut.script(
        "flang-new", "[ -f " + offcut.folder() + "/slow ] && sleep 60\nexec flang-new-19 \"$@\"");
    offcut.shell("mkdir mods && flang-new-19 -c src/m.f90 -module-dir mods && : >slow");
    assertEquals(
        0,
        offcut
            .run("-o out --max-time 2 -- ./flang-new -fopenmp -Imods -Isrc -c src/a.F90")
            .status());
    offcut.shell("rm -r src inc mods slow");
    assertTrue(offcut.execute("out/repro.sh").err().contains("Taskloop"));
  }

  @Test
  void aRunThatIsStoppedAgainAfterAResumeKeepsTheOutputAndTheVersion() throws Exception {
    offcut.write(
        "a.c",
        "void absent(void);\nint unused;\nint main(void) {\n#pragma omp target\nabsent();\n}\n");
    stallingCompiler("gcc", "gcc-12", "grep -qs absent *.c && ! grep -qs unused *.c");
    reportOfStall(
        offcut.start(
            "-o out -j 1 --no-sandbox --only delete-unused -- ./gcc -fopenmp -foffload=disable a.c"));
    String report = reportOfStall(offcut.start("resume out"));
    assertTrue(
        report.matches(
            "(?s).*undefined reference to `absent.*## Version.*stopped before its end.*"),
        report);
  }

  @Test
  void theCommandFindsItsEmptiedSourcesAndHasItsSettings() throws Exception {
    offcut.write("a.f90", "module m\ninteger i\nend\n");
    offcut.write("b.f90", "use m\ninteger unused\n!$omp taskloop\ndo i = 1, 2\nend do\nend\n");
    stallingCompiler(
        "flang-new", "flang-new-19", "grep -qs taskloop *.f90 && ! grep -qs unused *.f90");
    String report =
        reportOfStall(
            offcut.startBehind(
                "env OMP_NUM_THREADS=3 OMP_TOOL_LIBRARIES=/secret",
                "-o out -j 1 --no-sandbox -- ./flang-new -fopenmp -c a.f90 b.f90"));
    assertTrue(
        report.contains("`reduced-2.f90` is empty")
            && report.contains("export OMP_NUM_THREADS=3")
            && !report.contains("secret"),
        report);
    offcut.shell(
        "python3 -m zipfile -e out/attachment.zip away && test -f away/reduced-2.f90 && test -f out/reduced-2.f90");
  }

  @Test
  void aResultThatHasLostTheDefinitionOfTheMissingSymbolIsNotShown() throws Exception {
    offcut.write(
        "a.c",
        "int absent(void);\nint main(void) {\nint unused;\n#pragma omp target\nabsent();\n}\n");
    offcut.write("b.c", "int absent(void) { return 1; }\n");
    stallingCompiler("gcc", "gcc-12", "grep -qs absent *.c && ! grep -qs unused *.c");
    reportOfStall(
        offcut.start(
            "-o out -j 1 --no-sandbox -- ./gcc -fopenmp -foffload-options=-misa=sm_75 a.c b.c"));
    offcut.shell("cd out && gcc-12 -fopenmp -foffload=disable reduced*.c");
    assertTrue(offcut.execute("out/repro.sh").err().contains("unresolved symbol absent"));
  }

  /** Writes a project of a program and a library, whose compiler stalls in offcut's own links. */
  private void writeProject(String inLibrary) throws Exception {
    offcut.write("p/main.c", "int part(void);\nint main(void) { return part(); }\n");
    offcut.write("p/part.c", inLibrary);
    offcut.write(
        "p/Makefile",
        "CC = ../gcc\napp: main.o libpart.a\n\t$(CC) main.o -L. -lpart -o app\nlibpart.a: part.o\n\tar rc $@ $<\n");
    stallingCompiler("gcc", "gcc-12", "[ ! -f Makefile ]");
  }

  @Test
  void aStopWhileALinkIsTracedLeavesThatLinkOnItsObjects() throws Exception {
    writeProject("int absent(void);\nint part(void) { return absent(); }\n");
    Offcut.Run run = stopAtStall(offcut.start("-o out --no-sandbox -- make -C p"));
    assertEquals(143, run.status(), run.err());
    assertTrue(
        run.err().contains("nothing to resume. out/repro.sh runs the build's step on copies"),
        run.err());
    offcut.shell("rm -r p; ln -sf $(command -v gcc-12) gcc");
    assertTrue(offcut.execute("out/repro.sh").err().contains("undefined reference to `absent'"));
  }

  @Test
  void aStopWhileAProgramIsTracedLeavesItsLinkAndItsRun() throws Exception {
    writeProject("int part(void) { return 42; }\n");
    stopAtStall(offcut.start("-o out --no-sandbox --run p/app -- make -C p"));
    offcut.shell("rm -r p; ln -sf $(command -v gcc-12) gcc");
    assertEquals(42, offcut.execute("out/repro.sh").status());
  }

  @Test
  void aStopOfABuildThatGoesOnAfterAFailureLeavesTheFailedCompile() throws Exception {
    offcut.write("p/inc/sum.h", Offcut.ARRAY_REDUCTION);
    offcut.write("p/a.c", "#include <sum.h>\n");
    offcut.write(
        "p/Makefile",
        "all: a.s rest\na.s:\n\t"
            + Offcut.GCC
            + " -Iinc a.c\nrest:\n\t: >../marks/stalled; sleep 60\n");
    offcut.shell("mkdir marks");
    stopAtStall(offcut.start("-o out -- make -k -C p"));
    offcut.shell("rm -r p");
    assertTrue(offcut.execute("out/repro.sh").err().contains("internal compiler error"));
  }

  @Test
  void aStopOfABuildInWhichOnlyAProbeHasFailedLeavesNothing() throws Exception {
    offcut.write("probe.c", "#include <absent.h>\n");
    offcut.script(
        "build.sh", "gcc-12 -c probe.c 2>/dev/null\nmkdir marks; : >marks/stalled; sleep 60");
    Offcut.Run run = stopAtStall(offcut.start("-o out -- ./build.sh"));
    assertTrue(run.err().contains("Interrupted before the build had led to a failure"), run.err());
    assertFalse(Files.exists(offcut.folder().resolve("out")));
  }

  static Stream<Arguments> builtFiles() {
    String module = "clang++-19 -std=c++20 --precompile m.cppm -o m.pcm";
    return Stream.of(
        arguments("gcc-12 -c lib.c && ar rcT libp.a lib.o", "main.c p/libp.a"),
        arguments(
            "gcc-12 -shared -Wl,-soname,libp.so.1 lib.c -o libp.so.1.2 && ln -s libp.so.1.2 libp.so.1 && ln -s libp.so.1 libp.so",
            "main.c -Lp -lp"),
        arguments(
            "clang-19 -x c-header lib.c -o lib.pch",
            "-Xclang -include-pch -Xclang p/lib.pch -Xclang -include -Xclang p/lib.c main.c"),
        arguments(module, "-std=c++20 -fmodule-file=m=p/m.pcm main.cpp"),
        arguments(module + " && rm m.cppm", "-std=c++20 -fprebuilt-module-path=p main.cpp"));
  }

  @ParameterizedTest
  @MethodSource("builtFiles")
  void whatABuildHasMadeIsUsableWithoutTheTree(String build, String flags) throws Exception {
    offcut.write("p/lib.c", "int part(void) { return 42; }\n");
    offcut.write("p/m.cppm", "export module m;\nexport inline int part() { return 42; }\n");
    offcut.write("main.c", "int part(void);\nint main(void) { return part(); }\n");
    offcut.write("main.cpp", "import m;\nint main() { return part(); }\n");
    offcut.shell("cd p && " + build);
    stallingCompiler(
        "clang", "clang-19", "echo \"$@\" | grep -q 'main\\.c' && ! echo \"$@\" | grep -q '###'");
    stopAtStall(offcut.start("-o out --no-sandbox --run ./a.out -- ./clang " + flags));
    offcut.shell("rm -r p main.*; ln -sf $(command -v clang-19) clang");
    Offcut.Run again = offcut.execute("out/repro.sh");
    assertEquals(42, again.status(), again.err());
  }

  @Test
  void aResumeWithoutTheTreeLeavesTheStoppedRunAsItIs() throws Exception {
    offcut.write("p/m.f90", "module m\ninteger i\nend\n");
    offcut.write("p/a.f90", "use m\ninteger unused\n!$omp taskloop\ndo i = 1, 2\nend do\nend\n");
    offcut.shell("cd p && flang-new-19 -c m.f90 && rm m.f90");
    stallingCompiler(
        "flang-new", "flang-new-19", "grep -qs taskloop *.f90 && ! grep -qs unused *.f90");
    stopAtStall(
        offcut.start(
            "-o out -j 1 --no-sandbox --only delete-unused -- ./flang-new -fopenmp -Ip -c p/a.f90"));
    offcut.shell("rm -r p; ln -sf $(command -v flang-new-19) flang-new");
    Offcut.Run resumed = offcut.run("resume out");
    assertEquals(3, resumed.status(), resumed.err());
    assertTrue(resumed.err().contains("without your tree"), resumed.err());
    offcut.run("resume out --max-time 0.01");
    assertTrue(offcut.execute("out/repro.sh").err().contains("Taskloop"));
  }

  @Test
  void aWrongOutputIsComparedAsSoonAsThereIsAReference() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n#ifdef __OPTIMIZE__\nputs(\"wrong\");\n#endif\n}\n");
    stallingCompiler("gcc", "gcc-12", "echo \"$@\" | grep -q fsanitize");
    stopAtStall(offcut.start("-o out --no-sandbox --run ./a.out -- ./gcc -O2 a.c"));
    assertEquals(1, offcut.execute("out/repro.sh").status());
  }
}
