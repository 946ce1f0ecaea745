/** Prepares C, C++, CUDA and HIP for the checker, and finds the defects that their text shows. */
@org.jspecify.annotations.NullMarked
package offcut.lang.c.check;
