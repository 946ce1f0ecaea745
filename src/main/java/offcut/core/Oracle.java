package offcut.core;

/** Says whether a candidate fails in the same way. Called from many threads at once. */
@FunctionalInterface
public interface Oracle {
  Verdict test(Source candidate) throws InterruptedException;
}
