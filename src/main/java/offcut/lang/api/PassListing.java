package offcut.lang.api;

import com.google.common.collect.Sets;
import java.util.Set;

/**
 * A row in a language's table of passes.
 *
 * @param prior about what share of its edits succeed, until a run has measured that
 * @param <P> the language's parsed program
 */
public record PassListing<P>(
    String name, Tier tier, double prior, Pass<P> pass, String description) {
  /** When a pass is used. */
  public enum Tier {
    /** Its edits replace the whole file, so a stage of its own tries them, once. */
    OWN_STAGE,
    /** Cheap to plan, so used on a file of any size. */
    BULK,
    /** Slower to plan, so left out while the file is very large. */
    FINE,
    /** Like {@code FINE}, but an edit that grows the file is tried too when all else fails. */
    REWRITE,
    /** Seldom succeeds, so used only when the other tiers make no progress. */
    LAST_RESORT;

    public static final Set<Tier> USUAL = Sets.immutableEnumSet(BULK, FINE, REWRITE);
  }
}
