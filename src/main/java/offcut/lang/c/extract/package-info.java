/** Lifts one function out of a program, with plain types in place of all that it depends on. */
@NullMarked
package offcut.lang.c.extract;

import org.jspecify.annotations.NullMarked;
