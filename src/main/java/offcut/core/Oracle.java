package offcut.core;

/** The interestingness test: whether a candidate fails in the same way. Must be thread-safe. */
@FunctionalInterface
public interface Oracle {
  Verdict test(Source candidate) throws InterruptedException;

  /** Accepts what both accept. The other is run only on candidates that pass this one. */
  default Oracle and(Oracle other) {
    return candidate -> {
      Verdict verdict = test(candidate);
      return verdict.reproduces() ? other.test(candidate) : verdict;
    };
  }
}
