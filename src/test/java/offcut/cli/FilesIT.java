package offcut.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people have them. */
class FilesIT {
  private static final String CLEAN =
      "int spare;\nint total[3];\nvoid sum(void) {\n#pragma acc parallel reduction(+ : total)\n  ;\n}\n";
  private static final String GCC = "--only delete-unused,drop-macro -- " + Offcut.GCC;
  private static final String ICE = "internal compiler error";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  static Stream<Arguments> spellings() {
    return Stream.of(
        Arguments.of("latin1.c", "/* caf\u00e9 \0 */ char *s = \"\u00e9\";\n" + CLEAN.strip()),
        Arguments.of(
            "line.c",
            IntStream.range(0, 20_000).mapToObj(i -> "int v" + i + "; ").collect(joining())
                + CLEAN),
        Arguments.of("raw.C", "const char *s = R\"x(\n}\n#if \")x\";\n" + CLEAN),
        Arguments.of(
            "digraphs.c",
            CLEAN
                .replace("{", "<%")
                .replace("}", "%>")
                .replace("[", "<:")
                .replace("]", ":>")
                .replace("#", "%:")),
        Arguments.of(
            "splices.c",
            CLEAN.replace("void sum", "vo\\\nid sum").replace("parallel", "para\\\r\nllel")),
        Arguments.of("cr.c", ("// A comment.\n" + CLEAN).replace('\n', '\r')),
        Arguments.of("brackets.c", "#define OPEN }}) ([\n" + CLEAN),
        Arguments.of(
            "deep.c", "int deep = " + "(".repeat(5000) + "1" + ")".repeat(5000) + ";\n" + CLEAN),
        Arguments.of("plain.i", "# 1 \"a.c\"\n" + CLEAN),
        Arguments.of("plain.ii", CLEAN));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("spellings")
  void eachGivesTheCleanResult(String name, String text) throws Exception {
    offcut.write(name, text);
    String result =
        offcut.reduce(
            ICE, GCC.replace("-O1", "-O1 -x c" + (name.matches(".*(C|ii)") ? "++" : "")), name);
    assertEquals(CLEAN.replace("int spare;\n", ""), result);
  }

  @ParameterizedTest
  @CsvSource({"a.CU, -x cuda --cuda-host-only -nogpuinc -nogpulib", "a.cl, -cl-std=CL1.2"})
  void otherLanguagesOfTheFamily(String name, String flags) throws Exception {
    offcut.write(name, "int spare(int a) { return a; }\n#pragma clang __debug llvm_fatal_error\n");
    assertEquals(
        "#pragma clang __debug llvm_fatal_error\n",
        offcut.reduce(
            "llvm_fatal_error", "--only delete-unused -- clang-19 -fsyntax-only " + flags, name));
  }

  @Test
  void anyNameWorksUnderAnyLocaleAndThroughALink() throws Exception {
    offcut.write("real.c", "int one;\nint needle;\n");
    offcut.script("test.sh", "[ \"$LC_ALL\" = C ] && grep -q needle \"$1\"");
    offcut.script(
        "go.sh",
        "d=$(printf 'd\\303\\251j\\303\\240 \"vu'); f=$(printf \"\\316\\273's.c\"); mkdir \"$d\" && ln -s ../real.c \"$d/$f\"\n"
            + "LC_ALL=C \"$1\" -o \"$d/out\" test.sh \"$d/$f\" && [ -L \"$d/$f\" ] && grep -q one \"$d/$f.orig\" && LC_ALL=C \"$d/out/repro.sh\"\n"
            + "status=$?; rm -r \"$d\"; exit $status");
    Offcut.Run run = offcut.execute("./go.sh", Offcut.LAUNCHER);
    assertEquals(0, run.status(), run.err());
    assertEquals("needle", offcut.read("real.c").strip());
  }

  @Test
  void aReadOnlyFolderIsOnlyRead() throws Exception {
    offcut.write("ro/a.c", "int one;\nint needle;\n");
    offcut.script(
        "go.sh",
        "mount --bind ro ro && mount -o remount,bind,ro ro && exec \"$1\" -o out -c 'grep -q needle $1' ro/a.c");
    Offcut.Run run = offcut.execute("unshare -rm ./go.sh", Offcut.LAUNCHER);
    assertTrue(run.err().contains("read-only"), run.err());
    assertEquals("needle", offcut.read("out/reduced.c").strip());
  }

  @Test
  void utf16ShrinksByTheGenericPasses() throws Exception {
    Files.writeString(
        offcut.folder().resolve("a.c"),
        "\ufeff" + "int hay;\r\n".repeat(50) + "int needle;\r\n",
        UTF_16LE);
    assertEquals(
        0,
        offcut
            .run("-c", "iconv -f UTF-16LE -t UTF-8 a.c >text && grep -q needle text", "a.c")
            .status());
    assertEquals(
        "needle",
        Files.readString(offcut.folder().resolve("a.c"), UTF_16LE).replace("\ufeff", "").strip());
  }

  @Test
  void fortranIsReducedByLinesAndKeepsItsColumns() throws Exception {
    offcut.write(
        "a.f",
        "      program p\nc     /* a comment\n      integer i, j(3)\n      i = 1\n      j(1) = (i + 2)\n      print *, 'x' // 'y'\n      call lost(i)\n      end\n");
    assertEquals(
        List.of("      call lost", "      end"),
        offcut
            .reduce("lost_", "-- gfortran-12 -O1 a.f")
            .lines()
            .map(String::stripTrailing)
            .toList());
  }

  @Test
  void notCTakesCommentsApart() throws Exception {
    offcut.write("a.c", "int a; // one needle (three)\n");
    assertEquals(
        0, offcut.run("--not-c -c", "grep -q '// *needle\\|// one needle' a.c", "a.c").status());
    assertEquals("// needle", offcut.read("a.c").strip());
  }

  @Test
  void pastALimitItRefusesAtOnce() throws Exception {
    offcut.write("deep.c", "(".repeat(100_001));
    try (RandomAccessFile sparse =
        new RandomAccessFile(offcut.folder().resolve("huge.c").toFile(), "rw")) {
      sparse.setLength(257L << 20);
    }
    assertEquals(
        new Offcut.Run(
            2, "", "offcut: The input's brackets nest deeper than offcut's limit of 100000.\n"),
        offcut.run("-- gcc-12 -c deep.c"));
    assertEquals(
        new Offcut.Run(2, "", "offcut: huge.c is larger than offcut's limit of 256 MB.\n"),
        offcut.run("-- gcc-12 -c huge.c"));
  }
}
