package offcut.exec.local;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import offcut.exec.Outcome;
import offcut.exec.Step;
import org.junit.jupiter.api.Test;

class GpuQueueTest {
  private static final Outcome DONE =
      new Outcome(Outcome.Ending.ITSELF, 0, "", "", Duration.ZERO, 0);

  private static List<Map<String, String>> bindings(
      Map<String, String> environment, String... listing) throws Exception {
    GpuQueue queue = new GpuQueue(environment, List.of(listing));
    List<Map<String, String>> seen = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      queue.run(
          Step.program(List.of("a"), Map.of()),
          step -> {
            seen.add(step.environment());
            return DONE;
          });
    }
    return seen;
  }

  private static List<Map<String, String>> on(String... gpus) {
    return Stream.of(gpus).map(gpu -> Map.of("CUDA_VISIBLE_DEVICES", gpu)).toList();
  }

  @Test
  void runsGoToEachGpuInTurn() throws Exception {
    assertEquals(on("GPU-a", "GPU-b"), bindings(Map.of(), "GPU-a, H100", "GPU-b, H100"));
  }

  @Test
  void onlyTheUsersGpusAreUsed() throws Exception {
    assertEquals(
        on("1", "1"), bindings(Map.of("CUDA_VISIBLE_DEVICES", "1"), "GPU-a, H100", "GPU-b, H100"));
  }

  @Test
  void withUnlikeGpusOrNoneNothingIsBound() throws Exception {
    assertEquals(List.of(Map.of(), Map.of()), bindings(Map.of(), "GPU-a, H100", "GPU-b, T4"));
    assertEquals(List.of(Map.of(), Map.of()), bindings(Map.of()));
  }
}
