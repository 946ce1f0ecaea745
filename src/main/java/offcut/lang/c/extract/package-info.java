/** Writes a small program from the code at fault, with stand-ins for all that it depends on. */
@org.jspecify.annotations.NullMarked
package offcut.lang.c.extract;
