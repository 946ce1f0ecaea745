/** Bytes to tree. The only package that sees ANTLR. */
@NullMarked
package offcut.syntax;

import org.jspecify.annotations.NullMarked;
