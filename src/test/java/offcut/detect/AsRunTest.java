package offcut.detect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Source;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Runs;
import offcut.reduce.Fakes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a build has printed tells whether a step fails in the same way when it is run again. */
class AsRunTest {
  private static final List<String> STEP = List.of("cc", "-c", "src/a.c");

  private static boolean differs(String printed, String again) {
    return AsRun.printing(printed, STEP)
        .differenceFromPrinted(Runs.observed(Runs.fails(1, again)))
        .isPresent();
  }

  @Test
  void anErrorThatTheBuildHasNotPrintedIsAnotherFailure() {
    String printed = "b.c:1:1: error: 'other' undeclared\nsrc/a.c:9:1: error: 'typo' undeclared\n";
    assertFalse(differs(printed, "a.c:9:1: error: 'typo' undeclared"));
    assertTrue(differs(printed, "a.c:2:1: error: 'SIZE' undeclared"));
    assertTrue(differs(printed, "a.c:2:1: internal compiler error: Segmentation fault"));
  }

  @Test
  void aBuildThatHidesItsCompilersOutputTellsNothing() {
    assertFalse(
        differs("error: the build failed; see build.log\n", "a.c:9:1: error: 'typo' undeclared"));
  }

  @ParameterizedTest
  @CsvSource({"a.fpp, true", "a.cuf, false", "a.F90, true"})
  void theProbeForADeviceIsInTheSourcesLanguage(String file, boolean isProbed)
      throws InterruptedException {
    List<String> probes = new ArrayList<>();
    InterestingnessTest compile = Fakes.known("gfortran -fopenmp " + file).original();
    DeviceProbe.findsNoDevice(
        compile.withSteps(compile.steps(), Optional.of(Step.program(List.of("./a.out"), Map.of()))),
        Source.of("!$omp target\n"),
        request -> {
          probes.add(request.files().get(file).strip().substring(0, 13));
          return Fakes.exit(0);
        });
    assertEquals(isProbed ? List.of("program probe") : List.of(), probes);
  }
}
