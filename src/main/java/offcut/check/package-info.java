/**
 * Checks a program by the rules of its language and offload model, and says whose bug a failure is.
 */
@org.jspecify.annotations.NullMarked
package offcut.check;
