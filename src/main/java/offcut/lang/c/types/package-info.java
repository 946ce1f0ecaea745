/** The types and constants of a program's code, as its compiler instantiates it. */
@org.jspecify.annotations.NullMarked
package offcut.lang.c.types;
