package offcut.core;

/** Says whether a candidate fails in the same way. Called from many threads at once. */
@FunctionalInterface
public interface Oracle {
  Verdict test(Source candidate) throws InterruptedException;

  /** Asks the other too about the candidates that this one accepts. */
  default Oracle and(Oracle other) {
    return candidate -> {
      Verdict verdict = test(candidate);
      return verdict.reproduces() ? other.test(candidate) : verdict;
    };
  }
}
