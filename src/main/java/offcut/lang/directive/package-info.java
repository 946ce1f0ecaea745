/** What the directives of OpenMP and OpenACC mean, for C and Fortran alike. */
@org.jspecify.annotations.NullMarked
package offcut.lang.directive;
