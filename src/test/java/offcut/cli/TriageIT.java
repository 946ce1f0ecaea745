package offcut.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code offcut triage}, on CMake builds and on a folder of programs. */
class TriageIT {
  private static final String FEW_PASSES =
      "--only delete-unused,delete-statement,drop-clause,drop-directive ";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private void configure(String options, String source, String build) throws Exception {
    Offcut.Run run =
        offcut.execute(
            "cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON " + options, "-S", source, "-B", build);
    assertEquals(0, run.status(), run.err());
  }

  /** Each group as its kind and its members. */
  private Set<String> groups() throws IOException {
    return Streams.stream(offcut.json("out/triage.json").get("groups"))
        .map(
            group ->
                group.get("kind").asText()
                    + ": "
                    + Streams.stream(group.get("members"))
                        .map(JsonNode::asText)
                        .sorted()
                        .collect(joining(" ")))
        .collect(toSet());
  }

  @Test
  void theExampleHasFourCauses() throws Exception {
    String source = Path.of("examples/weather model").toAbsolutePath().toString();
    configure("-DCMAKE_C_COMPILER=clang-19", source, "the builds/bad");
    configure("-DCMAKE_C_COMPILER=gcc-12 -G Ninja", source, "the builds/good");
    Map<String, String> before = offcut.snapshot("the builds");
    Offcut.Run run =
        offcut.run(
            "triage -o out --ctest --no-report " + FEW_PASSES + "--reference-build",
            "the builds/good",
            "the builds/bad");

    assertEquals(0, run.status(), run.err());
    assertEquals(
        Set.of(
            "compiler crash: src/advection.c src/diffusion.c src/radiation.c",
            "compiler crash: src/cloud_cover.c src/rain_bins.c src/wind_rose.c",
            "run-time error: rainfall snowfall sunshine",
            "wrong value: last_frost last_gust last_rain"),
        groups());
    for (JsonNode group : offcut.json("out/triage.json").get("groups")) {
      assertEquals(1, offcut.run("check", group.get("out").asText()).status(), group.toString());
      assertTrue(
          offcut
              .read("out/triage.md")
              .contains(offcut.read(group.get("out").asText() + "/reduced.c").strip()));
    }
    assertTrue(offcut.read("out/triage.md").contains("12 of 24 pass (50%)"));
    assertEquals(before, offcut.snapshot("the builds"));
  }

  @Test
  void aTestProgramIsNarrowedToOneCaseAndLinkErrorsAreFound() throws Exception {
    offcut.write(
        "p/CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.20)
        project(p CXX)
        enable_testing()
        add_library(shared SHARED shared.cpp)
        foreach(name cases lost typo data)
          add_executable(${name} ${name}.cpp)
          target_link_libraries(${name} shared)
          add_test(NAME ${name} COMMAND ${name} "a;b")
        endforeach()
        target_link_libraries(cases gtest_main gtest)
        set_tests_properties(data PROPERTIES WORKING_DIRECTORY ${CMAKE_SOURCE_DIR} PASS_REGULAR_EXPRESSION "^a;b")
        """);
    offcut.write("p/shared.cpp", "int one() { return 1; }\n");
    offcut.write(
        "p/cases.cpp",
        "#include <gtest/gtest.h>\nint one();\nTEST(S, Good) {}\nTEST(S, Bad) { EXPECT_EQ(one(), 2); }\n");
    offcut.write("p/lost.cpp", "int lost();\nint main() { return lost(); }\n");
    offcut.write("p/typo.cpp", "int main() { return typo; }\n");
    offcut.write("p/input.txt", "");
    offcut.write(
        "p/data.cpp",
        "#include <stdio.h>\nint main(int, char **v) { if (fopen(\"input.txt\", \"r\")) puts(v[1]); fopen(\"log\", \"w\"); return 1; }\n");
    configure("-DCMAKE_CXX_COMPILER=g++-12", "p", "build");
    Map<String, String> before = offcut.snapshot("p");

    assertEquals(0, offcut.run("triage -o out --ctest --list build").status());
    assertEquals(
        Set.of("compile error: typo.cpp", "link error: lost", "wrong value: cases"), groups());
    assertTrue(offcut.read("out/manifest.json").contains("--gtest_filter=S.Bad"));
    assertTrue(offcut.read("out/triage.md").contains("- `typo`: typo.cpp does not compile"));
    assertEquals(before, offcut.snapshot("p"));
  }

  @Test
  void aFolderOfProgramsIsSortedAndResumed() throws Exception {
    String program = RunIT.OPTIMISED + "int main(void) { %s }\n";
    offcut.write("s/fine.c", program.formatted("printf(\"1\");"));
    offcut.write("s/wrong.c", program.formatted("printf(\"%d\", optimised);"));
    offcut.write("s/deep/also wrong.c", program.formatted("spare(); printf(\"%d\", optimised);"));
    offcut.write("s/always.c", program.formatted("abort();"));
    offcut.write("s/hang.c", program.formatted("while (*(volatile int *)&optimised) {}"));
    offcut.write("s/typo.c", "int main(void) { return typo; }\n");
    offcut.write("s/lost.c", "int lost(void);\nint main(void) { return lost(); }\n");
    offcut.write("s/ice.c", Offcut.ARRAY_REDUCTION);
    listPrograms();
    assertTrue(groups().contains("timeout: hang.c"), groups().toString());

    // Each test of a hang lasts as long as its limit, and RunIT reduces one.
    offcut.shell("rm -r out s/hang.c");
    listPrograms();
    assertEquals(0, offcut.run("resume out").status());
    assertEquals(
        Set.of(
            "wrong value: deep/also wrong.c wrong.c",
            "run-time error: always.c",
            "compile error: typo.c",
            "link error: lost.c",
            "compiler crash: ice.c"),
        groups());
    String page = offcut.read("out/triage.md");
    assertEquals(
        3,
        Pattern.compile("\\[report\\]\\((.*?)\\)")
            .matcher(page)
            .results()
            .filter(link -> Files.exists(offcut.folder().resolve("out").resolve(link.group(1))))
            .count(),
        page);
    assertTrue(
        page.contains("it fails under the reference too") && page.contains("1 of 7 pass"), page);
  }

  private void listPrograms() throws Exception {
    Offcut.Run run =
        offcut.run(
            "triage -o out --list --hang 0.4 --only delete-unused --run ./a.out --reference",
            "gcc-12 -O0 {}",
            "s",
            "--",
            "gcc-12",
            "-O2",
            "-fopenacc",
            "-foffload=disable",
            "{}");
    assertEquals(0, run.status(), run.err());
    assertFalse(Files.exists(offcut.folder().resolve("out/members")));
  }
}
