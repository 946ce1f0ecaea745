package offcut.oracle;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import offcut.core.Oracle;
import offcut.core.Verdict;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.toolchain.Diagnostics;

/** All of a failure but the source's text: the file's name, the steps, and what they must do. */
public record Reproducer(
    String fileName, List<Step> steps, Expectation expectation, Duration timeout) {
  private static final int CANNOT_EXECUTE = 126;
  private static final int NOT_FOUND = 127;

  public Reproducer withSteps(List<Step> others) {
    return new Reproducer(fileName, others, expectation, timeout);
  }

  public Oracle on(Runner runner) {
    return candidate -> {
      try {
        return judge(runner.run(new Request(fileName, candidate, steps, timeout)));
      } catch (IOException failure) {
        return new Verdict.Inconclusive(String.valueOf(failure.getMessage()));
      }
    };
  }

  private Verdict judge(Observation observation) {
    if (observation.timedOut()) {
      return new Verdict.Rejected();
    }
    if (expectation.isMetBy(observation)) {
      return new Verdict.Reproduces();
    }
    String output = observation.output();
    boolean didNotStart =
        (observation.status() == CANNOT_EXECUTE || observation.status() == NOT_FOUND)
            && output.startsWith("setsid: ");
    if (didNotStart || output.contains(": No space left on device")) {
      return new Verdict.Inconclusive(Streams.findLast(output.lines()).orElseThrow());
    }
    return new Verdict.Rejected(Diagnostics.essentials(output));
  }
}
