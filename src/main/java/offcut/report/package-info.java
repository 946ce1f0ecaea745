/** Experiments on a result, and the texts that describe it. */
@NullMarked
package offcut.report;

import org.jspecify.annotations.NullMarked;
