package offcut.exec.local;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import offcut.exec.Outcome;
import offcut.exec.Step;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuQueueTest {
  private static final Outcome DONE =
      new Outcome(Outcome.Ending.ITSELF, 0, "", "", Duration.ZERO, 0);
  private static final String CUDA = "CUDA_VISIBLE_DEVICES";
  private static final String ROCR = "ROCR_VISIBLE_DEVICES";
  private static final List<String> THREE = List.of("GPU-a, H100", "GPU-b, H100", "GPU-c, H100");
  private static final List<String> FOUR_OF_AMD = Collections.nCopies(4, "90010");

  private static List<Map<String, String>> on(String variable, String... gpus) {
    return Stream.of(gpus).map(gpu -> Map.of(variable, gpu)).toList();
  }

  @Test
  void runsGoToEachGpuInTurn() throws Exception {
    GpuQueue queue = new GpuQueue(VisibleGpus.ofNvidia(Map.of(), THREE));
    List<Map<String, String>> seen = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      queue.run(
          Step.program(List.of("a"), Map.of()),
          step -> {
            seen.add(step.environment());
            return DONE;
          });
    }
    assertEquals(on(CUDA, "GPU-a", "GPU-b", "GPU-c", "GPU-a"), seen);
  }

  @Test
  void theUsersListEndsBeforeAnIndexThatIsNoGpus() {
    assertEquals(on(CUDA, "0", "2"), VisibleGpus.ofNvidia(Map.of(CUDA, "0,2,-1,1"), THREE));
  }

  @Test
  void withUnlikeGpusNothingIsBound() {
    assertEquals(
        List.of(Map.of()), VisibleGpus.ofNvidia(Map.of(), List.of("GPU-a, H100", "GPU-b, T4")));
  }

  @Test
  void amdsGpusAreThoseOfItsDriversNodes(@TempDir Path nodes) throws IOException {
    for (String node : List.of("0 0", "1 90010", "2 90010")) {
      Path folder = Files.createDirectory(nodes.resolve(node.substring(0, 1)));
      Files.writeString(
          folder.resolve("properties"),
          "simd_count 1\ngfx_target_version" + node.substring(1) + "\n");
    }
    assertEquals(on(ROCR, "0", "1"), VisibleGpus.ofAmd(Map.of(), VisibleGpus.amdModels(nodes)));
    assertEquals(List.of(), VisibleGpus.ofAmd(Map.of(), List.of()));
  }

  @Test
  void hipsListCountsWithinThatOfTheRuntime() {
    assertEquals(
        List.of(Map.of(ROCR, "3", CUDA, "0"), Map.of(ROCR, "2", CUDA, "0")),
        VisibleGpus.ofAmd(Map.of(ROCR, "2,3", CUDA, "1,0"), FOUR_OF_AMD));
  }
}
