package offcut.exec.local;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import offcut.core.Source;
import offcut.exec.Outcome;
import offcut.exec.Request;
import offcut.exec.Step;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutcomeCacheTest {
  @Test
  void onlyNewCodeIsRun(@TempDir Path folder) throws Exception {
    OutcomeCache cache = new OutcomeCache();
    Step step = Step.program(List.of("./a.out"), Map.of());
    List<String> ran = new ArrayList<>();
    List<String> sources =
        List.of(
            "int a; int main() { return a; }",
            "typedef int T; T b; int main() { return b; }",
            "int a = 1; int main() { return a; }");
    for (String source : sources) {
      Files.writeString(folder.resolve("a.c"), source);
      assertEquals(
          0,
          new ProcessBuilder("gcc-12", "-g", "a.c").directory(folder.toFile()).start().waitFor());
      cache.run(
          step,
          new Request("a.c", Source.of(source), List.of(step), Duration.ZERO),
          folder,
          any -> {
            ran.add(source);
            return new Outcome(Outcome.Ending.ITSELF, 0, "", "", Duration.ZERO, 0);
          });
    }
    assertEquals(List.of(sources.get(0), sources.get(2)), ran);
  }
}
