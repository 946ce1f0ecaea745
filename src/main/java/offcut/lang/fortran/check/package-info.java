/** Prepares Fortran for the checker. */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran.check;
