/** Runs one region of a program alone, on the values that reached it in the reference run. */
@org.jspecify.annotations.NullMarked
package offcut.lang.c.replay;
