/** Arguments, the progress display and exit statuses. */
@NullMarked
package offcut.cli;

import org.jspecify.annotations.NullMarked;
