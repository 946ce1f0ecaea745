/** The jobs that a driver runs: how they are listed, run singly, precompiled, and read. */
@org.jspecify.annotations.NullMarked
package offcut.toolchain.job;
