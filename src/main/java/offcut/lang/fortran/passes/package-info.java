/** The passes for Fortran. */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran.passes;
