package offcut.search;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.exec.ParallelExecutor;
import offcut.exec.ParallelExecutor.Task;

/** Delta debugging over a list of anything, such as objects or flags. */
public final class SubsetSearch {
  private SubsetSearch() {}

  /**
   * A part of the items that still holds, and that does not without any one of them. The whole must
   * hold.
   */
  public static <T> List<T> minimal(List<T> items, int jobs, Task<List<T>, Boolean> holds)
      throws InterruptedException {
    Set<List<T>> tried = new HashSet<>();
    List<T> best = items;
    for (int pieces = 2; best.size() > 1; ) {
      List<T> whole = best;
      List<List<T>> parts =
          Lists.partition(whole, IntMath.divide(whole.size(), pieces, RoundingMode.CEILING));
      Stream<List<T>> complements =
          parts.stream().map(part -> whole.stream().filter(item -> !part.contains(item)).toList());
      Optional<List<T>> smaller =
          firstThatHolds(
              Stream.concat(parts.stream(), complements).filter(tried::add).toList(), jobs, holds);
      if (smaller.isEmpty() && parts.size() == whole.size()) {
        break;
      }
      best = smaller.orElse(whole);
      pieces = smaller.isEmpty() ? 2 * pieces : parts.contains(best) ? 2 : Math.max(2, pieces - 1);
    }
    return best;
  }

  /** Tries as many at once as there are jobs. */
  public static <T> Optional<T> firstThatHolds(List<T> candidates, int jobs, Task<T, Boolean> holds)
      throws InterruptedException {
    for (List<T> group : Lists.partition(candidates, jobs)) {
      List<T> holding = new ParallelExecutor(jobs).filter(group, holds);
      if (!holding.isEmpty()) {
        return Optional.of(holding.get(0));
      }
    }
    return Optional.empty();
  }
}
