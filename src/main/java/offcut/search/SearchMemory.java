package offcut.search;

import com.google.common.hash.HashCode;
import java.util.HashMap;
import java.util.Map;
import offcut.core.Size;

/**
 * What a search has learnt from its tests.
 *
 * @param tests each candidate's test, by the hash of its text
 * @param failures how each edit that failed did so, by its key
 */
record SearchMemory(
    Map<HashCode, Tester.Pending> tests, SuccessRates rates, Map<Long, Failed> failures) {
  /** Why an edit was not taken. */
  enum Cause {
    /** Its candidate was not worth a test. */
    UNTESTED,
    /** Its candidate has errors, which another edit may take away. */
    ERRORS,
    /** Its candidate has none, and does not fail as it should. */
    LOST_FAILURE
  }

  /** An edit's failure, on a source of this size. */
  record Failed(Size on, Cause cause) {}

  SearchMemory() {
    this(new HashMap<>(), new SuccessRates(), new HashMap<>());
  }

  /** For a detour, whose failed edits count only if it is taken. */
  SearchMemory branch() {
    return new SearchMemory(tests, rates, new HashMap<>(failures));
  }
}
