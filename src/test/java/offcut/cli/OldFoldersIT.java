package offcut.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders of format version 1 resume and report, with nothing lost. */
class OldFoldersIT {
  private Offcut offcut;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    offcut = new Offcut(folder);
    OldFolders.copyTo(folder, 1);
  }

  private void succeed(String line) throws Exception {
    Offcut.Run run = offcut.run(line);
    assertEquals(0, run.status(), run.err());
  }

  @Test
  void aStoppedRunGoesOnToItsReport() throws Exception {
    Map<String, String> history = offcut.snapshot("stopped/history");

    succeed("resume --compilers gcc-12 stopped");

    JsonNode figures = offcut.json("stopped/report.json");
    assertEquals(77, figures.get("tokens_before").asInt());
    assertTrue(figures.get("tokens").asInt() <= 25, offcut.read("stopped/reduced.c"));
    assertTrue(offcut.snapshot("stopped/history").entrySet().containsAll(history.entrySet()));
    assertTrue(offcut.read("stopped/report.md").contains("internal compiler error"));
  }

  @Test
  void aFinishedRunStaysAsItIsOrGoesBack() throws Exception {
    String result = offcut.read("finished/reduced.c");

    assertEquals(1, offcut.run("check finished").status());
    succeed("resume finished");
    assertEquals(result, offcut.read("finished/reduced.c"));

    succeed("resume --back-to 1 --compilers gcc-12 finished");
    assertTrue(offcut.read("finished/report.md").contains("internal compiler error"));
  }

  @Test
  void aRunWithAScriptGoesOnInTheUsersFile() throws Exception {
    Files.delete(offcut.folder().resolve("pattern.txt"));

    succeed("resume script");

    assertEquals("needle\n", offcut.read("words.c"));
    assertTrue(offcut.read("script/report.md").contains("needle"));
  }

  @Test
  void aRunOfAProgramReportsTheSameAgain() throws Exception {
    JsonNode before = offcut.json("program/report.json");

    succeed("report program");

    JsonNode after = offcut.json("program/report.json");
    for (String field : List.of("version", "signature", "command", "tokens")) {
      assertEquals(before.get(field), after.get(field), field);
    }
    // That release also offered to delete the statement, and to leave a variable without a value.
    assertTrue(
        before
                .get("nearby")
                .findValues("after")
                .containsAll(after.get("nearby").findValues("after"))
            && !after.get("nearby").isEmpty());
    // The commands differ, as that release did not run a cell whose flag it took for the default.
    for (String field : List.of("vary", "value", "outcome", "message")) {
      assertEquals(before.get("matrix").findValues(field), after.get("matrix").findValues(field));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"abort", "check", "prints", "hang", "database", "dump"})
  void eachKindOfFailureIsKnownAgain(String folder) throws Exception {
    assertEquals("fails\n", offcut.run("check " + folder).out());
  }

  @Test
  void aTriageKeepsItsGroupsOrReducesThem() throws Exception {
    JsonNode before = offcut.json("triage/triage.json");

    succeed("resume triage");
    succeed("resume listed");

    before
        .get("groups")
        .forEach(group -> ((ObjectNode) group).putNull("workaround").putNull("verdict"));
    assertEquals(before, offcut.json("triage/triage.json"));
    assertFalse(offcut.read("listed/1-a-c/reduced.c").contains("unrelated"));
  }
}
