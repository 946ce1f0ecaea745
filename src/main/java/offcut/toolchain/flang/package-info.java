/** LLVM's Fortran compiler. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.flang;
