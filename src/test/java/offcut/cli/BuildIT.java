package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import offcut.exec.Folders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whole builds, and links of objects and archives. Most use an undefined symbol, whose link is
 * quick.
 */
class BuildIT {
  private static final String ONLY = "--only delete-unused ";
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    offcut.write("p/inc/k.h", "int good(void), bad(void), lost(void);\n");
    offcut.write("p/good.c", "#include \"k.h\"\nint good(void) { return 0; }\n");
    offcut.write("p/bad.c", "#include \"k.h\"\nint spare;\nint bad(void) { return lost(); }\n");
    offcut.write("p/main.c", "#include \"k.h\"\nint main(void) { return good() + bad(); }\n");
    offcut.write(
        "p/Makefile",
        "CC = gcc-12\nCFLAGS = -Iinc\napp: main.o libk.a\n\t$(CC) -o $@ main.o -L. -lk\nlibk.a: good.o bad.o\n\tar rcsT $@ $^\n");
  }

  private void assertStandsAlone(String result) throws Exception {
    assertTrue(
        result.contains("lost()") && !result.contains("good()") && !result.contains("spare"),
        result);
    Folders.delete(offcut.folder().resolve("p"));
    assertTrue(offcut.execute("out/repro.sh").err().contains("lost"));
  }

  @Test
  void aScriptsFailingLinkIsTracedToOneSource() throws Exception {
    offcut.script(
        "p/build.sh",
        "cd p && gcc-12 -Iinc -c good.c bad.c main.c && ar rcs libk.a good.o bad.o && rm good.o bad.o && echo 'main.o libk.a' >rsp && gcc-12 @rsp");
    assertStandsAlone(offcut.reduce("lost", ONLY + "-- p/build.sh"));
  }

  @Test
  void anEarlierBuildIsReadFromMakesDryRunAndLeftAsItIs() throws Exception {
    assertNotEquals(0, offcut.execute("make -C p").status());
    Map<String, String> tree = offcut.snapshot("p");
    String result = offcut.reduce("lost", ONLY + "-- make -j2 -C p");
    assertEquals(tree, offcut.snapshot("p"));
    assertStandsAlone(result);
  }

  @Test
  void anObjectWithNoSourceIsNamedAndOneWithDebugInformationIsFound() throws Exception {
    Files.delete(offcut.folder().resolve("p/Makefile"));
    offcut.write("p/k.h", offcut.read("p/inc/k.h"));
    assertEquals(0, offcut.execute("gcc-12 -c p/good.c p/bad.c p/main.c").status());
    Offcut.Run run = offcut.run("-- gcc-12 main.o good.o bad.o");
    assertTrue(
        run.status() == 2
            && run.err().matches("(?s).*source of \\S*/bad.o\\. A compile_commands.json.*"),
        run.err());
    assertEquals(0, offcut.execute("gcc-12 -g -c p/bad.c").status());
    assertStandsAlone(offcut.reduce("lost", ONLY + "-- gcc-12 main.o good.o bad.o"));
  }

  @Test
  void aReportSaysWhatItNeedsOfTheUsersTree() throws Exception {
    offcut.write("one.c", "int twice;\nint main(void) { return 0; }\n");
    offcut.write("two.s", ".data\n.globl twice\ntwice: .long 1\n");
    assertEquals(0, offcut.execute("gcc-12 -c two.s").status());
    assertEquals(0, offcut.run("-o out " + ONLY + "-- gcc-12 one.c two.o").status());
    String report = offcut.read("out/report.md");
    assertTrue(
        report.contains(
                "does not stand alone.** Its command needs what is not in the attachment: `two.o`")
            && report.contains("would not rebuild two.o"),
        report);
  }

  @Test
  void aFileThatNoFlagNamesIsFoundByHidingTheUsersTree() throws Exception {
    Path wanted =
        offcut.write(
            "data/deep/table.s",
            ".data\n.globl twice\ntwice: .long 1\n.globl twice\ntwice: .long 2\n");
    offcut.write("data/deep/other.s", "");
    offcut.write("one.c", "asm(\".include \\\"" + wanted + "\\\"\");\n");
    assertEquals(
        0,
        offcut
            .run("-o out --compilers gcc-12 --match already " + ONLY + "-- gcc-12 -c one.c")
            .status());
    String report = offcut.read("out/report.md");
    assertTrue(report.contains("not in the attachment: `table.s`."), report);
  }

  @Test
  void aDeviceLinkUnderNinjaGetsItsWorkaroundAndIsFoundByTriage() throws Exception {
    offcut.write(
        "p/bad.c",
        "int bad(_Complex double *a) {\n_Complex double s = 0;\n#pragma omp target teams reduction(+ : s)\ns += *a;\nreturn s != 0;\n}\n");
    offcut.write(
        "p/CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.20)
        project(p C)
        set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
        set(CMAKE_C_FLAGS "-fopenmp -foffload=nvptx-none -foffload-options=-misa=sm_75 -I${CMAKE_SOURCE_DIR}/inc")
        add_library(k STATIC good.c bad.c)
        add_executable(app main.c)
        target_link_libraries(app k)
        """);
    assertEquals(0, offcut.execute("cmake -S p -B b -G Ninja -DCMAKE_C_COMPILER=gcc-12").status());
    assertEquals(0, offcut.run("triage --list -o sorted b").status());
    assertEquals("link error", offcut.json("sorted/triage.json").at("/groups/0/kind").asText());

    assertEquals(0, offcut.run("-o out " + ONLY + "-- ninja -C b").status());
    JsonNode report = offcut.json("out/report.json");
    assertEquals(
        List.of("device", "linker"),
        List.of(report.at("/blame/job").asText(), report.at("/blame/stage").asText()));
    String[] command =
        Streams.stream(report.at("/workarounds/0/command"))
            .map(JsonNode::asText)
            .toArray(String[]::new);
    assertTrue(List.of(command).contains("-foffload-options=-latomic"), report.toString());
    assertEquals(0, offcut.execute("", command).status());
  }

  @Test
  void triageFollowsFixturesIntoAStaticLibrary() throws Exception {
    offcut.write(
        "p/bad.c",
        "int spare;\nint bad(void) {\n#ifdef __OPTIMIZE__\nreturn 1;\n#endif\nreturn 0;\n}\n");
    offcut.write(
        "p/main.c",
        "#include <stdio.h>\nint bad(void);\nint main(void) { if (!fopen(\"made\", \"r\")) return 0; if (bad()) { puts(\"wrong\"); return 1; } }\n");
    offcut.write(
        "p/CMakeLists.txt",
        """
        cmake_minimum_required(VERSION 3.20)
        project(p C)
        enable_testing()
        add_library(k STATIC bad.c)
        add_executable(app main.c)
        target_link_libraries(app k)
        add_test(NAME app COMMAND app)
        add_test(NAME make COMMAND touch made)
        set_tests_properties(make PROPERTIES FIXTURES_SETUP data)
        set_tests_properties(app PROPERTIES FIXTURES_REQUIRED data)
        """);
    assertEquals(
        0,
        offcut
            .execute(
                "cmake -S p -B b -DCMAKE_C_COMPILER=gcc-12 -DCMAKE_C_FLAGS=-O1 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
            .status());
    Offcut.Run run = offcut.run("triage --ctest --no-report -o out " + ONLY + "b");
    String summary = offcut.read("out/triage.md");
    assertTrue(summary.contains("__OPTIMIZE__") && !summary.contains("spare"), run.err() + summary);
  }

  @Test
  void aModuleThatCannotBePastedInIsReducedAndBuiltByTheScript() throws Exception {
    String clang = "clang++-19 -std=c++20 ";
    offcut.write(
        "p/mesh.cppm",
        "export module mesh;\nexport int spare() { return 1; }\nint unexported() { return 2; }\n");
    offcut.write("p/a.cpp", "import mesh;\nint f() { return unexported(); }\n");
    assertEquals(0, offcut.execute(clang + "--precompile p/mesh.cppm -o p/mesh.pcm").status());
    offcut.reduce("must be imported", ONLY + "-- " + clang + "-fprebuilt-module-path=p -c p/a.cpp");
    String module = offcut.read("out/reduced-2.cppm");
    assertTrue(module.contains("unexported") && !module.contains("spare"), module);
    Folders.delete(offcut.folder().resolve("p"));
    assertTrue(offcut.execute("out/repro.sh").err().contains("must be imported"));
  }

  @Test
  void aModuleAndAPrecompiledHeaderArePastedIn() throws Exception {
    String clang = "clang++-19 -std=c++20 -O2 --target=nvptx64-nvidia-cuda -march=sm_60 -nogpulib ";
    offcut.write(
        "m/mesh.cppm",
        "export module mesh;\nexport inline int spare() { return 1; }\nexport inline int load(int *p) { return __atomic_load_n(p, ORDER); }\n");
    offcut.write("h/order.h", "#define ACQUIRE 2\n");
    offcut.write("s/a.cpp", "import mesh;\nint f(int *p) { return load(p + ACQUIRE); }\n");
    assertEquals(
        0, offcut.execute(clang + "-DORDER=2 --precompile m/mesh.cppm -o mesh.pcm").status());
    assertEquals(
        0,
        offcut
            .execute(clang + "-DORDER=2 -x c++-header -Xclang -emit-pch -S h/order.h -o order.pch")
            .status());
    String result =
        offcut.reduce(
            "Cannot select",
            ONLY
                + "-- "
                + clang
                + "-DORDER=2 -include-pch order.pch -fprebuilt-module-path=. -S s/a.cpp");
    assertTrue(
        result.contains("__atomic_load_n")
            && !result.contains("spare")
            && !result.contains("import"),
        result);
    assertFalse(
        offcut.read("out/repro.sh").matches("(?s).*(pch|prebuilt|offload-device-only).*"),
        offcut.read("out/repro.sh"));
  }
}
