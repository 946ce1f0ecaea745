/** Pure functions from a program to edits. */
@NullMarked
package offcut.passes;

import org.jspecify.annotations.NullMarked;
