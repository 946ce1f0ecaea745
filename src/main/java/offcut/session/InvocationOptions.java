package offcut.session;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import offcut.check.FaultVerdict;

/**
 * The options that hold for one invocation of offcut, and not for a later {@code resume}.
 *
 * @param jobs in place of the number that the run began with
 * @param placement in place of where its tests ran then
 */
public record InvocationOptions(
    Optional<Integer> jobs,
    Optional<Placement> placement,
    Optional<Duration> maxTime,
    Optional<Path> trace,
    Set<FaultVerdict.Fault> stopsAt) {
  public static InvocationOptions within(
      Optional<Duration> maxTime, Set<FaultVerdict.Fault> stopsAt) {
    return new InvocationOptions(
        Optional.empty(), Optional.empty(), maxTime, Optional.empty(), stopsAt);
  }

  /** The same once some of the time has gone. */
  public InvocationOptions after(Duration spent) {
    return new InvocationOptions(
        jobs, placement, maxTime.map(limit -> limit.minus(spent)), trace, stopsAt);
  }
}
