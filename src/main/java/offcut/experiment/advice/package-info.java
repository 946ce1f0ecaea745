/**
 * The experiments that tell a user what to do meanwhile, and a maintainer what to commit and where
 * to look.
 */
@org.jspecify.annotations.NullMarked
package offcut.experiment.advice;
