package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import offcut.exec.Folders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fortran and LLVM IR, on real failures of real compilers. */
class FortranIT {
  private static final String GFORTRAN = "gfortran-12 -O2 -fopenmp -foffload=nvptx-none -c";
  private static final String ICE = "gfc_conv_component_ref";
  private static final Path HEAT = Path.of("examples/heat/heat.f90").toAbsolutePath();
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private void assertAtMost(int tokens) throws IOException {
    assertTrue(offcut.json("out/report.json").get("tokens").asInt() <= tokens);
  }

  @Test
  void modulesThatWereBuiltEarlierEndInOneValidFile() throws Exception {
    for (String unit : Files.readString(HEAT).split("\n(?=module |program )", -1)) {
      String name = unit.replaceFirst("(?s)^\\w+ (\\w+).*|.*", "$1");
      offcut.write("src/" + name + ".f90", unit.replace("\n", "\r\n") + "\n");
    }
    offcut.write("mods/.keep", "");
    assertEquals(
        0,
        offcut
            .execute(GFORTRAN + " -Jmods src/kinds.f90 src/grid_mod.f90 src/field_mod.f90")
            .status());
    Map<String, String> modules = offcut.snapshot("mods");
    String result = offcut.reduce(ICE, "-- " + GFORTRAN + " -Jmods src/solver_mod.f90");
    assertAtMost(50);
    assertTrue(result.contains("  implicit none\n") && !result.contains("use "), result);
    assertEquals(
        0, offcut.execute("gfortran-12 -std=f2018 -Werror -fsyntax-only out/reduced.f90").status());
    assertEquals(modules, offcut.snapshot("mods"));
  }

  @Test
  void theModulesOfAProjectNeverMakeTheSourceGrow() throws Exception {
    String unused =
        IntStream.range(0, 300)
            .mapToObj(i -> "subroutine p" + i + "\nprint *, " + i + "\nend subroutine\n")
            .collect(joining());
    offcut.write(
        "deep.f90", "module deep\ninteger, parameter :: wide = 8\ncontains\n" + unused + "end\n");
    offcut.write(
        "m.F90",
        "module m\nuse deep\ntype t\n#ifdef DATA\nreal(wide), allocatable :: u(:)\n#endif\nend type\ncontains\n"
            + unused.replace(" p", " q")
            + "end\n");
    offcut.write(
        "s.f90",
        "subroutine s(f)\nuse m, only: q7, field => t\nimplicit none\nclass(field) f(:)\ncall q7\n!$omp target map(f(1)%u)\n!$omp end target\nend\n");
    offcut.shell(GFORTRAN + " -DDATA deep.f90 m.F90");
    assertFalse(offcut.reduce(ICE, "-- " + GFORTRAN + " -DDATA s.f90").contains("use "));
    assertAtMost(45);
    for (String kept : Folders.namesIn(offcut.folder().resolve("out/history"))) {
      assertTrue(kept.matches("\\d+-\\d\\d-tokens.gz"), kept);
    }
    assertEquals("s", offcut.json("out/report.json").at("/location/function").asText());
    assertEquals(6, offcut.json("out/report.json").at("/location/line").asInt());
  }

  @Test
  void aModuleWithNoSourceGetsAStandIn() throws Exception {
    offcut.write("m.f90", "module m\ntype t\nreal, allocatable :: u(:)\nend type\nend\n");
    offcut.write(
        "s.f90",
        "subroutine s(f)\nuse m\nclass(t) f(:)\n!$omp target map(f(1)%u)\n!$omp end target\nend\n");
    offcut.shell(GFORTRAN + " m.f90 && rm m.f90");
    assertFalse(offcut.reduce(ICE, "-- " + GFORTRAN + " s.f90").contains("use "));
  }

  @Test
  void longArgumentListsGoAndAContinuationStays() throws Exception {
    Function<String, String> list =
        item -> IntStream.range(0, 70).mapToObj(i -> item.replace("@", "" + i)).collect(joining());
    offcut.write(
        "a.f90",
        "module m\nimplicit none\ncontains\nsubroutine column(n"
            + list.apply(", &\na@")
            + ")\ninteger n\n"
            + list.apply("real a@(n, n)\n")
            + "call column(n"
            + list.apply(", &\na@(:, :)")
            + ")\n!$acc update device(a0)\n!$omp target update to(a0, a1, a2, &\n!$omp a3)\nend subroutine\nend\n");
    String result =
        offcut.reduce("Wrong OpenACC continuation", "-- gfortran-12 -fopenmp -fopenacc -c a.f90");
    assertTrue(result.lines().allMatch(line -> line.length() < 40), result);
    assertAtMost(20);
    assertTrue(offcut.json("out/report.json").get("tests").asInt() < 120);
  }

  @Test
  void anOperandGoesWithWhatItLeavesUnused() throws Exception {
    offcut.write(
        "a.f90",
        "subroutine s\nimplicit none\ntype t\nlogical l\nend type\ntype(t) a, b, c\nreal x\ncall g(x)\n!$acc data copyin(x) copyout(x)\ncall f(a%l .or. b%l .or. c%l)\n!$acc end data\nend\n");
    offcut.script(
        "t.sh",
        "gfortran-12 -Wall -Werror -fsyntax-only a.f90 && gfortran-12 -fopenacc -c a.f90 2>&1 | grep -q 'multiple clauses' && grep -q 'call f' a.f90");
    assertEquals(0, offcut.run("-o out --no-report ./t.sh a.f90").status());
    assertFalse(offcut.read("a.f90").matches("(?s).*(type|\\.or\\.).*"), offcut.read("a.f90"));
  }

  @Test
  void cudaFortranLosesItsCommentsButNotItsKeptLines() throws Exception {
    String kept = "! offcut: keep\n  INTEGER :: i   ! Mine.\n! offcut: end";
    String text = Files.readString(Path.of("src/test/resources/fortran/launch.cuf"));
    offcut.write("a.cuf", text.replace("integer :: i", kept));
    String result = offcut.reduce("cuf.kernel", "-- flang-new-19 -fc1 -emit-obj a.cuf");
    assertTrue(result.contains("!$cuf kernel do<<<*, *>>>") && result.contains(kept), result);
    assertFalse(result.contains("CONFIDENTIAL"), result);
    assertTrue(offcut.run("parse a.cuf").out().contains("\n  call call k <<< 1 , 1 >>> ( a )\n"));
  }

  @Test
  void aSourceThatNinjaHasPreprocessedGetsItsModules() throws Exception {
    offcut.write("src/m.F90", "module m\ntype t\nreal, allocatable :: u(:)\nend type\nend\n");
    offcut.write(
        "src/s.F90",
        "subroutine s(f)\nuse m\nclass(t) f(:)\n!$omp target map(f(1)%u)\n!$omp end target\nend\n");
    offcut.write(
        "CMakeLists.txt",
        "project(p Fortran)\nadd_compile_options(-fopenmp)\nadd_library(p src/m.F90 src/s.F90)\n");
    assertEquals(
        0, offcut.execute("cmake -G Ninja -B build -DCMAKE_Fortran_COMPILER=gfortran-12").status());
    String result = offcut.reduce(ICE, "-- ninja -C build");
    assertTrue(result.contains("type t") && !result.contains("use "), result);
  }

  @Test
  void flangsFolderForModulesMayBeJoinedToItsFlag() throws Exception {
    offcut.write("m.f90", "module m\ninteger i\nend\n");
    offcut.write("a.f90", "use m\n!$omp taskloop\ndo i = 1, 1\nend do\nend\n");
    offcut.write("mods/.keep", "");
    String flang = "flang-new-19 -fopenmp -module-dirmods -c ";
    assertEquals(0, offcut.execute(flang + "m.f90").status());
    assertFalse(offcut.reduce("Taskloop", "-- " + flang + "a.f90").contains("use "));
  }

  @Test
  void aProgramOfSeveralFilesAndLevelsIsTracedFromItsBuild() throws Exception {
    offcut.write(
        "m.f90", "module m\ncontains\ninteger function f()\ninteger spare\nf = 2\nend\nend\n");
    offcut.write("p.f90", "use m\nif (f() == 2) error stop 3\nend\n");
    offcut.write("c.c", "int c;\n");
    offcut.script(
        "build.sh",
        "gfortran-12 -O2 -c m.f90 && gfortran-12 -O0 -c p.f90 && gcc-12 -c c.c && gfortran-12 p.o m.o c.o -o app");
    String result = offcut.reduce("ERROR STOP 3", "--only delete-unused --run ./app -- ./build.sh");
    assertTrue(
        result.startsWith("module m") && result.contains("error stop") && !result.contains("spare"),
        result);
    assertTrue(offcut.read("out/manifest.json").contains("-O2"));
  }

  @Test
  void aMainProgramWithNoHeaderIsDeletedToo() throws Exception {
    offcut.write("a.f90", "subroutine s\n!$omp taskloop\ndo i = 1, 1\nend do\nend\ncall s\nend\n");
    String result = offcut.reduce("Taskloop", "-- flang-new-19 -fopenmp -c a.f90");
    assertEquals("!$omp taskloop\ndo i = 1, 1\nend do\nend\n", result);
  }

  @Test
  void aMissingModuleIsNoBugAndFlangsHeadingIsNoSignature() throws Exception {
    offcut.write("a.f90", "use absent\nend\n");
    for (String compiler : List.of("flang-new-19", "gfortran-12")) {
      Offcut.Run run = offcut.run("-- " + compiler + " -c a.f90");
      assertTrue(
          run.status() == 3 && run.err().matches("(?s).*cannot be found \\([^\n]*absent.mod.*"),
          run.err());
    }
  }

  @Test
  void fixedFormInUpperCaseEndsLikeItsTwin() throws Exception {
    offcut.write("part.inc", "      INTEGER I, N\n");
    offcut.write(
        "a.f",
        "C     Scales.\n      SUBROUTINE SCALE(A,"
            + " ".repeat(47)
            + "DC1.010A\n     &  N)\n      IMPLICIT NONE\n      INCLUDE 'part.inc'\n      REAL A(N)\nC$OMP TEAMS DISTRIBUTE\nC$OMP& PARALLEL DO\n      DO I = 1, N\n      A(I) = 2\n      ENDDO\n      END\n");
    offcut.write(
        "b.F90",
        "#define TWO 2\nsubroutine scale(a, n)\nimplicit none\ninteger i, n; real a(n)\n!$omp teams distribute parallel do\ndo i = 1, n\na(i) = TWO\nenddo\nend\n");
    String fixed = offcut.reduce("not yet implemented", "-- flang-new-19 -fopenmp -c a.f");
    assertAtMost(25);
    Folders.delete(offcut.folder().resolve("out"));
    String free = offcut.reduce("not yet implemented", "-- flang-new-19 -fopenmp -c b.F90");
    assertEquals(free.replaceAll("(?m)^ +", ""), fixed.replaceAll("(?m)^ +", ""));
  }

  @Test
  void aProgramKeepsWhatItsChecksNeed() throws Exception {
    offcut.write(
        "a.f90",
        "program p\nimplicit none\nreal :: x\ninteger :: spare\nspare = 1\nx = 0\nx = x / x\nif (x == x) error stop 'ordered'\nend\n");
    Offcut.Run run =
        offcut.run(
            "-o out --only delete-statement,delete-unused --run ./a.out -- gfortran-12 -Ofast a.f90");
    assertEquals(0, run.status(), run.err());
    String report = offcut.read("out/report.md");
    assertTrue(
        report.contains("```fortran") && report.contains("x = 0") && !report.contains("spare"),
        report);
    assertEquals("rounding", offcut.json("out/report.json").at("/verdict/fault").asText());
  }

  @Test
  void bitcodeIsReducedAsTextByLlvmReduce() throws Exception {
    assertEquals(
        0,
        offcut
            .execute(
                "llvm-as-19 -o a.bc",
                Path.of("examples/nbody-ir/nbody.ll").toAbsolutePath().toString())
            .status());
    assertTrue(
        offcut.reduce("fpow", "-- llc-19 -mcpu=gfx906 a.bc -o a.s").contains("@llvm.pow.f64"));
    assertAtMost(60);
    assertTrue(offcut.json("out/report.json").get("passes").toString().contains("\"llvm-reduce\""));
  }

  @Test
  void aMissingSymbolIsPlacedAtItsUseAndNotAtTheDirectiveOfItsRoutine() throws Exception {
    offcut.write(
        "a.f90",
        "module m\ncontains\nreal(8) function f(x)\n!$acc routine seq\nreal(8) x, y\ny = 2 * x\nf = tanh(y)\nend\nend\nuse m\nreal(8) x\nread *, x\n!$acc serial copy(x)\nx = f(x)\n!$acc end serial\nprint *, x\nend\n");
    offcut.reduce(
        "tanh",
        "-- gfortran-12 -fopenacc -foffload=nvptx-none -foffload-options=-misa=sm_75 a.f90");
    assertEquals(7, offcut.json("out/report.json").at("/location/line").asInt());
  }
}
