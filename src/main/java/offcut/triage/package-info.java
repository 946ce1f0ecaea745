/** Many failures: finds them, groups them by cause, and reduces one of each. */
@NullMarked
package offcut.triage;

import org.jspecify.annotations.NullMarked;
