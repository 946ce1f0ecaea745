package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import offcut.exec.Folders;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Builds that are typed, wrapped or placed in unusual ways, and that must be ended or kept whole.
 */
class AwkwardBuildsIT extends Builds {
  private static final String COMPILE = "gcc-12 -fopenacc -c";

  @BeforeEach
  void writeTheSource() throws IOException {
    offcut.write("p/k.c", CRASH);
  }

  @Test
  void aCacheUnderACompilersNameIsSeenThrough() throws Exception {
    offcut.write("p/tool.c", "int main(void) { return 0; }\n");
    offcut.shell("mkdir cache && ln -s \"$(command -v ccache)\" cache/gcc");
    offcut.script(
        "p/build.sh",
        "export PATH=$PWD/cache:$PATH CCACHE_DIR=$PWD/cache\ncd p; gcc -c tool.c && gcc tool.o -o tool && gcc -fopenacc -c k.c");
    assertReduced(ICE, offcut.run(QUICK + "-- p/build.sh"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"CPATH = inc | gcc-12 -fopenacc", "MPICH_CC = gcc-12 -Iinc -fopenacc | mpicc"})
  void whatAMakefileExportsGoesWithItsStep(String variable, String compiler) throws Exception {
    offcut.write("p/inc/k.h", CRASH);
    offcut.write("p/k.c", "#include <k.h>\n");
    offcut.write(
        "p/Makefile",
        "export "
            + variable.replace("-Iinc", "-I$(CURDIR)/inc")
            + "\nk.o: k.c\n\t"
            + compiler
            + " -c k.c\n");
    assertReduced(ICE, offcut.run(QUICK + "-- make -C p"));
  }

  @Test
  void aVariableOfADriversGoesIntoTheScript() throws Exception {
    offcut.write("p/k.cu", "int a = BROKEN;\n");
    Offcut.Run run =
        offcut.runBehind(
            "env NVCC_APPEND_FLAGS=-DBROKEN=typo ONEAPI_DEVICE_SELECTOR=cpu",
            "-o out --no-report --not-c -- nvcc -c p/k.cu");
    assertTrue(
        offcut.json("out/manifest.json").at("/settings/environment").has("ONEAPI_DEVICE_SELECTOR"));
    assertReduced("typo", run);
  }

  @Test
  void aBuildInSharedMemoryIsTheUsers() throws Exception {
    Path tree = Files.createTempDirectory(Path.of("/dev/shm"), "offcut-test");
    try {
      Files.writeString(
          tree.resolve("a.c"), "int lost(void);\nint main(void) { return lost(); }\n");
      Files.writeString(tree.resolve("Makefile"), "CC = gcc-12\na: a.o\n");
      assertReduced("undefined symbol: lost", offcut.run(QUICK + "-- make -C " + tree));
    } finally {
      Folders.delete(tree);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cp k.c made.c; gcc-12 -fopenacc -c made.c; status=$?; rm made.c; exit $status",
        "mkdir t; cp k.c t/k.h; echo '#include \"k.h\"' >t/a.c; trap 'rm -r t' EXIT; (cd t; gcc-12 -fopenacc -c a.c)",
        "cat k.c | gcc-12 -fopenacc -x c -c -",
        "gcc-12 -fopenacc -c k.c 2>&1 | tee log"
      })
  void aStepIsFoundWhateverBecomesOfItsSourceOrItsStatus(String script) throws Exception {
    offcut.script("p/build.sh", "cd p\n" + script);
    assertReduced(ICE, offcut.run(QUICK + "-- p/build.sh"));
  }

  @Test
  void anObjectThatTheBuildDeletesIsKept() throws Exception {
    offcut.write("p/a.c", "int lost(void);\nint main(void) { return lost(); }\n");
    offcut.script("p/build.sh", "cd p; gcc-12 -c a.c; gcc-12 a.o; status=$?; rm a.o; exit $status");
    assertReduced("undefined symbol: lost", offcut.run(QUICK + "-- p/build.sh"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sh|-c|cd p && gcc-12 -fopenacc -c k.c",
        "p/build.sh|gcc",
        "p/build.sh|k.c",
        "env|CC=/usr/bin/gcc-12|make|-C|p",
        "nice|make|-C|p|k.o",
        "nice|-n|1|make|-C|p|k.o"
      })
  void aBuildIsKnownHoweverItIsTypedAndRunsOnce(String words) throws Exception {
    offcut.script("p/build.sh", "cd \"$(dirname \"$0\")\"; echo >>../runs; " + COMPILE + " k.c");
    offcut.write("p/Makefile", "CFLAGS = -fopenacc\nk.o: k.c\n");
    offcut.write("runs", "");
    assertReduced(ICE, offcut.run(QUICK + "--", words.split("\\|")));
    assertTrue(offcut.read("runs").length() <= 1);
  }

  @ParameterizedTest
  @CsvSource({"before, true", "during, cat /dev/zero >$TMPDIR/filler"})
  void aFullFolderForTemporaryFilesIsNamed(String when, String filling) throws Exception {
    offcut.script(
        "p/build.sh", filling + "\nfor i in $(seq 50); do " + COMPILE + " p/k.c; done; exit 1");
    String size = when.equals("before") ? "64k" : "2m";
    offcut.script("small", "mount -t tmpfs -o size=" + size + " none tmp && exec \"$@\"");
    assertRefused(
        1,
        "No space left on device in " + offcut.folder().resolve("tmp") + " " + when,
        offcut.runBehind("unshare -Urm ./small", QUICK + "-- p/build.sh"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc-12 --output=p/old",
        "gcc-12 -Xlinker -Map=p/old -Wl,--gc-sections,-Map=p/new",
        "gcc-12 -Xlinker -Map -Xlinker ~/p/old",
        "gcc-12 -Wa,-adhln=p/old --coverage -fprofile-note=~/p/new -time=p/old -save-temps -dumpdir p/",
        "clang-19 -fproc-stat-report=~/p/old -Xclang -stats-file=~/p/new"
      })
  void noFlagLetsACandidateWriteInTheUsersTree(String command) throws Exception {
    offcut.write("p/a.c", "int lost(void), spare;\nint main(void) { return lost(); }\n");
    offcut.write("p/old", "mine\n");
    Map<String, String> before = offcut.snapshot("p");
    Offcut.Run run =
        offcut.run(QUICK + "-- " + command.replace("~", offcut.folder().toString()) + " p/a.c");
    assertEquals(before, offcut.snapshot("p"));
    assertReduced("undefined symbol: lost", run);
  }

  @Test
  void aCandidateCannotRemoveTheUsersFileInSharedMemory() throws Exception {
    Path own = Files.createTempFile(Path.of("/dev/shm"), "offcut-test", "");
    offcut.write(
        "p/a.c",
        "int remove(const char *);\nint main(void) { char path[99] = \""
            + own
            + "\";\n__builtin_strcat(path, \".tmp\");\nif (remove(path) <= 0) "
            + ABORT
            + " }\n");
    try {
      Offcut.Run run =
          offcut.run(
              "-o out --no-report --only delete-statement --run ./a.out -- gcc-12 -O2 p/a.c");
      assertTrue(run.status() == 0 && !offcut.read("out/reduced.c").contains(".tmp"), run.err());
      assertTrue(Files.exists(own));
    } finally {
      Files.deleteIfExists(own);
    }
  }

  private void writeABuildThatSleeps() throws IOException {
    offcut.write("p/Makefile", "all:\n\techo $$$$ >../new && mv ../new ../pid && exec sleep 40\n");
  }

  private void assertTheBuildHasEnded() throws Exception {
    String pid = offcut.read("pid").strip();
    for (int waits = 0; waits < 1000 && Offcut.isRunning(pid); waits++) {
      Thread.sleep(20);
    }
    assertFalse(Offcut.isRunning(pid));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--max-time", "--hang", "--timeout"})
  void aBuildThatHangsEndsAtALimit(String option) throws Exception {
    writeABuildThatSleeps();
    assertRefused(3, option, offcut.run(QUICK + option + " 3 -- make -C p"));
    assertTheBuildHasEnded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void aBuildEndsWithOffcut(String signal) throws Exception {
    writeABuildThatSleeps();
    Process process = offcut.start(QUICK + "-- make -C p");
    Offcut.await(() -> Files.exists(offcut.folder().resolve("pid")));
    offcut.shell("kill -" + signal + " " + process.pid());
    assertTheBuildHasEnded();
  }

  @Test
  void aBuildThatIsEndedGetsToRemoveItsHalfMadeFile() throws Exception {
    offcut.write("p/Makefile", "half.o:\n\t: >half.o; exec sleep 40\n");
    Path half = offcut.folder().resolve("p/half.o");
    Process process = offcut.start(QUICK + "-- make -C p");
    Offcut.await(() -> Files.exists(half));
    process.destroy();
    assertEquals(143, offcut.finish(process).status());
    assertFalse(Files.exists(half));
  }

  @Test
  void aCompileThatHangsInABuildIsReduced() throws Exception {
    offcut.write("p/k.c", "int spare;\nint endless;\n");
    offcut.script(
        "bin/cc",
        "case \"$*\" in *-###* | *-E*) ;; *) grep -qs endless ./*.c && exec sleep 40 ;; esac\nexec gcc-12 \"$@\"");
    offcut.write("p/Makefile", "k.o: k.c\n\t../bin/cc -c k.c\n");
    Offcut.Run run = offcut.run(QUICK + "--hang 0.5 -- make -C p");
    assertEquals(0, run.status(), run.err());
    assertTrue(offcut.json("out/report.json").get("signature").asText().contains("runs longer"));
  }

  @Test
  void anOutputFolderThatIsTakenIsRefusedBeforeTheBuild() throws Exception {
    offcut.write("out/mine", "");
    offcut.script("p/build.sh", "echo >built; " + COMPILE + " p/k.c");
    assertRefused(2, "is not an empty folder", offcut.run(QUICK + "-- p/build.sh"));
    assertFalse(Files.exists(offcut.folder().resolve("built")));
  }

  @Test
  void aMachineThatCannotConfineRunsNothingWithoutTheFlag() throws Exception {
    offcut.script("bin/perl", "exit 1");
    offcut.script("bin/bwrap", "exit 1");
    String path = "env PATH=" + offcut.folder().resolve("bin") + ":" + System.getenv("PATH");
    assertRefused(2, "--no-sandbox", offcut.runBehind(path, QUICK + "-- " + COMPILE + " p/k.c"));
    assertReduced(ICE, offcut.runBehind(path, QUICK + "--no-sandbox -- " + COMPILE + " p/k.c"));
  }

  @Test
  void aScriptAroundNvccIsNoPartOfTheResult() throws Exception {
    offcut.write("p/k.cpp", "__global__ void k() { typo; }\n");
    offcut.script("p/nvcc_script", "exec nvcc -x cu \"$@\"");
    offcut.write("p/Makefile", "k.o: k.cpp\n\t./nvcc_script -c k.cpp\n");
    assertReduced("typo", offcut.run("-o out --no-report --not-c -- make -C p"));
  }
}
