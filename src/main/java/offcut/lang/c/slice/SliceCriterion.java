package offcut.lang.c.slice;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.c.syntax.Node;

/**
 * What a slice keeps. It starts narrow, and is widened when a slice is not interesting.
 *
 * @param depth how many levels of calls into headers keep their function bodies
 * @param guarded whether to drop the overloads and specialisations for types that are unused
 * @param names names from the compiler's errors, whose declarations are kept with their bodies
 * @param pinned the {@link Source#origin} of each unit to treat as a root
 * @param keepsEmitted whether all that the compiler must emit is a root too
 */
public record SliceCriterion(
    int depth,
    boolean guarded,
    ImmutableSet<String> names,
    ImmutableSet<Long> pinned,
    boolean keepsEmitted) {
  /** Like depth 0, but not even {@code constexpr} functions keep their bodies. */
  public static final int NO_BODIES = -1;

  public static final int ALL_BODIES = Integer.MAX_VALUE;
  public static final SliceCriterion PLAIN =
      new SliceCriterion(ALL_BODIES, true, ImmutableSet.of(), ImmutableSet.of(), true);

  /** What these declarations need, with no function body from a header. */
  public static SliceCriterion from(List<Node> roots, Source source) {
    return new SliceCriterion(
        NO_BODIES,
        true,
        ImmutableSet.of(),
        roots.stream().map(root -> source.origin(root.start())).collect(toImmutableSet()),
        false);
  }

  public SliceCriterion withDepth(int newDepth) {
    return new SliceCriterion(newDepth, guarded, names, pinned, keepsEmitted);
  }

  public SliceCriterion unguarded() {
    return new SliceCriterion(depth, false, names, pinned, keepsEmitted);
  }

  public SliceCriterion naming(Set<String> more) {
    return new SliceCriterion(
        depth, guarded, Sets.union(names, more).immutableCopy(), pinned, keepsEmitted);
  }

  public SliceCriterion pinning(List<SliceUnit> units, Source source) {
    Stream<Long> origins = units.stream().map(unit -> source.origin(unit.node.start()));
    return new SliceCriterion(
        depth,
        guarded,
        names,
        Stream.concat(pinned.stream(), origins).collect(toImmutableSet()),
        keepsEmitted);
  }
}
