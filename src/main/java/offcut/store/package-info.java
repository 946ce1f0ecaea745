/** The output folder, and the file that is reduced in place. */
@NullMarked
package offcut.store;

import org.jspecify.annotations.NullMarked;
