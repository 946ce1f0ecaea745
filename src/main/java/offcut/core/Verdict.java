package offcut.core;

/** What one test says about a candidate. */
public sealed interface Verdict {
  Verdict REPRODUCES = new Reproduces();
  Verdict REJECTED = new Rejected("");

  default boolean reproduces() {
    return this instanceof Reproduces;
  }

  /** It fails in the same way. */
  record Reproduces() implements Verdict {}

  /** It does not. The diagnostics are the compiler's errors, where there were any. */
  record Rejected(String diagnostics) implements Verdict {}

  /** The machine, not the candidate, decided the outcome. This is no evidence. */
  record Inconclusive(String reason) implements Verdict {}
}
