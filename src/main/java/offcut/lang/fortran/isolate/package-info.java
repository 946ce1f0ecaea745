/** The interestingness test: whether a candidate fails in the same way as the original. */
@org.jspecify.annotations.NullMarked
package offcut.lang.fortran.isolate;
