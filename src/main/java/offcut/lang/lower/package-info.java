/** What C and Fortran share in turning directives into calls of the checker's runtime. */
@org.jspecify.annotations.NullMarked
package offcut.lang.lower;
