/** HPE's Cray compilers. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.cray;
