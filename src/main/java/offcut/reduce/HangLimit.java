package offcut.reduce;

import com.google.common.collect.Comparators;
import com.google.common.collect.EvictingQueue;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import offcut.exec.Observation;
import offcut.exec.Request;
import offcut.exec.Runner;
import offcut.exec.Step;
import offcut.oracle.InterestingnessTest;

/**
 * Shortens the limit of {@code --hang} as the programs or compiles get faster, since each accepted
 * candidate runs up to the limit. Checkpoints keep the user's own.
 */
final class HangLimit implements Runner {
  private static final int RUNS_REMEMBERED = 16;
  private static final int FACTOR = 5;
  private static final Duration LEAST_ON_HOST = Duration.ofMillis(300);

  /** A run that starts a GPU's driver takes much longer than one that does not. */
  private static final Duration LEAST_ON_DEVICE = Duration.ofSeconds(2);

  private final Runner runner;
  private final Step.Limits users;
  private final Duration least;
  private final Queue<Duration> recent = EvictingQueue.create(RUNS_REMEMBERED);

  private HangLimit(Runner runner, Step.Limits users, Duration least) {
    this.runner = runner;
    this.users = users;
    this.least = least;
  }

  /** The runner itself, unless the test is of a hang and its last step has a limit of its own. */
  static Runner around(Runner runner, InterestingnessTest test) {
    Duration least = test.usesDevice() ? LEAST_ON_DEVICE : LEAST_ON_HOST;
    return test.run()
        .orElse(test.steps().get(0))
        .limits()
        .filter(any -> test.failure().isHang())
        .<Runner>map(limits -> new HangLimit(runner, limits, least))
        .orElse(runner);
  }

  @Override
  public Observation run(Request request) throws InterruptedException {
    Observation observed =
        runner.run(
            request.withSteps(
                step -> step.limits().equals(Optional.of(users)) ? step.within(limits()) : step));
    if (request.steps().get(observed.outcomes().size() - 1).limits().isPresent()
        && observed.succeeded()) {
      remember(observed.last().time());
    }
    return observed;
  }

  private synchronized void remember(Duration time) {
    recent.add(time);
  }

  private synchronized Step.Limits limits() {

    Duration enough =
        recent.stream()
            .max(Duration::compareTo)
            .map(slowest -> Comparators.max(least, slowest.multipliedBy(FACTOR)))
            .orElse(users.time());
    return new Step.Limits(Comparators.min(enough, users.time()), users.memory());
  }
}
