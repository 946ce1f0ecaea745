/** Keeps compilers and candidate programs from changing any file of the user's. */
@org.jspecify.annotations.NullMarked
package offcut.exec.sandbox;
