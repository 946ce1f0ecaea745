package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is reduced is the failure that the user's own command has, and no other. */
class UsersFailureIT extends Builds {
  @Test
  void eachObjectKeepsItsOwnFolderOfHeaders() throws Exception {
    for (String name : List.of("a", "b")) {
      String size = name.toUpperCase() + "_SIZE";
      offcut.write("p/" + name + "-inc/config.h", "#define " + size + " 2\n");
      offcut.write("p/" + name + ".c", "#include <config.h>\nint twice[" + size + "] = {1};\n");
    }
    offcut.script(
        "p/build.sh", "cd p && gcc-12 -Ia-inc -c a.c && gcc-12 -Ib-inc -c b.c && gcc-12 a.o b.o");
    assertReduced("duplicate symbol: twice", offcut.run(QUICK + "-- p/build.sh"));
  }

  @Test
  void anObjectOfCStaysCInALinkOfCpp() throws Exception {
    offcut.write("p/a.cpp", "int twice = 1;\nint main() {}\n");
    offcut.write("p/b.c", "int twice = 2;\nint *f(void *p) { return p; }\n");
    offcut.script("p/build.sh", "cd p && g++-12 -c a.cpp && gcc-12 -c b.c && g++-12 a.o b.o");
    assertReduced("duplicate symbol: twice", offcut.run(QUICK + "-- p/build.sh"));
  }

  @Test
  void fastMathStaysWithItsOwnObject() throws Exception {
    offcut.write("p/k.c", "void k(void) " + ABORT + "\n");
    offcut.write(
        "p/main.c",
        "void k(void);\nvolatile double zero;\nint main(void) { double n = zero / zero; if (n == n) return 1; k(); }\n");
    offcut.script(
        "p/build.sh",
        "cd p && gcc-12 -O2 -ffast-math -c k.c && gcc-12 -O1 -c main.c && gcc-12 k.o main.o -o app");
    assertReduced("SIGABRT", offcut.run(QUICK + "--run p/app -- p/build.sh"));
  }

  @Test
  void aSourceThatWasEditedSinceItsBuildIsNamed() throws Exception {
    offcut.write("p/a.c", "int lost(void);\nint main(void) { return lost(); }\n");
    offcut.shell(
        "cd p && gcc-12 -g -c a.c && touch -d '1 hour ago' a.o && echo 'int b = typo;' >>a.c");
    assertRefused(
        3, "a.c has been changed since it was compiled", offcut.run(QUICK + "-- gcc-12 p/a.o"));
  }

  @Test
  void aHeaderThatWasEditedSinceTheBuildIsNoticedToo() throws Exception {
    offcut.write("p/a.h", "");
    offcut.write("p/a.c", "#include \"a.h\"\nint lost(void);\nint main(void) { return lost(); }\n");
    offcut.shell("cd p && gcc-12 -g -c a.c && echo 'int b = typo;' >a.h");
    assertRefused(
        3,
        "As you ran it: undefined symbol: lost. From the sources: 'typo'",
        offcut.run(QUICK + "-- gcc-12 p/a.o"));
  }

  @Test
  void aCrashThatNeedsItsPrecompiledHeaderKeepsIt() throws Exception {
    offcut.write("a.h", "int declared;\n");
    offcut.write("p/a.c", "int spare;\nint later = typo;\n");
    offcut.shell("clang-19 -x c-header a.h -o a.pch");
    // This compiler crashes while it reads a precompiled header, before it gets to the error.
    offcut.script(
        "bin/clang",
        "case \"$*\" in *-###* | *-E*) ;; *-include-pch*) grep -qs spare ./*.c && echo 'LLVM ERROR: bad header' >&2 && exit 1 ;; esac\nexec clang-19 \"$@\"");
    assertReduced(
        "bad header", offcut.run(QUICK + "--skip slice -- bin/clang -include-pch a.pch -c p/a.c"));
  }

  @Test
  void aProbeThatIsMeantToFailIsPassedOver() throws Exception {
    offcut.write("p/probe.c", "int a = missing;\n");
    offcut.write("p/k.c", CRASH);
    offcut.write(
        "p/Makefile", "HAS := $(shell gcc-12 -c probe.c)\nk.o: k.c\n\tgcc-12 -fopenacc -c k.c\n");
    assertReduced(ICE, offcut.run(QUICK + "-- make -C p"));
  }

  @Test
  void theErrorThatEndedTheBuildComesBeforeAProbes() throws Exception {
    offcut.write("p/probe.c", "int a = missing;\n");
    offcut.write("p/k.c", "int b = typo;\n");
    offcut.write("p/Makefile", "HAS := $(shell gcc-12 -c probe.c)\nk.o: k.c\n\tgcc-12 -c k.c\n");
    assertReduced("typo", offcut.run(QUICK + "--anyway -- make -C p"));
  }

  @Test
  void aCrashComesBeforeAnOrdinaryError() throws Exception {
    offcut.write("p/a.c", "int b = typo;\n");
    offcut.write("p/k.c", CRASH);
    offcut.write("p/z.c", "int b = typo;\n");
    offcut.write("p/Makefile", "CC = gcc-12 -fopenacc\nall: a.o k.o z.o\n");
    assertReduced(ICE, offcut.run(QUICK + "-- make -k -C p"));
  }

  @Test
  void aTreeThatIsUpToDateIsListedWithMakesOwnArguments() throws Exception {
    offcut.write("p/app.c", "int main(void) " + ABORT + "\n");
    offcut.write("p/Makefile", "CC = gcc-12\nCFLAGS = -O2\napp: app.o\n");
    offcut.shell("make -C p CC=clang-19");
    assertReduced("SIGABRT", offcut.run(QUICK + "--run p/app -- make -C p CC=clang-19"));
    assertTrue(offcut.read("out/repro.sh").contains("clang-19"), offcut.read("out/repro.sh"));
  }

  @Test
  void theCompilerIsTheOneOnTheBuildsOwnPath() throws Exception {
    offcut.write("p/k.c", "void f(void) {\n#pragma clang __debug crash\n}\n");
    offcut.shell("mkdir bin && ln -s \"$(command -v clang-19)\" bin/cc");
    offcut.script("p/build.sh", "PATH=$PWD/bin:$PATH\ncc -c p/k.c");
    Offcut.Run run = offcut.run(QUICK + "-- p/build.sh");
    assertEquals(0, run.status(), run.err());
    assertTrue(offcut.execute("out/repro.sh").err().contains("Stack dump"), run.err());
  }

  @Test
  void aFileOfAnotherGroupIsCopiedForTheProgramToo() throws Exception {
    Path log = offcut.write("logs/log", "mine\n");
    offcut.write(
        "p/a.c",
        "void *fopen(const char *, const char *);\nint main(void) { if (!fopen(\""
            + log
            + "\", \"a\")) return 7; "
            + ABORT
            + " }\n");
    // Root may give a file to any group, and another user to one of their own.
    offcut.shell("group=$(id -G | tr ' ' '\\n' | sed -n 2p); chgrp -R \"${group:-12345}\" logs");
    Offcut.Run run = offcut.run(QUICK + "--run ./a.out -- gcc-12 -w -O2 p/a.c");
    assertEquals("mine\n", offcut.read("logs/log"));
    assertReduced("SIGABRT", run);
  }

  @Test
  void aFailureThatTheSandboxMayCauseIsNotReduced() throws Exception {
    Path log = offcut.write("logs/log", "mine\n");
    offcut.write(
        "p/a.c",
        "void *fopen(const char *, const char *);\nint main(void) { return !fopen(\""
            + log
            + "\", \"a\"); }\n");
    offcut.script("cluster", "echo 0 >/proc/sys/user/max_user_namespaces && exec \"$@\"");
    assertRefused(
        3,
        "give --allow-write",
        offcut.runBehind("unshare -Ur ./cluster", QUICK + "--run ./a.out -- gcc-12 -w p/a.c"));
  }

  @Test
  void aRuntimeThatRefusesTheHostOnlyForOffcutIsRunAsTheUserRunsIt() throws Exception {
    // From GCC 14 on, libgomp does what this program does when it has no device.
    offcut.write(
        "p/a.c",
        """
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
          if (getenv("OMP_TARGET_OFFLOAD"))
            return fputs("libgomp: OMP_TARGET_OFFLOAD is set to MANDATORY, but only the host device is available\\n", stderr);
          %s
        }
        """
            .formatted(ABORT));
    assertReduced("SIGABRT", offcut.run(QUICK + "--run ./a.out -- gcc-12 -O2 p/a.c"));
  }
}
