package offcut.check;

import java.util.List;
import java.util.Optional;
import offcut.core.Finding;
import offcut.core.Location;
import offcut.exec.Observation;
import offcut.oracle.OutputComparison;

/**
 * What one variation of the checked program has done.
 *
 * @param observed nothing if it could not be built or started
 * @param obstacle why it did not start, or did not get to its end
 * @param isPortable whether the program has asked nothing about its machine, such as the number of
 *     threads, so that every right build prints the same
 * @param abortsAt the line at which the program has aborted by itself
 */
record CheckedRun(
    Optional<Observation> observed,
    Optional<String> obstacle,
    List<Finding> findings,
    boolean isPortable,
    Optional<Location> abortsAt) {
  static CheckedRun notStarted(String obstacle) {
    return new CheckedRun(
        Optional.empty(), Optional.of(obstacle), List.of(), false, Optional.empty());
  }

  boolean hasStarted() {
    return observed.isPresent();
  }

  /** Its run, if that got to its end. */
  Optional<Observation> ended() {
    return observed.filter(any -> obstacle.isEmpty());
  }

  /** Whether it has succeeded, and printed this but for rounding. */
  boolean agreesWith(String expected, OutputComparison comparison) {
    return ended()
        .filter(Observation::succeeded)
        .filter(
            run ->
                Printout.of(run.last().printed(), comparison)
                    .isNear(Printout.of(expected, comparison)))
        .isPresent();
  }
}
