package offcut.exec.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Source;
import offcut.exec.Outcome;
import offcut.exec.Request;
import offcut.exec.Step;
import offcut.exec.sandbox.SandboxOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The limits on a candidate program. */
class LocalSiteTest {
  private static Outcome run(String script, Step.Limits limits) throws Exception {
    try (LocalSite runner = Sites.local()) {
      Step step = Step.program(List.of("sh", "-c", script), Map.of()).within(limits);
      return runner
          .run(new Request("a.c", Source.of(""), List.of(step), Duration.ofMinutes(2)))
          .last();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"while :; do :; done", "sleep 600"})
  void aLoopOrADeadlockPassesTheTimeLimit(String script) throws Exception {
    assertEquals(
        Outcome.Ending.TIME_LIMIT, run(script, Step.Limits.of(Duration.ofMillis(200))).ending());
  }

  @Test
  void timeWithoutACoreDoesNotCount() throws Exception {
    Outcome outcome =
        run("(sleep 3; kill -CONT $$) & kill -STOP $$", Step.Limits.of(Duration.ofSeconds(2)));
    assertTrue(outcome.succeeded(), outcome::toString);
  }

  @Test
  void aFileThatCannotBeWrittenNamesTheWorkFolders(@TempDir Path folder) throws Exception {
    SiteOptions options =
        new SiteOptions(1, Map.of(), Optional.of(folder), Optional.empty(), SandboxOptions.DEFAULT);
    // /dev/full fails as a full disk does.
    String full = "../".repeat(folder.toRealPath().getNameCount() + 3) + "dev/full";
    Request request = new Request(full, Source.of("text"), List.of(), Duration.ofMinutes(1));
    try (LocalSite site = new LocalSite(options, note -> {})) {
      String message = assertThrows(IOException.class, () -> site.runOnce(request)).getMessage();
      assertTrue(message.contains("work folders are in " + folder.toRealPath()), message);
    }
  }

  @Test
  void memoryIsCapped() throws Exception {
    assertEquals(
        Outcome.Ending.MEMORY_LIMIT,
        run("tail /dev/zero", new Step.Limits(Duration.ofMinutes(1), 50 << 20)).ending());
  }

  @Test
  void aFloodIsCutTheSameWayEachTimeAndIsNoFailure() throws Exception {
    Step.Limits limits = Step.Limits.of(Duration.ofMinutes(1));
    Outcome flood = run("seq 900000; echo aside >&2", limits);
    assertTrue(flood.succeeded() && flood.printed().length() < 300_000);
    assertEquals("aside\n", flood.said());
    assertEquals(flood.printed(), run("seq 900000 | dd bs=777 2>/dev/null", limits).printed());
    assertNotEquals(flood.printed(), run("seq 900000 | sed s/^450000/450001/", limits).printed());
  }
}
