package offcut.exec;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Runs requests, from many threads at once. An interrupt ends the request's processes.
 *
 * <p>Nothing above this interface knows where a test runs.
 */
@FunctionalInterface
public interface Runner {
  Observation run(Request request) throws InterruptedException;

  /** A new folder that all tests can read and that lasts for the run, if there is such a place. */
  default Optional<Path> scratchFolder() {
    return Optional.empty();
  }

  /** A runner under which the same program is built only once, however often it is run. */
  default Runner buildingOnce() {
    return request ->
        run(
            request.steps().stream().noneMatch(Step::isProgram)
                ? request
                : request.withSteps(step -> step.role() == Step.Role.TOOL ? step.cached() : step));
  }
}
