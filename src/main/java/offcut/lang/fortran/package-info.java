/** Fortran, in free and fixed form, with OpenMP and OpenACC. */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran;
