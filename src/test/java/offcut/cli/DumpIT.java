package offcut.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code offcut DUMP}, on dumps that real compilers wrote. */
class DumpIT {
  private static final String FEW_PASSES = "--only delete-unused ";
  private static final String CRASH =
      "int spare;\nvoid f(void) {\n#pragma clang __debug llvm_fatal_error\n}\n";

  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) {
    offcut = new Offcut(folder);
  }

  private String plainDump() throws Exception {
    offcut.write("a.c", CRASH);
    offcut.execute("clang-19 -c a.c");
    return offcut.find("tmp", ".sh");
  }

  @Test
  void aZippedDumpOfCudaFromAnotherMachineTakesACompiler() throws Exception {
    offcut.write(
        "a.cu", "int spare;\n__attribute__((device)) double g(__int128 x) { return x; }\n");
    offcut.execute("clang++-22 -nogpuinc -nogpulib --offload-arch=sm_75 -c a.cu");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(offcut.folder().resolve("bug.ZIP")))) {
      for (String name : offcut.folder().resolve("tmp").toFile().list()) {
        zip.putNextEntry(new ZipEntry("crash/" + name));
        zip.write(
            offcut
                .read("tmp/" + name)
                .replace("/usr/lib/llvm-22", "/opt/theirs")
                .getBytes(ISO_8859_1));
      }
    }
    Offcut.Run refused = offcut.run("bug.ZIP");
    assertEquals(2, refused.status());
    assertTrue(
        refused.err().contains("/opt/theirs/bin/clang is not here; give one with --compiler"),
        refused.err());
    assertFalse(
        offcut
            .reduce("unsupported library call", FEW_PASSES + "--compiler clang-22 bug.ZIP")
            .contains("spare"));
  }

  @Test
  void theFileOfReportBugIsADump() throws Exception {
    offcut.write("a.c", Offcut.ARRAY_REDUCTION);
    offcut.execute("setarch -R " + Offcut.GCC + " -freport-bug a.c");
    assertFalse(
        offcut
            .reduce("internal compiler error", FEW_PASSES + offcut.find("tmp", ".out"))
            .contains("unrelated"));
  }

  @Test
  void aDumpIsDataHoweverItWasSaved() throws Exception {
    String dump = plainDump();
    Path mark = offcut.folder().resolve("mark");
    String text =
        offcut
            .read(dump)
            .replace(
                "\"-c\"",
                "\"-c\" \"-DX=$(touch "
                    + mark
                    + ")\" \"-fplugin=evil.so\" \"-MD\" \"-MF\" \""
                    + mark
                    + "\"");
    offcut.write(
        dump, "\u00ef\u00bb\u00bf" + (text + "touch " + mark + "\n").replace("\n", "\r\n"));
    assertFalse(offcut.reduce("llvm_fatal_error", FEW_PASSES + dump).contains("spare"));
    assertFalse(Files.exists(mark));
  }

  @Test
  void aDumpThatCannotBeUsedSaysWhy() throws Exception {
    String dump = plainDump();
    String text = offcut.read(dump);
    offcut.write(dump, text.replace("/usr/lib/llvm-19/bin/clang", "/bin/sh"));
    assertTrue(offcut.run(dump).err().contains("which is no clang"));
    offcut.write(dump, text);
    offcut.write(dump.replace(".sh", ".c"), "int fine;\n");
    assertEquals(3, offcut.run(dump).status());
    Files.delete(offcut.folder().resolve(dump.replace(".sh", ".c")));
    assertTrue(offcut.run(dump).err().contains("needs its source"));
    assertTrue(offcut.run("a.c").err().contains("is no crash dump"));
  }
}
