/**
 * What the replays of all languages share: the pieces of a program, and recordings of their inputs.
 */
@org.jspecify.annotations.NullMarked
package offcut.lang.replay;
