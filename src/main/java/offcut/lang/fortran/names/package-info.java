/** Finds the declaration that a name of Fortran refers to, across modules and files. */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran.names;
