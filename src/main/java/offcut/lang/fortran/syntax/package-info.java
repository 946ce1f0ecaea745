/**
 * From the bytes of a Fortran file to nested statements, and back. Only this package sees ANTLR.
 */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran.syntax;
