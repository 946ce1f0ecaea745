/** Values, and the small interfaces through which the search asks and saves. */
@NullMarked
package offcut.core;

import org.jspecify.annotations.NullMarked;
