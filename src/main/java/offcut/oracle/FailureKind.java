package offcut.oracle;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import offcut.core.Oracle;
import offcut.exec.Observation;
import offcut.exec.Runner;
import offcut.toolchain.Compiler;
import offcut.toolchain.Diagnosis;
import offcut.toolchain.message.Signature;

/**
 * One way in which a compile or a program can fail: how to detect it in the original, and how to
 * recognise it in a candidate. A kind has no state; what it detects is a {@link Diagnosis}.
 */
public interface FailureKind {
  /** Its name in {@code manifest.json}, which must never change. */
  String name();

  /** What the first run shows, if its failure is of this kind. */
  Optional<Diagnosis> detect(FirstRun run);

  /** Whether the run of a candidate fails as the original did. */
  boolean isShownBy(Observation observed, Diagnosis original);

  /** How triage lists it. */
  default FailureCategory category(Signature signature) {
    return FailureCategory.WRONG_VALUE;
  }

  /** A looser match, for the run of another version of the compiler. */
  default boolean resembles(Observation observed, Diagnosis original) {
    return false;
  }

  /** Whether the program succeeds, and only a comparison with the reference shows the failure. */
  default boolean comparesOutput() {
    return false;
  }

  /** Whether a crash message is all that a verdict needs, so that a test can be ended there. */
  default boolean isDecidedByCrashMessage() {
    return false;
  }

  /** What to tell the user if no reference build is found, where the kind cannot do without. */
  default Optional<String> withoutReference() {
    return Optional.empty();
  }

  /** The reason why a run says nothing about its candidate. */
  default Optional<String> whyInconclusive(Observation observed, Diagnosis original) {
    return Optional.empty();
  }

  /**
   * For a failure that only a comparison of two builds shows: the command line that makes it, and
   * that a test runs in place of its compile. The first source has this name.
   */
  default Optional<List<String>> comparison(InterestingnessTest test, String fileName) {
    return Optional.empty();
  }

  /** The text of each file that this line needs, by its name. */
  default Map<String, String> helpers() {
    return Map.of();
  }

  /**
   * The tests for a search, the fastest first, where the usual shortcuts would change the failure.
   */
  default List<Oracle> ownShortcuts(InterestingnessTest test, Compiler compiler, Runner runner)
      throws InterruptedException {
    return List.of();
  }

  /** What the first cuts ask of a candidate, which may be more than a result must show. */
  default InterestingnessTest forCuts(InterestingnessTest test) {
    return test;
  }

  /**
   * For a noisy figure, a test that asks for less than the search has, and for more than a result
   * must show. An edit that leaves the figure as it is passes it every time.
   */
  default Optional<InterestingnessTest> forTidying(InterestingnessTest test) {
    return Optional.empty();
  }
}
