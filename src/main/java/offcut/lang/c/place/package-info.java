/** Finds the file, line and function in which a compile or a link fails. */
@org.jspecify.annotations.NullMarked
package offcut.lang.c.place;
