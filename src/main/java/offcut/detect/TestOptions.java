package offcut.detect;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import offcut.core.Source;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.ReferenceBuild;

/**
 * The user's choices about the interestingness test, and the limits that follow from them.
 *
 * @param dependencies the absolute path of each file that a test needs, by its name in a test
 * @param environment the user's variables that steer offload runtimes
 * @param jobsPerCore how many tests compete for each core, at least 1
 */
public record TestOptions(
    Optional<String> match,
    Optional<Duration> timeout,
    RunOptions running,
    Map<String, String> dependencies,
    Map<String, String> environment,
    int jobsPerCore) {
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration LEAST_PROGRAM_TIME = Duration.ofMillis(300);
  private static final long LEAST_PROGRAM_MEMORY = 1L << 30;

  /** The limit for the run that measures how long a test takes. */
  public Duration firstTimeout() {
    return withRoomForHang(timeout.orElse(Duration.ofDays(1)));
  }

  /** Generous, since other tests compete for the machine: it is only there to end hangs. */
  public Duration timeoutAfter(Duration firstRun) {
    Duration usual = LEAST_TIMEOUT.plus(firstRun.multipliedBy(5L * jobsPerCore));
    return withRoomForHang(timeout.orElse(usual));
  }

  /**
   * Undoes {@link #timeoutAfter}. It is zero under {@code --timeout}, which says nothing of that
   * run.
   */
  public Duration firstRunOf(Duration limit) {
    return timeout.isPresent()
        ? Duration.ZERO
        : limit.minus(withRoomForHang(LEAST_TIMEOUT)).dividedBy(5L * jobsPerCore);
  }

  /** Tight, since many candidates loop for ever. Time spent waiting for a core is not counted. */
  Step.Limits programLimits(Duration firstRun, long memory) {
    Duration time = timeout.orElse(LEAST_PROGRAM_TIME.plus(firstRun.multipliedBy(10)));
    return new Step.Limits(time, Math.max(LEAST_PROGRAM_MEMORY, 4 * memory));
  }

  /** On a loaded machine it takes longer by the wall clock to reach the limit of --hang. */
  private Duration withRoomForHang(Duration limit) {
    return limit.plus(running.hang().orElse(Duration.ZERO).multipliedBy(20));
  }

  /**
   * A test with a reference, whose limits suit this program and not the one that it was made for.
   */
  public InterestingnessTest limitedFor(InterestingnessTest test, Source program, Runner runner)
      throws InterruptedException {
    ReferenceBuild good = test.reference().orElseThrow();
    if (test.failure().isHang()) {
      return test;
    }
    Observation failing = test.observe(program, runner);
    Observation right = runner.run(test.request(program, good.steps()));
    Step.Limits limits =
        programLimits(
            Comparators.max(failing.last().time(), right.last().time()),
            Math.max(failing.last().memory(), right.last().memory()));
    return test.withSteps(test.steps(), test.run().map(run -> run.within(limits)))
        .withReference(
            Optional.of(
                new ReferenceBuild(
                    good.command(), good.compile(), good.run().within(limits), good.comparison())))
        .expecting(test.failure(), timeoutAfter(failing.time().plus(right.time())));
  }
}
