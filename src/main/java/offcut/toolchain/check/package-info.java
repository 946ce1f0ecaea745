/** The command lines and the messages of the tools that check a program. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.check;
