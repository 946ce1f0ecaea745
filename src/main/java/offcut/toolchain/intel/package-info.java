/** Intel's compilers. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.intel;
