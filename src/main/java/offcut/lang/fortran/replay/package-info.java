/** Records the inputs of a piece of Fortran, and writes programs that run it alone. */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran.replay;
