package offcut.experiment;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TranscriptTest {
  @Test
  void aVersionKeepsItsSlashesAndItsCommit() {
    String intel = "Intel(R) oneAPI DPC++/C++ Compiler 2025.3.2 (2025.3.2.20260112)";
    String built = "clang version 23.0.0git (https://github.com/llvm/llvm-project 0a1b2c3)";
    assertEquals(intel, Transcript.versionIn(intel + "\nConfiguration file: /opt/2025.3/a.cfg\n"));
    assertEquals(built, Transcript.versionIn(built + "\nInstalledDir: /opt/llvm-23.0/bin\n"));
  }

  @Test
  void aVersionNamesNoFolder() {
    assertEquals(
        "clang version 23.0.0git (...)",
        Transcript.versionIn("clang version 23.0.0git (/home/me/my llvm 0a1b2c3)"));
  }
}
