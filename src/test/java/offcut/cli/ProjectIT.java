package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands as real builds have them, with headers, wrappers and several files. */
class ProjectIT {
  private static final String ICE = "internal compiler error";
  private static final String FEW_PASSES = "--only slice,delete-unused,drop-directive,drop-macro ";
  private static final String SUM =
      "void sum(void) {\n  Total total = {0};\n#pragma acc parallel reduction(+ : total)\n  total[0]++;\n}\n";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  @Test
  void aBuildsOwnCommandGivesASelfContainedResultAndWritesNothing() throws Exception {
    offcut.write("p/inc/size.h", "#pragma once\nenum { SIZE = 3 };\nint spare(void);\n");
    offcut.write("p/forced.h", "#pragma once\ntypedef double Real;\nstruct Unused { int a; };\n");
    offcut.write(
        "p/src/beside.h",
        "#include <size.h>\ntypedef Real Total[SIZE];\nstatic inline int unused(struct Unused u) { return u.a; }\n");
    offcut.write("p/src/a.c", "#include \"beside.h\"\n#include <stdio.h>\n" + SUM);
    offcut.write("p/build/flags.rsp", "\u00ef\u00bb\u00bf-Ip/inc\r\n\"-DNAME=a b\" -fopenacc\r\n");
    Map<String, String> before = offcut.snapshot("p");
    String command =
        "ccache mpicc @p/build/flags.rsp -include p/forced.h -Wall -Werror -MD -MF p/build/a.d -Wp,-MMD,p/build/b.d -c -o p/build/a.o ";
    String result = offcut.reduce(ICE, FEW_PASSES + "-- " + command + "p/src/a.c");

    assertEquals(before, offcut.snapshot("p"));
    assertFalse(result.contains("#include") || result.contains("spare"), result);
    assertEquals(
        "[\"gcc\",\"-fopenacc\",\"-c\",\"reduced.c\"]",
        offcut.json("out/report.json").get("command").toString());
    assertTrue(offcut.execute(command + "out/reduced.c").err().contains(ICE));
  }

  @Test
  void whatAForcedHeaderDefinesTooIsRenamed() throws Exception {
    offcut.write(
        "forced.h", "#pragma once\nenum Size { SIZE = 3 };\ntypedef double Total[SIZE];\n");
    offcut.write("a.c", SUM);
    String command = "gcc-12 -fopenacc -include forced.h -S -o a.s ";
    assertTrue(offcut.reduce(ICE, FEW_PASSES + "-- " + command + "a.c").contains("enum"));
    String said = offcut.execute(command + "out/reduced.c").err();
    assertTrue(said.contains(ICE) && !said.contains(": error: "), said);
  }

  @Test
  void largeHeadersAreSlicedWithNoTestOfAllTheirText() throws Exception {
    offcut.write("a.c", Offcut.LARGE_HEADERS + "typedef double Total[3];\n" + SUM);
    String result = offcut.reduce(ICE, FEW_PASSES + "--trace t.json -- " + Offcut.GCC + " a.c");
    assertFalse(result.contains("#include"), result);
    int largest =
        offcut.json("t.json").findValues("tokens").stream()
            .mapToInt(JsonNode::asInt)
            .max()
            .orElseThrow();
    assertTrue(largest < 1000, "a test had " + largest + " tokens");
  }

  @Test
  void headersStayWholeWhereNoSliceFails() throws Exception {
    // This compiler has the bug only where the source declares a function that nothing uses.
    offcut.script(
        "odd-cc", "grep -qsE 'strtoull|stdlib' a.c reduced.c || exit 0\nexec gcc-12 \"$@\"");
    offcut.write("a.c", Offcut.LARGE_HEADERS + "typedef double Total[3];\n" + SUM);
    String result = offcut.reduce(ICE, FEW_PASSES + "-- ./odd-cc -fopenacc -S a.c");
    assertTrue(result.contains("strtoull") && !result.contains("#include"), result);
  }

  @Test
  void keepIncludesReducesOnlyTheUsersCode() throws Exception {
    offcut.write(
        "inc/total.h",
        "#include <stdint.h>\n#include <stdio.h>\ntypedef int32_t Total[3];\nint spare(void);\n");
    offcut.write("a.c", "#include \"total.h\"\n" + SUM);
    String result =
        offcut.reduce(ICE, FEW_PASSES + "--keep-includes -- " + Offcut.GCC + " -Iinc a.c");
    assertTrue(result.contains("#include <stdint.h>") && result.contains("int32_t Total"), result);
    assertFalse(
        result.contains("total.h") || result.contains("stdio") || result.contains("spare"), result);
  }

  @Test
  void theDatabaseGivesTheEntryThatFails() throws Exception {
    offcut.write("my src/sum.c", Offcut.ARRAY_REDUCTION);
    offcut.write(
        "build/compile_commands.json",
        """
        [{"directory": "%1$s", "file": "../my src/sum.c", "command": "gcc-12 -c \\"../my src/sum.c\\" -o a.o"},
         {"directory": "%1$s", "file": "../my src/sum.c", "arguments": ["gcc-12", "-fopenacc", "-c", "../my src/sum.c"]},
         {"directory": "%1$s", "file": "other.c", "command": "gcc-12 -c other.c"}]
        """
            .formatted(offcut.folder().resolve("build")));
    Offcut.Run unknown = offcut.run("-p build sun.c");
    assertEquals(2, unknown.status());
    assertTrue(unknown.err().matches("(?s).*the nearest are [^,]*sum.c, .*"), unknown.err());
    assertFalse(offcut.reduce(ICE, FEW_PASSES + "-p build", "my src/sum.c").contains("unrelated"));
  }

  @Test
  void theSourcesOfALinkAreMergedWhereTheFailureSurvives() throws Exception {
    offcut.write("main.c", "int half(int);\nint main(void) { return half(2); }\n");
    offcut.write("lib/main.c", "int lost(int);\nint half(int a) { return lost(a); }\n");
    offcut.write("idle.c", "int spare(void) { return 1; }\n");
    String result = offcut.reduce("lost", FEW_PASSES + "-- gcc-12 main.c lib/main.c idle.c");
    assertTrue(
        result.contains("int main(") && result.contains("lost(a)") && !result.contains("spare"),
        result);
    assertEquals(
        "[\"gcc-12\",\"reduced.c\"]", offcut.json("out/report.json").get("command").toString());
  }

  @Test
  void sourcesThatMustStayApartDo() throws Exception {
    offcut.write("a.c", "int twice = 1;\nint spare;\nint main(void) {}\n");
    offcut.write("b.c", "int twice = 2;\nint idle;\n");
    assertFalse(
        offcut.reduce("multiple definition", FEW_PASSES + "-- gcc-12 a.c b.c").contains("spare"));
    assertEquals("int twice = 2;", offcut.read("out/reduced-2.c").strip());
    assertEquals(1, offcut.run("check out").status());
  }

  @Test
  void aScriptTakesSeveralFilesAndItsDependencies() throws Exception {
    offcut.write("a.c", "#include \"sub/b.h\"\nint spare;\n" + SUM);
    offcut.write("sub/b.h", "typedef double Total[3];\nint idle;\n");
    offcut.write("flags", "-fopenacc");
    offcut.script(
        "test.sh", "gcc-12 @flags -S a.c 2>&1 | head -2 | grep -q 'internal compiler error'");
    assertEquals(0, offcut.run(FEW_PASSES + "--deps flags test.sh a.c sub/b.h").status());
    String both = offcut.read("a.c") + offcut.read("sub/b.h");
    assertTrue(
        both.contains("typedef")
            && !both.contains("spare")
            && !both.contains("idle")
            && !both.contains("offcut"),
        both);
    assertTrue(offcut.read("sub/b.h.orig").contains("idle"));
    assertEquals(0, offcut.execute("offcut-out/repro.sh").status());
  }

  @Test
  void aFolderLosesTheFilesThatAreNotNeeded() throws Exception {
    offcut.write("d/a.txt", "hay\n");
    offcut.write("d/deep/b.txt", "hay needle hay");
    offcut.write("d/z.txt", "hay\n");
    Map<String, String> before = offcut.snapshot("d");
    offcut.script("test.sh", "grep -q needle d/deep/b.txt");
    assertEquals(0, offcut.run("test.sh d").status());
    assertEquals(
        Map.of("deep/b.txt", "needle"), Maps.transformValues(offcut.snapshot("d"), String::strip));
    assertEquals(before, offcut.snapshot("d.orig"));
    assertEquals(0, offcut.execute("offcut-out/repro.sh").status());
  }
}
