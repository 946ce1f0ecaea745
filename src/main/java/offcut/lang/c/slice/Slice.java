package offcut.lang.c.slice;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.KeptLines;
import offcut.core.Source;
import offcut.core.Span;
import offcut.lang.c.names.Entity;
import offcut.lang.c.slice.SliceUnit.Retention;
import offcut.lang.c.syntax.Node;
import offcut.search.Cancellation;

/**
 * The units that are reachable from the roots of a {@link DependencyGraph}; all others are dropped.
 *
 * <p>A unit is <em>pending</em> once a live unit uses it, and becomes <em>live</em> when its class
 * is live and its guards are in use. The uses in an optional function body are followed one call
 * level at a time, up to the criterion's depth; deeper functions are cut down to declarations.
 *
 * <p>Each round first picks all the units that are ready and only then keeps them, so the result
 * does not depend on the order in which keys or units are visited.
 */
public final class Slice {
  private final DependencyGraph graph;
  final SliceCriterion criterion;
  private final Source source;
  private final boolean hasHeaders;
  private final Set<SliceUnit> live = new HashSet<>();
  private final Set<Entity> declared = new HashSet<>();
  private final Set<Object> used = new HashSet<>();
  private final Set<Object> provided = new HashSet<>();
  private final Deque<SliceUnit> worklist = new ArrayDeque<>();

  /** The pending units that may have become ready since they were last looked at. */
  private Set<SliceUnit> unchecked = new LinkedHashSet<>();

  /** The other pending units, by each unit or entity that they may be waiting for. */
  private final SetMultimap<Object, SliceUnit> waiting = HashMultimap.create();

  /** Those of them that wait only for their guards. */
  private final Set<SliceUnit> guardedOut = new LinkedHashSet<>();

  private final Set<SliceUnit> withoutBody = new LinkedHashSet<>();

  Slice(DependencyGraph graph, SliceCriterion criterion, Source source) {
    this.graph = graph;
    this.criterion = criterion;
    this.source = source;
    hasHeaders = source.hasLibrary();
    List<Span> keptLines = KeptLines.in(source.text());
    for (SliceUnit unit : graph.units) {
      if ((unit.retention == Retention.ROOT && criterion.keepsEmitted())
          || isPinned(unit)
          || keptLines.stream().anyMatch(unit.node::overlaps)) {
        keep(unit);
      } else if (unit.retention == Retention.WITH_OWNER || unit.isNamedAnyOf(criterion.names())) {
        unchecked.add(unit);
      }
    }
    propagate();
    for (int depth = 0; depth < criterion.depth() && !withoutBody.isEmpty(); depth++) {
      List<SliceUnit> layer = List.copyOf(withoutBody);
      withoutBody.clear();
      layer.forEach(unit -> use(unit.bodyUses));
      propagate();
    }
  }

  /** The dropped units in source order, including those nested in other dropped units. */
  public List<SliceUnit> dropped() {
    return graph.units.stream().filter(unit -> !live.contains(unit)).toList();
  }

  /** The declarations that stay, at any depth. */
  public List<Node> kept() {
    return live.stream().map(SliceUnit::node).toList();
  }

  public int droppedTokens() {
    return outermostDropped().mapToInt(Node::size).sum();
  }

  public Edit edit() {
    Stream<Edit> bodies = withoutBody.stream().map(Slice::dropBody);
    return Edit.all(Stream.concat(outermostDropped().map(Edit::delete), bodies));
  }

  /** An out-of-line member goes whole, since it cannot be redeclared outside its class. */
  private static Edit dropBody(SliceUnit unit) {
    return unit.owner != null ? Edit.delete(unit.node) : Edit.replace(unit.node.last(), ";");
  }

  private Stream<Node> outermostDropped() {
    return dropped().stream()
        .filter(unit -> unit.parent == null || live.contains(unit.parent))
        .map(SliceUnit::node);
  }

  private void propagate() {
    do {
      while (!worklist.isEmpty()) {
        explore(worklist.remove());
      }
      List<SliceUnit> ready = takeReady();
      if (ready.isEmpty()) {
        ready = guardedOut.stream().filter(this::isFallbackOverload).toList();
      }
      ready.forEach(this::keep);
    } while (!worklist.isEmpty());
  }

  private List<SliceUnit> takeReady() {
    List<SliceUnit> ready = new ArrayList<>();
    for (SliceUnit unit : unchecked) {
      if (!isOwnerLive(unit)) {
        if (unit.parent != null) {
          waiting.put(unit.parent, unit);
        }
        if (unit.owner != null) {
          waiting.put(unit.owner, unit);
        }
      } else if (passesGuards(unit)) {
        ready.add(unit);
      } else {
        guardedOut.add(unit);
        Iterables.concat(unit.guards, unit.weakGuards).forEach(guard -> waiting.put(guard, unit));
      }
    }
    // Clearing would cost the set's largest size in each round.
    unchecked = new LinkedHashSet<>();
    return ready;
  }

  private void wake(Object awaited) {
    waiting.removeAll(awaited).stream()
        .filter(unit -> !live.contains(unit))
        .forEach(unchecked::add);
  }

  /** If guards rule out every overload of a called name, the call must convert an argument. */
  private boolean isFallbackOverload(SliceUnit unit) {
    return !unit.declares.isEmpty()
        && !unit.declares.get(0).isUsedUnnamed()
        && unit.provides.stream().anyMatch(key -> used.contains(key) && !provided.contains(key));
  }

  private void keep(SliceUnit unit) {
    if (live.add(unit)) {
      unchecked.remove(unit);
      guardedOut.remove(unit);
      wake(unit);
      unit.declares.stream().filter(declared::add).forEach(this::wake);
      provided.addAll(unit.provides);
      worklist.add(unit);
      if (unit.parent != null) {
        keep(unit.parent);
      }
    }
  }

  private void explore(SliceUnit unit) {
    Cancellation.check();
    use(unit.uses);
    boolean keepsBody =
        criterion.depth() == SliceCriterion.ALL_BODIES
            || !unit.hasOptionalBody
            || (unit.isConstexpr && criterion.depth() != SliceCriterion.NO_BODIES)
            || unit.retention == Retention.ROOT
            || (hasHeaders && !source.isLibrary(unit.node))
            || unit.isNamedAnyOf(criterion.names());
    if (keepsBody) {
      use(unit.bodyUses);
    } else {
      withoutBody.add(unit);
    }
  }

  private void use(Set<Object> keys) {
    for (Object key : keys) {
      if (used.add(key)) {
        graph.providers.get(key).stream()
            .filter(unit -> !live.contains(unit))
            .forEach(unchecked::add);
      }
    }
  }

  private boolean isOwnerLive(SliceUnit unit) {
    return (unit.parent == null || unit.parent.isContainer() || live.contains(unit.parent))
        && (unit.owner == null || declared.contains(unit.owner));
  }

  private boolean passesGuards(SliceUnit unit) {
    boolean anyInUse =
        unit.weakGuards.isEmpty()
            || !unit.guards.isEmpty()
            || unit.weakGuards.stream().anyMatch(declared::contains);
    return !criterion.guarded()
        || (anyInUse && declared.containsAll(unit.guards))
        || unit.isNamedAnyOf(criterion.names());
  }

  private boolean isPinned(SliceUnit unit) {
    return !criterion.pinned().isEmpty()
        && criterion.pinned().contains(source.origin(unit.node.start()));
  }
}
