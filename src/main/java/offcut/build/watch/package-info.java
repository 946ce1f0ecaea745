/** Runs the user's build once, and learns which commands it starts and how each ends. */
@org.jspecify.annotations.NullMarked
package offcut.build.watch;
