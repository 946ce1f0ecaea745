package offcut.reduce;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.check.FaultVerdict;
import offcut.core.Location;
import offcut.core.Oracle;
import offcut.exec.Runner;
import offcut.lang.api.Constraints;
import offcut.oracle.InterestingnessTest;
import offcut.oracle.Place;
import offcut.oracle.TestOracle;
import offcut.toolchain.Variant;

/**
 * All that a run has found out about its failure. Each phase takes this, and returns it improved.
 *
 * @param original the test of the user's original, among its own files
 * @param isolated the same command on the self-contained source
 * @param shortest the same with the shortest command so far
 * @param rate the share of runs in which it shows
 * @param kept the variants that the original passes, and that every result must pass too
 * @param variables the names of the environment variables that the result needs; until the report
 *     has tested that, those that are safe to show
 * @param fingerprints of the programs that the test starts, by name
 * @param location the place at fault in the user's source
 * @param verdict that on the original, until the result has been checked
 */
public record KnownFailure(
    InterestingnessTest original,
    InterestingnessTest isolated,
    InterestingnessTest shortest,
    Constraints constraints,
    double rate,
    List<Variant> kept,
    List<String> variables,
    Map<String, String> fingerprints,
    Optional<Place> location,
    FaultVerdict verdict) {

  /** Accepts a source that fails under both the user's command and the shortest. */
  public Oracle oracle(Runner runner) {
    Oracle users = new TestOracle(isolated, runner);
    return shortest.equals(isolated) ? users : users.and(new TestOracle(shortest, runner));
  }

  public KnownFailure withShortest(InterestingnessTest other) {
    return new KnownFailure(
        original,
        isolated,
        other,
        constraints,
        rate,
        kept,
        variables,
        fingerprints,
        location,
        verdict);
  }

  public KnownFailure withRate(double other) {
    return new KnownFailure(
        original,
        isolated,
        shortest,
        constraints,
        other,
        kept,
        variables,
        fingerprints,
        location,
        verdict);
  }

  public KnownFailure withVariables(List<String> others) {
    return new KnownFailure(
        original,
        isolated,
        shortest,
        constraints,
        rate,
        kept,
        others,
        fingerprints,
        location,
        verdict);
  }

  public KnownFailure withFingerprints(Map<String, String> others) {
    return new KnownFailure(
        original,
        isolated,
        shortest,
        constraints,
        rate,
        kept,
        variables,
        others,
        location,
        verdict);
  }

  /** With a better location, if there is one. */
  public KnownFailure locatedAt(Optional<Location> better) {
    return new KnownFailure(
        original,
        isolated,
        shortest,
        constraints,
        rate,
        kept,
        variables,
        fingerprints,
        better.map(Place::of).or(() -> location),
        verdict);
  }

  /** For a source that needs another command, and so has no shorter one yet. */
  public KnownFailure isolatedBy(InterestingnessTest other) {
    return new KnownFailure(
        original,
        other,
        other,
        constraints,
        rate,
        kept,
        variables,
        fingerprints,
        location,
        verdict);
  }

  /** A flag that was dropped may be what let those variants pass, so all flags come back. */
  public KnownFailure keeping(List<Variant> more) {
    List<Variant> all = Stream.concat(kept.stream(), more.stream()).toList();
    return new KnownFailure(
        original,
        isolated,
        isolated,
        constraints,
        rate,
        all,
        variables,
        fingerprints,
        location,
        verdict);
  }

  public KnownFailure judged(FaultVerdict other) {
    return new KnownFailure(
        original,
        isolated,
        shortest,
        constraints,
        rate,
        kept,
        variables,
        fingerprints,
        location,
        other);
  }
}
