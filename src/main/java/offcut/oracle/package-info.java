/** Whether a candidate fails in the same way. */
@NullMarked
package offcut.oracle;

import org.jspecify.annotations.NullMarked;
