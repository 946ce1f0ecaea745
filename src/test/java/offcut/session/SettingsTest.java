package offcut.session;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Json;
import offcut.exec.sandbox.SandboxOptions;
import offcut.store.format.SettingsJson;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static final String STORED =
      """
      {"placement": {"slurm": ["-N2"], "sandbox": {"confines": true, "writable": ["/data"]}},
       "skipped": [], "inputs": {"dependencies": {}}, "extras": {}, "running": {},
       "reporting": {"compilers": []},
       "environment": {"CUDA_VISIBLE_DEVICES": "0", "HIP_VISIBLE_DEVICES": "0", "OMP_NUM_TEAMS": "2"}}
      """;

  private static Settings stored() throws IOException {
    return SettingsMapper.fromJson(Json.MAPPER.readValue(STORED, SettingsJson.class));
  }

  @Test
  void theGpusOfAnOldManifestAreDropped() throws IOException {
    assertEquals(Map.of("OMP_NUM_TEAMS", "2"), stored().environment());
  }

  @Test
  void theSandboxIsStoredAndReplacedApartFromThePlace() throws IOException {
    Placement own = SettingsMapper.fromJson(SettingsMapper.toJson(stored())).placement();
    Optional<SandboxOptions> off = Optional.of(new SandboxOptions(false, List.of()));
    Placement unconfined = new Placement(Optional.empty(), Optional.empty(), Optional.empty(), off);
    assertEquals(
        new Placement(Optional.empty(), Optional.empty(), Optional.of(List.of("-N2")), off),
        unconfined.over(own));

    Optional<Path> work = Optional.of(Path.of("/scratch"));
    Optional<SandboxOptions> open =
        Optional.of(new SandboxOptions(true, List.of(Path.of("/data"))));
    assertEquals(
        new Placement(Optional.empty(), work, Optional.empty(), open),
        new Placement(Optional.empty(), work, Optional.empty(), Optional.empty()).over(own));
  }
}
