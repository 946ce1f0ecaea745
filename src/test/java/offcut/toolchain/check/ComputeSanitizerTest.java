package offcut.toolchain.check;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.Lists;
import java.util.List;
import offcut.core.Finding;
import offcut.core.Location;
import org.junit.jupiter.api.Test;

/** The reports of NVIDIA's tools. */
class ComputeSanitizerTest {
  @Test
  void aRaceHasBothLines() {
    String said =
        """
        ========= COMPUTE-SANITIZER
        ========= Error: Race reported between Write access at flip(int *)+0x110 in flip.cu:10
        =========     and Read access at flip(int *)+0x130 in flip.cu:12 [253952 hazards]
        =========
        ========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings)
        """;
    List<Finding> findings = ComputeSanitizer.RACECHECK.findingsIn(said);
    assertEquals(1, findings.size());
    assertEquals(List.of(10, 12), Lists.transform(findings.get(0).places(), Location::line));
  }
}
