/** What the commands and messages of clang, GCC and nvcc mean. */
@NullMarked
package offcut.toolchain;

import org.jspecify.annotations.NullMarked;
