/** LLVM's tools for IR. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.llvm;
