/** AMD's compilers. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.amd;
