/**
 * What a compiler's own project wants of a bug report: where to search, IR, a test, and a
 * bisection.
 */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.upstream;
