/** The stages of one run, in order. */
@NullMarked
package offcut.pipeline;

import org.jspecify.annotations.NullMarked;
