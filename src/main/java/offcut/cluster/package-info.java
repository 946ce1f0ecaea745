/** Where tests run: Slurm allocations and their workers. */
@NullMarked
package offcut.cluster;

import org.jspecify.annotations.NullMarked;
