package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import offcut.core.Json;
import offcut.core.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose bug it is, from the command line. */
class VerdictIT {
  /**
   * Stands for a compiler that gets {@code 40 + 2} wrong when it optimises, and so at -O0 too if
   * asked.
   */
  private static final String MISCOMPILER =
      """
      case " $* " in *" -O2 "*) to=43 ;; *" -O0 "*" -c "*) ;; *" -O0 "*) to=$AT_O0 ;; esac
      for word; do
        shift
        case $word in *.c | *.f90)
          if [ -n "$to" ]; then mkdir -p wrong; sed "s/40 *+ *2/$to/" "$word" >"wrong/$word"; word=wrong/$word; fi
        esac
        set -- "$@" "$word"
      done
      exec ${0##*/bad-} "$@"
      """;

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    offcut = new Offcut(folder);
    offcut.script("bad-gcc-12", MISCOMPILER);
    offcut.script("bad-gfortran-12", MISCOMPILER);
  }

  private void copy(String name) throws Exception {
    offcut.write(name, Text.resource(VerdictIT.class, "/verdicts/" + name));
  }

  private Offcut.Run run(String options, String command) throws Exception {
    return offcut.run("-o out --run ./a.out " + options + "-- " + command);
  }

  private JsonNode verdict() throws Exception {
    return Json.MAPPER.readTree(offcut.read("out/report.json")).path("verdict");
  }

  private void assertProgramsFault(Offcut.Run run, String cause, int line) throws Exception {
    assertEquals(4, run.status(), run.err());
    JsonNode verdict = verdict();
    assertEquals(
        "program " + line,
        verdict.path("fault").asText() + " " + verdict.path("line"),
        verdict.toString());
    assertTrue(verdict.path("cause").asText().contains(cause), verdict.toString());
    String file = verdict.path("file").asText();
    String quoted =
        file + ":" + line + ": " + offcut.read(file).lines().toList().get(line - 1).strip();
    assertTrue(
        run.out().contains(quoted)
            && run.out().contains("Likely fix")
            && !run.out().contains("http"),
        run.out());
    assertTrue(offcut.read("out/report.md").startsWith("# A bug in the program"));
    assertFalse(Files.exists(offcut.folder().resolve("out/regression")));
  }

  @ParameterizedTest
  @CsvSource({
    "overflow.c, gcc-12 -O2, signed overflow, 4",
    "uninitialised.c, gcc-12 -O2, uninitialised, 3",
    "uninitialised.c, clang-19 -O2, uninitialised, 3",
    "aliasing.c, gcc-12 -O2, strict aliasing, 3",
    "aliasing.c, clang-19 -O2, strict aliasing, 3",
    "race.c, gcc-12 -O2 -fopenmp, data race (`sum`), 4"
  })
  void aProgramsOwnBugEndsWithItsLine(String file, String command, String cause, int line)
      throws Exception {
    copy(file);
    assertProgramsFault(run("", command + " " + file), cause, line);
  }

  @Test
  void aMissingMapNamesEachVariable() throws Exception {
    copy("unmapped.c");
    Offcut.Run run =
        offcut.run(
            "-o out --run",
            Streams.concat(
                    Stream.of(RunIT.ON_THE_HOST_DEVICE, "--"),
                    Offcut.words(RunIT.HOST_OFFLOAD + " unmapped.c").stream())
                .toArray(String[]::new));
    assertProgramsFault(run, "not copied back", 3);
    assertTrue(run.out().contains("`sum`") && run.out().contains("`a`"), run.out());
  }

  @Test
  void theOrderOfEvaluationExplainsWhyTwoCompilersDiffer() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint n;\nint next(void) { return ++n; }\nint main(void) {\n  printf(\"%d %d\\n\", next(), n);\n}\n");
    assertProgramsFault(
        offcut.run("-o out --run ./a.out --reference", "clang-19 a.c", "--", "gcc-12", "a.c"),
        "order of evaluation",
        5);
  }

  @Test
  void aLineInTheUsersHeaderIsQuoted() throws Exception {
    offcut.write(
        "sum.h",
        "static int total(int n) {\n  int sum = 0;\n#pragma omp parallel for reduction(+ : sum) num_threads(2)\n  for (int i = 0; i < n; i++)\n    sum = 9;\n  return sum;\n}\n");
    offcut.write(
        "a.c",
        "#include <stdio.h>\n#include \"sum.h\"\nint main(void) { printf(\"%d\\n\", total(8)); }\n");
    assertProgramsFault(run("", "gcc-12 -fopenmp a.c"), "reduction", 5);
    assertEquals("sum.h", verdict().path("file").asText());
  }

  @Test
  void anywayReducesItAndStillLinksNoTracker() throws Exception {
    copy("aliasing.c");
    assertEquals(4, run("", "gcc-12 -O2 aliasing.c").status());
    Offcut.Run run = offcut.run("resume out --anyway --max-time 8");
    assertEquals(0, run.status(), run.err());
    assertEquals("program", verdict().path("fault").asText());
    assertTrue(
        offcut.read("out/reduced.c").contains("float") && !run.out().contains("http"), run.out());
  }

  @Test
  void roundingComesWithTheToleranceThatPasses() throws Exception {
    copy("rounding.c");
    Offcut.Run run = run("--only delete-statement,drop-clause ", "gcc-12 -O2 -fopenmp rounding.c");
    assertEquals(0, run.status(), run.err());
    assertEquals("rounding", verdict().path("fault").asText());
    assertTrue(offcut.read("out/reduced.c").contains("reduction(+ : sum)"));
    assertFalse(run.out().contains("http") || run.out().contains("attachment"), run.out());
    String tolerance = verdict().path("tolerance").decimalValue().toPlainString();
    assertEquals(
        3,
        offcut
            .run(
                "-o again --repeat 2 --run ./a.out --tolerance "
                    + tolerance
                    + " -- gcc-12 -O2 -fopenmp rounding.c")
            .status());
  }

  @Test
  void harmlessDefectsDoNotHideAMiscompileAndLeaveItsResult() throws Exception {
    offcut.write(
        "a.c",
        """
        #include <stdio.h>
        int main(void) {
          int unset[2], hash = 2000000000, seen = 0, visits = 0, out[4];
          volatile int sink = unset[1];
          hash += hash;
        #pragma omp parallel for
          for (int i = 0; i < 4; i++) {
            seen = 1;
            visits++;
            out[i] = 40 + 2;
          }
          printf("%d %d\\n", out[3] * seen, hash & 0);
        }
        """);
    Offcut.Run run =
        run("--no-report --only delete-unused,self-check ", "./bad-gcc-12 -O2 -fopenmp a.c");
    assertEquals(0, run.status(), run.err());
    assertTrue(run.err().contains("was not seen to cause the failure"), run.err());
    assertEquals("compiler", verdict().path("fault").asText(), verdict().toString());
    String result = offcut.read("out/reduced.c");
    assertFalse(result.contains("visits++") || result.contains("hash += hash"), result);
  }

  @Test
  void anIdleUnsetValueIsNotBlamedWhenTheOtherBuildIsWrong() throws Exception {
    offcut.script("bad-gfortran-12", "AT_O0=43\n" + MISCOMPILER.replace("to=43", "to="));
    offcut.write("a.f90", "real function f(n)\nn = 40 + 2\nend\nx = f(n)\nprint *, n\nend\n");
    Offcut.Run run = run("--no-report --only delete-unused ", "./bad-gfortran-12 -O2 a.f90");
    assertEquals(0, run.status(), run.err());
    assertEquals("unknown", verdict().path("fault").asText());
  }

  @Test
  void aDefectWithNoWrongOutputIsNoFailure() throws Exception {
    offcut.write(
        "a.c",
        "int sum;\nint main(void) {\n#pragma omp parallel for\n  for (int i = 0; i < 9; i++) sum += i;\n}\n");
    Offcut.Run run = run("", "gcc-12 -O2 -fopenmp a.c");
    assertEquals(3, run.status(), run.err());
    assertTrue(run.err().contains("no failure to reduce"), run.err());
  }

  @Test
  void aResultWithADefectBlamesNoOne() throws Exception {
    offcut.write(
        "a.c",
        "volatile int big = 2147483647;\nint main(void) {\n  int sum = big + big;\n  return (sum != 0) * (40 + 2 != 42);\n}\n");
    Offcut.Run run = run("--only delete-unused ", "./bad-gcc-12 -O2 a.c");
    assertEquals(0, run.status(), run.err());
    assertEquals(
        "unknown reduced.c",
        verdict().path("fault").asText() + " " + verdict().path("file").asText());
    String third = offcut.read("out/report.md").lines().toList().get(2);
    assertTrue(third.startsWith("**Verdict:** unknown. The result has a signed overflow"), third);
  }

  @Test
  void aResultKeepsWhatMakesItValid() throws Exception {
    copy("planted.f90");
    offcut.script("gfortran", Text.resource(VerdictIT.class, "/verdicts/gfortran"));
    Offcut.Run run = run("", "./gfortran -fopenmp -foffload=disable planted.f90");
    assertEquals(0, run.status(), run.err());
    assertEquals("compiler", verdict().path("fault").asText(), verdict().toString());
    assertEquals(
        List.of("races", "mappings", "undefined behaviour", "addresses"),
        verdict().path("checks").findValuesAsText("name"));
    String result = offcut.read("out/reduced.f90");
    assertTrue(
        result.contains("defaultmap")
            && result.contains("40 + 2")
            && result.contains("if (s/=42) stop 1"),
        result);
    assertTrue(run.out().contains("Known bug? http"), run.out());
  }

  @Test
  void aLowerLevelThatIsWrongTooIsNotTheReference() throws Exception {
    offcut.write("a.c", "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 40 + 2); }\n");
    Offcut.Run run = run("--no-report --only self-check ", "env AT_O0=41 ./bad-gcc-12 -O2 a.c");
    assertTrue(run.err().contains("Reference: the same command with -O1"), run.err());
    assertTrue(offcut.read("out/reduced.c").contains("expected 42"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a.c   | for (int i = 0; i < 4; i++) printf("%*x %8.3e %s;", 3, i < 2 ? 0 : 40 + 2, i / 3.0, i ? "a" : "b"); | got 43 0.666667 a, expected 42 0.666667 a
      a.c   | if (40 + 2 != 42) puts("wrong");                                          | got here, expected not to
      a.c   | printf("%.12f", 1 + (40 + 2) * 1e-9);                                     | got 1.000000043, expected 1.0000000419999999
      a.f90 | integer :: a(2); a = [1, 40 + 2]; write (*, '(a, 2i4, l2)') 'a:', a, .true. | expected 1 42 T
      a.f90 | do i = 1, 3; if (i > 1) print '(f8.3)', 0.5 * merge(40 + 2, 1, i == 3); end do | expected 21.0
      """)
  void aSelfCheckIsShortForAnyFormat(String file, String code, String complaint) throws Exception {
    boolean isC = file.endsWith(".c");
    offcut.write(
        file, isC ? "#include <stdio.h>\nint main(void) { " + code + " }\n" : code + "\nend\n");
    String compiler = isC ? "gcc-12" : "gfortran-12";
    Offcut.Run run = run("--no-report --only self-check ", "./bad-" + compiler + " -O2 " + file);
    assertEquals(0, run.status(), run.err());
    String result = file.replace("a.", "reduced.");
    assertFalse(offcut.read("out/" + result).contains("pipe"), run.out());
    Offcut.Run bad = offcut.execute("out/repro.sh");
    assertTrue(bad.status() == 1 && bad.out().contains(complaint), bad.toString());
    assertEquals(0, offcut.execute(compiler + " out/" + result).status());
    assertEquals(0, offcut.execute("./a.out").status());
  }

  @Test
  void triageReducesOnlyWhatMayBeTheCompilers() throws Exception {
    Files.createDirectory(offcut.folder().resolve("tests"));
    offcut.write(
        "tests/own.c",
        "__attribute__((noinline)) int f(int *i, float *x) { *i = 1; *x = 0; return *i; }\nint main(void) { int x; return f(&x, (float *)&x); }\n");
    offcut.write("tests/planted.c", "int spare;\nint main(void) { return 40 + 2 != 42; }\n");
    Offcut.Run run =
        offcut.run(
            "triage -o out --no-report --only delete-unused --run ./a.out tests -- ./bad-gcc-12 -O2 {}");
    assertEquals(0, run.status(), run.err());
    Map<String, Boolean> isReduced = new TreeMap<>();
    for (JsonNode group : Json.MAPPER.readTree(offcut.read("out/triage.json")).path("groups")) {
      isReduced.put(
          group.at("/members/0").asText().replaceAll(".*/", "")
              + " "
              + group.at("/verdict/fault").asText(),
          group.path("out").isTextual());
    }
    assertEquals(Map.of("own.c program", false, "planted.c compiler", true), isReduced);
    assertTrue(offcut.read("out/triage.md").contains("strict aliasing"));
  }

  @Test
  void aDirectiveThatClangOnlyWarnsOfIsTheProgramsFault() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n  int last = 0;\n#pragma omp target for lastprivate(last)\n  for (int i = 0; i < 9; i++) last = i;\n  printf(\"%d\\n\", last);\n}\n");
    assertProgramsFault(run("", "clang-16 -fopenmp a.c"), "lacks `parallel`", 4);
  }

  @Test
  void aProgramWhoseDeviceIsMissingIsJudgedAsItRunsOnTheHost() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n  int x = 1;\n#pragma omp target\n  x = 2;\n  printf(\"%d\\n\", x);\n}\n");
    Offcut.Run run = run("", RunIT.HOST_OFFLOAD + " -Wl,-rpath,/usr/lib/llvm-16/lib a.c");
    assertTrue(run.err().contains("runs on the host"), run.err());
    assertFalse(run.err().contains("cannot run on this machine"), run.err());
  }

  @Test
  void aPrivatePointerThatIsOnlyReadThroughIsNamed() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n  int all[2] = {4, 5}, *w = all, s = 0;\n#pragma omp parallel for private(w) reduction(+ : s)\n  for (int i = 0; i < 2; i++) s += w[i];\n  printf(\"%d\\n\", s);\n}\n");
    assertProgramsFault(run("", "gcc-12 -O2 -fopenmp a.c"), "private copy with no value (`w`)", 4);
  }

  @Test
  void aHostsValueThatACopyBackOverwritesIsStaleAndWasCopied() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n  int u[2] = {1, 2};\n#pragma omp target data map(tofrom : u)\n  u[0] = 7;\n  printf(\"%d\\n\", u[0]);\n}\n");
    Offcut.Run run =
        offcut.run(
            "-o out --run",
            Streams.concat(
                    Stream.of(RunIT.ON_THE_HOST_DEVICE, "--"),
                    Offcut.words(RunIT.HOST_OFFLOAD + " a.c").stream())
                .toArray(String[]::new));
    assertProgramsFault(run, "has put an old value over the new one", 6);
  }

  @Test
  void anErrorStopIsKnownInTheWordsOfAnotherFortranRuntime() throws Exception {
    offcut.write("a.f90", "n = 0\nif (n == 0) error stop 'no flux'\nend\n");
    assertEquals(4, run("", "flang-new-19 -O2 a.f90").status());
    assertEquals("program", verdict().path("fault").asText());
  }

  @Test
  void aFailedCheckWithNoReferenceIsNotForATracker() throws Exception {
    offcut.write(
        "a.c",
        "#include <stdio.h>\nint main(void) {\n#ifndef __clang__\nputs(\"FAILED\");\nreturn 1;\n#endif\n}\n");
    Offcut.Run run = run("--only delete-unused ", "gcc-12 -O2 a.c");
    assertEquals(0, run.status(), run.err());
    String report = offcut.read("out/report.md");
    assertTrue(
        report.contains("not for a tracker")
            && !report.contains("Where:")
            && !run.out().contains("Known bug?"),
        report);
  }
}
