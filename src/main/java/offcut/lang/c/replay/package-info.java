/** Records the inputs of a piece of C or C++, and writes programs that run it alone. */
@org.jspecify.annotations.NullMarked
package offcut.lang.c.replay;
