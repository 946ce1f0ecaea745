/** Which edits to try next. Knows nothing of C. */
@NullMarked
package offcut.search;

import org.jspecify.annotations.NullMarked;
