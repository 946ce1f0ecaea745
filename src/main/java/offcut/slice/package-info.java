/** Guesses what the failure needs, tests the guess, and repairs it. */
@NullMarked
package offcut.slice;

import org.jspecify.annotations.NullMarked;
