package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders of format version 2 resume, check and report, with nothing lost. */
class FormatTwoIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    OldFolders.copyTo(folder, 2);
  }

  private void succeed(String line) throws Exception {
    Offcut.Run run = offcut.run(line);
    assertEquals(0, run.status(), run.err());
  }

  @ParameterizedTest
  @ValueSource(strings = {"finished", "script", "program", "link"})
  void eachResultStillFailsAndGetsAReport(String folder) throws Exception {
    JsonNode before = offcut.json(folder + "/report.json");
    assertEquals("fails\n", offcut.run("check " + folder).out());
    succeed("report --compilers gcc-12 " + folder);
    for (String field : List.of("signature", "command", "tokens")) {
      assertEquals(before.get(field), offcut.json(folder + "/report.json").get(field), field);
    }
  }

  @Test
  void aStoppedRunGoesOnWithItsHistory() throws Exception {
    Map<String, String> history = offcut.snapshot("stopped/history");
    succeed("resume --compilers gcc-12 stopped");
    assertTrue(offcut.json("stopped/report.json").get("tokens").asInt() <= 25);
    assertTrue(offcut.snapshot("stopped/history").entrySet().containsAll(history.entrySet()));
  }

  @Test
  void aTestScriptIsStillNotConfined() throws Exception {
    offcut.script(
        "test.sh", "echo >>" + offcut.folder().resolve("runs") + "\ngrep -qf pattern.txt words.c");
    assertEquals("fails\n", offcut.run("check script").out());
    assertEquals("\n", offcut.read("runs"));
  }

  @Test
  void aListedTriageIsReduced() throws Exception {
    succeed("resume listed");
    assertTrue(offcut.read("listed/triage.md").contains("Reduced from"));
  }
}
