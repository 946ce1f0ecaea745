/** Traces the failure of a program to its file, its region and its execution, and replays that. */
@org.jspecify.annotations.NullMarked
package offcut.trace;
