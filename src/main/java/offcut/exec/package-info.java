/** Processes and work folders. */
@NullMarked
package offcut.exec;

import org.jspecify.annotations.NullMarked;
