package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links that no single command could repeat, and libraries that are not what they seem. */
class AwkwardLinksIT extends Builds {
  private static final String MAIN = "void k(void);\nint main(void) { k(); }\n";

  private void assertProgramIsReduced(String build) throws Exception {
    offcut.script("p/build.sh", "set -e; cd p\n" + build);
    assertReduced("SIGABRT", offcut.run(QUICK + "--run p/app -- p/build.sh"));
  }

  @Test
  void oneSourceIsCompiledTwiceWithDifferentMacros() throws Exception {
    offcut.write("p/k.c", "void NAME(void) " + ABORT + "\n");
    offcut.write(
        "p/main.c",
        "void one(void), two(void);\nint main(int c, char **v) { if (c > 1) one(); two(); }\n");
    assertProgramIsReduced(
        "gcc-12 -DNAME=one -c k.c -o one.o; gcc-12 -O2 -DNAME=two -c k.c -o two.o; gcc-12 -c main.c; gcc-12 one.o two.o main.o -o app");
  }

  @Test
  void aProgramOfCAndCppHasAStepForEach() throws Exception {
    offcut.write("p/k.c", "void k(void) { int new = 0; " + ABORT + " }\n");
    offcut.write("p/main.cpp", "extern \"C\" void k();\nint main() { delete new int; k(); }\n");
    assertProgramIsReduced("gcc-12 -O2 -c k.c; g++-12 -c main.cpp; g++-12 k.o main.o -o app");
    assertTrue(
        offcut
            .read("out/repro.sh")
            .matches(
                "(?s).*\ngcc-12 -O2 -c reduced.c .*\ng\\+\\+-12 -c reduced-2.cpp .*\ng\\+\\+-12 .*"),
        offcut.read("out/repro.sh"));
    assertEquals(1, offcut.run("check out").status());
    assertEquals(0, offcut.run("report out").status());
    assertTrue(
        offcut.read("out/report.md").contains("Compile with `-O0`"), offcut.read("out/report.md"));
  }

  @Test
  void aProgramOfFortranCudaAndCIsBuiltByThreeCompilers() throws Exception {
    offcut.write("p/k.c", "void k(void) " + ABORT + "\n");
    offcut.write(
        "p/g.cu",
        "extern \"C\" void k();\n__global__ void idle() {}\nextern \"C\" void g() { k(); }\n");
    offcut.write(
        "p/main.f90", "interface\nsubroutine g() bind(c)\nend\nend interface\ncall g()\nend\n");
    assertProgramIsReduced(
        "gcc-12 -O2 -c k.c; nvcc -c g.cu; gfortran-12 -c main.f90; nvcc k.o g.o main.o -lgfortran -o app");
  }

  @Test
  void aMemberThatTheLinkDoesNotTakeIsLeftOut() throws Exception {
    offcut.write("p/main.c", MAIN);
    offcut.write("p/k.c", "void k(void) " + ABORT + "\n");
    offcut.write("p/idle.c", "void nowhere(void);\nint main(void) { nowhere(); }\n");
    assertProgramIsReduced(
        "gcc-12 -O2 -fPIC -c main.c k.c idle.c; ar rcs libk.a k.o idle.o; gcc-12 main.o libk.a -o app");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Wl,-Bstatic -lk -Wl,-Bdynamic",
        "-Wl,-Bstatic,-lk,-Bdynamic",
        "-static -lk",
        "-l:libk.a"
      })
  void theStaticLibraryIsTakenBesideASharedOne(String flags) throws Exception {
    offcut.write("p/main.c", MAIN);
    offcut.write("p/k.c", "void k(void) " + ABORT + "\n");
    offcut.write("p/fine.c", "void k(void) {}\n");
    assertProgramIsReduced(
        "gcc-12 -O2 -fPIC -c main.c k.c fine.c; ar rcs libk.a k.o; gcc-12 -shared fine.o -o libk.so; gcc-12 main.o -L. "
            + flags
            + " -o app");
  }

  @Test
  void anObjectWhoseFlagsAreNotRecordedGetsTheLevelThatMakesItsCode() throws Exception {
    offcut.write("p/a.c", "int main(void) " + ABORT + "\n");
    offcut.shell("cd p && clang-19 -g -O2 -c a.c");
    assertReduced("SIGABRT", offcut.run(QUICK + "--run ./a.out -- clang-19 p/a.o"));
  }

  @Test
  void aPathIsFoundAnywhereInAListForTheLinker() throws Exception {
    offcut.write("p/a.c", "int lost(void);\nint main(void) { return lost(); }\n");
    offcut.write("p/symbols", "{ global: main; };\n");
    offcut.write("p/extra.ld", "SECTIONS { .extra : { } } INSERT AFTER .text;\n");
    assertReduced(
        "undefined symbol: lost",
        offcut.run(
            QUICK + "-- gcc-12 -Wl,--gc-sections,--version-script,p/symbols -Tp/extra.ld p/a.c"));
  }

  @Test
  void twoMembersOfOneNameAreToldApart() throws Exception {
    offcut.write("p/main.c", "void one(void), two(void);\nint main(void) { one(); two(); }\n");
    offcut.write("p/x/k.c", "void one(void) {}\n");
    offcut.write("p/y/k.c", "void lost(void);\nvoid two(void) { lost(); }\n");
    offcut.shell(
        "cd p; for f in main x/k y/k; do gcc-12 -g -c $f.c -o $f.o; done; ar qc libk.a x/k.o y/k.o; rm x/k.o y/k.o");
    assertReduced("undefined symbol: lost", offcut.run(QUICK + "-- gcc-12 p/main.o p/libk.a"));
  }

  @Test
  void aDeviceLinkIsAStepOfItsOwn() throws Exception {
    offcut.write("p/k.cu", "__device__ int one();\n__global__ void idle(int *p) { *p = one(); }\n");
    offcut.write(
        "p/one.cu", "void lost();\n__device__ int one() { return 1; }\nint main() { lost(); }\n");
    offcut.script(
        "p/build.sh",
        "cd p; nvcc -dc k.cu one.cu && nvcc -dlink k.o one.o -o both.o && nvcc --no-device-link k.o one.o both.o");
    assertReduced("undefined symbol: lost", offcut.run(QUICK + "-- p/build.sh"));
  }

  @Test
  void eachLanguageOfAProgramIsReducedByItsOwnPasses() throws Exception {
    offcut.write("p/k.h", "void k(void), idle(void);\n");
    offcut.write("p/k.c", "#include \"k.h\"\nvoid idle(void) {}\nvoid k(void) " + ABORT + "\n");
    offcut.write(
        "p/m.f90",
        "module m\ninteger :: spare\ninterface\nsubroutine k() bind(c)\nend\nsubroutine idle() bind(c)\nend\nend interface\nend\n");
    offcut.write("p/main.f90", "use m\nspare = 1\ncall idle()\ncall k()\nend\n");
    offcut.script(
        "p/build.sh",
        "cd p; gcc-12 -O2 -c k.c; gfortran-12 -c m.f90 main.f90; gfortran-12 main.o k.o m.o -o app");
    Offcut.Run run = offcut.run("-o out --no-report --run p/app -- p/build.sh");
    assertReduced("SIGABRT", run);
    assertFalse(run.out().matches("(?s).*(idle|spare|#include).*"), run.out());
  }

  @Test
  void fatalWarningsOfTheCompilesLeaveNoHeaderAndNoIdleFileInTheResult() throws Exception {
    offcut.write("p/k.h", "#define SPARE 1\nvoid lost(void);\nint two(void);\n");
    offcut.write("p/one.c", "#include \"k.h\"\nint main(void) { lost(); return two(); }\n");
    offcut.write("p/two.c", "#include \"k.h\"\nint two(void) { return 0; }\n");
    offcut.write(
        "p/Makefile",
        "CC = gcc-12\nCFLAGS = -std=c89 -pedantic -Wunused-macros -Werror\napp: one.o two.o\n\t$(CC) $^\n"
            + "%.o: %.c\n\t$(CC) $(CFLAGS) -MD -MF $@.d -c $<\n\trm $@.d\n");
    Offcut.Run run = offcut.run("-o out --no-report -- make -C p");
    assertReduced("undefined symbol: lost", run);
    assertFalse(run.out().contains("reduced-2.c"), run.out());
    assertFalse(Files.exists(offcut.folder().resolve("out/built")));
  }
}
