package offcut.toolchain;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Text;
import offcut.toolchain.command.Command;
import offcut.toolchain.command.Targets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The flags that offcut adds to a command suit its tool. */
class AddedFlagsTest {
  private static Command parse(String line) {
    return FamilyTable.parse(Text.words(line), Path.of("/s"));
  }

  private static Map<String, Command> references(String line) {
    return Compilers.of(parse(line)).family().variants().references(parse(line));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          llc-19 a.ll            | llc-19 a.ll
          ptxas a.ptx            | ptxas a.ptx
          clang -Werror a.i      | clang -Werror a.i
          flang-new-19 a.F90     | flang-new-19 -I /s a.F90
          gfortran a.f           | gfortran -I /s a.f
          pgc++ a.cpp            | pgc++ -I /s a.cpp
          env A=1 nvcc a.cu      | env A=1 nvcc -I/s a.cu
          g++-12 a.C             | g++-12 -iquote /s a.C
          amdclang -x hip a.ll   | amdclang -x hip -iquote /s a.ll
          """)
  void theSourcesFolderIsNamedAsTheToolKnowsIt(String typed, String moved) {
    Command command = parse(typed);
    assertEquals(Text.words(moved), command.withSourceFolders().arguments());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          llc -mcpu=gfx1100 a.ll                | -O0 -O1 -O2 -O3 gfx1030 gfx1100 gfx1200
          llc -mcpu=gfx9-4-generic a.ll         | -O0 -O1 -O2 -O3 gfx90a gfx9-4-generic gfx942
          llc -mcpu=sm_120f a.ll                | -O0 -O1 -O2 -O3 sm_100 sm_120f
          nvcc -arch=sm_90a a.cu                | -G -O0 -O1 -O2 -O3 --use_fast_math without --use_fast_math sm_86 sm_90a sm_100
          """)
  void theTableHasTheRowsThatMeanSomethingToTheTool(String typed, String rows) {
    assertEquals(
        rows,
        Variant.all(Compilers.of(parse(typed)), List.of("cc")).stream()
            .filter(row -> row.vary() != Variant.Axis.COMPILER)
            .map(Variant::value)
            .collect(joining(" ")));
  }

  @ParameterizedTest
  @CsvSource({
    "hipcc a.hip, OPT, -O0",
    "nvcc a.cu, OPT, -O0",
    "nvcc -O2 a.cu, OPT, -G",
    "icpx a.cpp, FLAG, -fno-fast-math"
  })
  void aCellIsRunWithItsFlag(String typed, Variant.Axis axis, String flag) {
    assertEquals(parse(typed).plus(flag), new Variant(axis, flag).of(Compilers.of(parse(typed))));
  }

  @Test
  void hipccOptimisesUnlessToldNotTo() {
    assertEquals(List.of("-O0", "-O1", "-O2"), List.copyOf(references("hipcc a.hip").keySet()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nvc -mp=gpu -gpu=cc80 a.c | nvc -mp=multicore a.c | nvc a.c
          nvc -acc a.c              | nvc -acc=host a.c     | nvc a.c
          icx -fiopenmp -fopenmp-targets=spir64_gen -Xopenmp-target-backend=spir64_gen -device a.c | icx -fiopenmp a.c | icx a.c
          """)
  void offloadIsTurnedOffInEachVendorsWords(String typed, String host, String serial) {
    List<Command> builds = List.copyOf(references(typed).values());
    assertTrue(builds.containsAll(List.of(parse(host), parse(serial))), builds.toString());
  }

  @ParameterizedTest
  @CsvSource({"hipcc k.cpp, HIP, AMDGPU", "hipcc a.cu, HIP, AMDGPU", "clang++ a.cu, CUDA, NVPTX"})
  void hipccTakesCppAndCudaForHip(String typed, String model, String backEnd) {
    assertEquals(Optional.of(model), Targets.model(parse(typed)));
    assertEquals(Optional.of(backEnd), Targets.backEnd(parse(typed)));
  }

  @Test
  void aDeviceLinkOfSeveralSourcesIsTestedOnCubinsThatAreMadeApart() {
    Command link = parse("nvcc -rdc=true a.cu b.cu");
    Command fast = Compilers.of(link).family().fastTests().deviceStagesOnly(link).orElseThrow();
    assertEquals(
        List.of(
            "nvcc -rdc=true a.cu -c -o a.cu.o -cubin",
            "nvcc -rdc=true b.cu -c -o b.cu.o -cubin",
            "nvcc -rdc=true a.cu.o b.cu.o -dlink -cubin"),
        fast.lines("a.cu").stream().map(line -> String.join(" ", line)).toList());
  }
}
