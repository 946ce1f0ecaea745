/** What the families need, and give, to say where in a compiler a failure is. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.blame;
