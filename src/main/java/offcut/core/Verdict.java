package offcut.core;

/** What one test says about a candidate. */
public sealed interface Verdict {
  default boolean reproduces() {
    return this instanceof Reproduces;
  }

  /** Whether it is a rejection that another run would not change. */
  default boolean wouldRecur() {
    return this instanceof Rejected rejected && rejected.isCertain;
  }

  /** It fails in the same way. */
  record Reproduces() implements Verdict {}

  /** It does not. The diagnostics are the compiler's errors or its other crash, if it had any. */
  record Rejected(String diagnostics, boolean isCertain) implements Verdict {
    public Rejected(String diagnostics) {
      this(diagnostics, !diagnostics.isEmpty());
    }

    public Rejected() {
      this("");
    }

    /** Whether it met ordinary errors, and not a crash or nothing at all. */
    public boolean doesNotCompile() {
      return isCertain && !diagnostics.isEmpty();
    }
  }

  /** The machine, not the candidate, decided the outcome. This is no evidence. */
  record Inconclusive(String reason) implements Verdict {}
}
