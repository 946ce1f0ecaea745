package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import offcut.exec.Executables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure behind a library's dispatch is cut to the function at fault in a few tests. */
class ExtractionIT {
  private static final String LIBRARY =
      """
      template <class T> struct View { T *data; T &operator()(int i) const { return data[i]; } };
      template <int N> struct Level { template <class F> static void run(F f, int i) { Level<N - 1>::run(f, i); } };
      template <> struct Level<0> { template <class F> static void run(F f, int i) { f(i); } };
      template <class F> void forall(int n, F f) {
      #pragma omp target teams distribute parallel for
        for (int i = 0; i < n; ++i) Level<8>::run(f, i);
      }
      template <class T> T fetch(T *p, int order) { return order ? __atomic_load_n(p, __ATOMIC_ACQUIRE) : *p; }
      """
          + IntStream.range(0, 300)
              .mapToObj(i -> "inline int f%d(int x) { return x + %d; }\n".formatted(i, i))
              .collect(joining());

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"__atomic_load_n(&bins(i), __ATOMIC_ACQUIRE)", "fetch(&bins(i), 1)"})
  void theFunctionIsFoundInTheUsersCodeOrInTheLibrarys(String load) throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write("lib.h", LIBRARY);
    offcut.write(
        "a.cpp",
        "#include \"lib.h\"\nvoid count(View<long> bins, View<long> out, int n) { forall(n, [=](int i) { out(i) = "
            + load
            + "; }); }\n");
    String result =
        offcut.reduce(
            "\"acquire\"",
            "--only slice,lift-lambda,extract-function -- clang++-22 " + Offcut.NVPTX + " a.cpp");
    assertFalse(result.matches("(?s).*(template|View|Level).*"), result);
  }

  @Test
  @Tag("long")
  void nvccWithCMakesFlagsGivesAResultThatStandsAlone() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write("inc/size.h", "enum { SIZE = 99999 };\n");
    offcut.write(
        "a.cu",
        "#include \"size.h\"\n__global__ void k(int *p) { __shared__ int a[SIZE]; *a = *p; *p = a[threadIdx.x]; }\n");
    String result =
        offcut.reduce(
            "too much shared data",
            "-- nvcc -Iinc -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 -MD -MT a.o -MF a.d -c a.cu");
    assertTrue(result.contains("__global__") && !result.contains("#include"), result);
    assertFalse(offcut.read("out/repro.sh").contains("sm_90"));
  }

  @Test
  @Tag("long")
  void nvccsTestsDoWithoutItsRuntimesHeader() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.script(
        "nvcc",
        "echo \"$*\" >>"
            + folder.resolve("calls")
            + "\nexec "
            + Executables.find("nvcc").orElseThrow()
            + " \"$@\"");
    offcut.write(
        "a.cu",
        "int spare;\n__global__ void k(int *p) { __shared__ int a[99999]; *a = *p; *p = a[threadIdx.x]; }\nint main() { k<<<1, 1>>>(0); }\n");
    assertFalse(
        offcut
            .reduce("too much shared data", "--only delete-unused -- ./nvcc -c a.cu")
            .contains("spare"));
    List<Boolean> hasPrelude =
        offcut
            .read("calls")
            .lines()
            .filter(call -> call.contains("-cubin"))
            .map(call -> call.contains("prelude.h"))
            .distinct()
            .toList();
    assertEquals(List.of(true), hasPrelude);
  }
}
