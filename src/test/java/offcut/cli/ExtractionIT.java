package offcut.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import offcut.exec.Executables;
import offcut.exec.Folders;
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
    assertFalse(result.matches("(?s).*(template|View<|Level).*"), result);
  }

  private static String location(Offcut offcut) throws IOException {
    JsonNode place = offcut.json("out/report.json").get("location");
    return place.get("file").asText()
        + ":"
        + place.get("line")
        + " "
        + place.get("function").asText();
  }

  @Test
  void aMemberThatTheStackDumpNamesIsTriedWithItsTrueTypes() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write("lib.h", LIBRARY);
    offcut.write(
        "series.h",
        """
        template <class Real> struct Series {
          int order;
          Real at(View<Real> x) const {
            Real terms[order + 2];
            return terms[0] = x(0);
          }
        };
        """);
    offcut.write(
        "a.cpp",
        "#include \"lib.h\"\n#include \"series.h\"\nvoid f(Series<double> s, View<double> v) { forall(1, [=](int i) { v(i) = s.at(v); }); }\n");
    String result = offcut.reduce("Stack dump", "-- clang++-16 " + Offcut.NVPTX + " a.cpp");
    assertFalse(result.matches("(?s).*(template|struct).*"), result);
    assertEquals("series.h:4 Series::at", location(offcut));

    // A later invocation knows the place without the program that it was found in.
    assertEquals(0, offcut.run("report out").status());
    assertEquals("series.h:4 Series::at", location(offcut));
  }

  @Test
  void anOperatorThatWasMovedStillTellsItsLine() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.hip",
        """
        __attribute__((device)) long mix(long x, long m) {
          unsigned __int128 wide = (unsigned __int128)x * 6364136223846793005ULL;
          return wide % m;
        }
        __attribute__((global)) void walk(long *p) { *p = mix(p[1], p[2]); }
        """);
    offcut.reduce(
        "libcall",
        "-- clang++-16 -O2 --cuda-device-only --offload-arch=gfx90a -nogpulib -nogpuinc -S a.hip");
    assertEquals(3, offcut.json("out/report.json").at("/location/line").asInt());
  }

  @Test
  void aMissingSymbolIsTracedToTheUsersLine() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.cpp",
        """
        #include <cmath>
        #include <vector>
        float onHost(float x) { return std::sqrt(x); }
        template <int N> struct Model {
          static float norm(float x) { return std::sqrt(x * N); }
        };
        int main(int count, char **) {
          std::vector<float> v(count);
          float *p = v.data();
        #pragma omp target map(p[:count])
          *p = Model<2>::norm(*p);
        }
        """);
    String result =
        offcut.reduce(
            "sqrtf",
            "-- g++-12 -O2 -fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_75 a.cpp");
    assertFalse(result.matches("(?s).*(template|#include).*"), result);
    assertEquals("a.cpp:5 Model::norm", location(offcut));
  }

  @Test
  void wronglyRejectedCodeStaysValidForAnotherCompiler() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.cpp",
        """
        #include <variant>
        void blur(const std::variant<int, long> &rule, float *out, float weight) {
          std::visit([&](auto edge) {
        #pragma omp target map(out[:1])
            *out = [&] { return weight * edge; }();
          }, rule);
        }
        """);
    String result =
        offcut.reduce(
            "declared in enclosing", "-- clang++-19 -std=c++17 " + Offcut.NVPTX + " a.cpp");
    assertFalse(result.matches("(?s).*(template|#include).*"), result);
    Offcut.Run other =
        offcut.execute("g++-12 -fopenmp -pedantic-errors -fsyntax-only out/reduced.cpp");
    assertEquals(0, other.status(), other.err());
  }

  @Test
  void aStandInHasTheSizeOfItsClass() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.cu",
        """
        #include <array>
        #include <tuple>
        template <class T> struct Block { using Storage = std::tuple_element_t<1, std::tuple<T, std::array<T, 7000>>>; };
        template <class T> __global__ void sort(T *out, int n) {
          __shared__ typename Block<T>::Storage scratch;
          scratch[n] = 1;
          *out = scratch[threadIdx.x];
        }
        template __global__ void sort(double *, int);
        """);
    String result =
        offcut.reduce(
            "too much shared data",
            "--only extract-function -- nvcc -std=c++17 --expt-relaxed-constexpr -c a.cu");
    assertTrue(result.contains("long rest[7000]") && !result.contains("tuple"), result);
  }

  /** Only the library's own template has the directive, so no stand-in for it can fail. */
  @Test
  void aFailureThatNeedsALargeLibraryIsCutAgainstItsIncludes() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "src/a.cpp",
        """
        #define WANTS_CHECK 1
        #include <map>
        #include <string>
        #include <lib.h>
        #define GLUE(a, b) a##b
        int spare(std::map<int, std::string> &names) { return names.size(); }
        struct Odd {};
        int GLUE(ca, ller)(int n) {
          n *= 2;
          return check(Odd{}) + n;
        }
        """);
    offcut.write("src/Makefile", "");
    offcut.write(
        "elsewhere/lib.h",
        "#if WANTS_CHECK\ntemplate <class T> int check(T t) { return t.missing; }\n#endif\n");
    String result =
        offcut.reduce("missing", "--skip extract-function -- clang++-19 -Ielsewhere -c src/a.cpp");
    assertFalse(result.matches("(?s).*(spare|#include|GLUE).*"), result);
    List<Integer> sizes =
        Folders.namesIn(folder.resolve("out/history")).stream()
            .map(name -> Integer.valueOf(name.replaceAll("\\d+-(\\d+)-.*", "$1")))
            .toList();
    assertTrue(Collections.max(sizes) < 200, sizes::toString);
    assertEquals("a.cpp:10 caller", location(offcut));
  }

  @Test
  void anExpansionDoesWithoutTheDriversOwnHeaders() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.cpp",
        "#include <math.h>\n#include <stdlib.h>\nvoid at(int n) { double t[n]; *t = sin(abs(n)); }\n#pragma omp declare target(at)\n");
    String result =
        offcut.reduce(
            "Stack dump",
            "--skip extract-function -- clang++-16 "
                + Offcut.NVPTX.replace(" -nogpuinc", "")
                + " a.cpp");
    assertFalse(result.contains("#include"), result);
  }

  @Test
  void aTemplateWithOneInstanceAndATraitAreCollapsed() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.hip",
        """
        template <class T> struct Wider { typedef T type; };
        template <> struct Wider<long> { typedef __int128 type; };
        template <class T> struct Box { typename Wider<T>::type value; };
        template <class T> __attribute__((device)) T divide(Box<T> *box, T by) { return box->value / by; }
        __attribute__((global)) void k(Box<long> *box, long *out) { *out = divide(box, *out); }
        """);
    String result =
        offcut.reduce(
            "libcall",
            "--only collapse-template,resolve-type,delete-unused,delete-spare -- clang++-16 -O1 --offload-arch=gfx906 --cuda-device-only -nogpulib -nogpuinc -S a.hip");
    assertFalse(result.matches("(?s).*(template|Wider).*"), result);
  }

  @Test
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
            .reduce(
                "too much shared data", "--allow-write . --only delete-unused -- ./nvcc -c a.cu")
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

  @Test
  void aWordThatDiffersBetweenTwoRunsIsNoPartOfTheSignature() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.script(
        "cc",
        "! grep -qs needle -- \"$@\" || { echo \"a.c:1:1: error: lost unit zz$(shuf -i 100000-999999 -n 1)q\" >&2; exit 1; }");
    offcut.write("a.c", "int spare;\nint needle;\n");
    assertEquals(
        "int needle;", offcut.reduce("lost unit", "--only delete-unused -- ./cc -c a.c").strip());
    assertEquals("lost unit VARIES", offcut.json("out/report.json").get("signature").asText());
  }

  @Test
  void aHostFunctionThatTheDeviceLacksIsNotMadeADeviceFunction() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "a.cu",
        """
        void release(char *);
        struct Buffer { char *bytes; constexpr ~Buffer() { if (bytes) release(bytes); } };
        template <class> struct Owner { Buffer buffer; virtual ~Owner() = default; };
        template struct Owner<int>;
        """);
    String result =
        offcut.reduce(
            "Unresolved extern function",
            "-- clang++-19 -std=c++20 -O2 --offload-arch=sm_80 -nocudainc -nocudalib -c a.cu");
    assertTrue(result.contains("virtual") && !result.contains("device"), result);
  }

  @Test
  void aHugeLibraryIsStoodInForAndAnIfConstexprIsKept() throws Exception {
    Offcut offcut = new Offcut(folder);
    offcut.write(
        "lib.h",
        "template <class F> __global__ void run(F f) { f(0); }\n"
            + "template <class F> void launch(F f) { run<<<1, 1>>>(f); }\n"
            + IntStream.range(0, 8000)
                .mapToObj(i -> "extern const int t%d[%s1];\n".formatted(i, "1 + ".repeat(100)))
                .collect(joining()));
    offcut.write(
        "a.cu",
        "#include <lib.h>\nvoid fill(int *p) { launch([=] __device__(int i) { if constexpr (sizeof i == 4) p[i] = 1; }); }\n");
    String result =
        offcut.reduce(
            "cannot first-capture",
            "--only extract-function -- nvcc -std=c++17 --extended-lambda -isystem . -c a.cu");
    assertTrue(result.contains("if constexpr (true)") && !result.contains("#include"), result);
  }
}
