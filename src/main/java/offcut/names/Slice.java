package offcut.names;

import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Span;
import offcut.names.Unit.Reason;
import offcut.syntax.KeptLines;
import offcut.syntax.Node;

/** The units that a guess reaches, grown outwards from what the compiler must emit. */
public final class Slice {
  private final List<Unit> units;
  private final ListMultimap<Object, Unit> providers;
  private final Guess guess;
  private final Source source;
  private final boolean knowsHeaders;
  private final Set<Unit> live = new HashSet<>();
  private final Set<Entity> declared = new HashSet<>();
  private final Set<Object> wanted = new HashSet<>();
  private final Set<Object> provided = new HashSet<>();
  private final Deque<Unit> unexplored = new ArrayDeque<>();
  private final Set<Unit> waiting = new LinkedHashSet<>();
  private final Set<Unit> withoutBody = new LinkedHashSet<>();

  Slice(List<Unit> units, ListMultimap<Object, Unit> providers, Guess guess, Source source) {
    this.units = units;
    this.providers = providers;
    this.guess = guess;
    this.source = source;
    knowsHeaders = source.hasLibrary();
    List<Span> keptLines = KeptLines.in(source.text());
    for (Unit unit : units) {
      if (unit.reason == Reason.ALWAYS
          || isPinned(unit)
          || keptLines.stream().anyMatch(unit.node::overlaps)) {
        keep(unit);
      } else if (unit.reason == Reason.WITH_OWNER || unit.isNamedAnyOf(guess.names())) {
        waiting.add(unit);
      }
    }
    grow();
    for (int depth = 0; depth < guess.depth() && !withoutBody.isEmpty(); depth++) {
      List<Unit> layer = List.copyOf(withoutBody);
      withoutBody.clear();
      layer.forEach(unit -> want(unit.bodyWants));
      grow();
    }
  }

  Guess guess() {
    return guess;
  }

  /** The units that are dropped, those inside other dropped units too. */
  public List<Unit> dropped() {
    return units.stream().filter(unit -> !live.contains(unit)).toList();
  }

  public int droppedTokens() {
    return outermostDropped().mapToInt(Node::size).sum();
  }

  public Edit edit() {
    // A member cannot be declared a second time outside its class.
    Stream<Edit> bodies =
        withoutBody.stream()
            .map(
                unit ->
                    unit.owner != null
                        ? Edit.delete(unit.node)
                        : Edit.replace(unit.node.last(), ";"));
    return Edit.all(Stream.concat(outermostDropped().map(Edit::delete), bodies));
  }

  private Stream<Node> outermostDropped() {
    return dropped().stream()
        .filter(unit -> unit.parent == null || live.contains(unit.parent))
        .map(Unit::node);
  }

  private void grow() {
    do {
      while (!unexplored.isEmpty()) {
        explore(unexplored.remove());
      }
      List<Unit> ready =
          waiting.stream().filter(unit -> hasOwner(unit) && passesGuards(unit)).toList();
      (ready.isEmpty() ? lastCandidates() : ready).forEach(this::keep);
    } while (!unexplored.isEmpty());
  }

  /** Where guards rule out every function of a called name, an argument must be converted. */
  private List<Unit> lastCandidates() {
    return waiting.stream()
        .filter(
            unit ->
                hasOwner(unit) && !unit.declares.isEmpty() && !unit.declares.get(0).isUsedUnnamed())
        .filter(
            unit ->
                unit.provides.stream()
                    .anyMatch(key -> wanted.contains(key) && !provided.contains(key)))
        .toList();
  }

  private void keep(Unit unit) {
    if (live.add(unit)) {
      waiting.remove(unit);
      declared.addAll(unit.declares);
      provided.addAll(unit.provides);
      unexplored.add(unit);
      if (unit.parent != null) {
        keep(unit.parent);
      }
    }
  }

  private void explore(Unit unit) {
    want(unit.wants);
    boolean keepsBody =
        guess.depth() == Guess.ALL_BODIES
            || !unit.hasOptionalBody
            || (unit.isConstexpr && guess.depth() != Guess.NO_BODIES)
            || unit.reason == Reason.ALWAYS
            || (knowsHeaders && !source.isLibrary(unit.node))
            || unit.isNamedAnyOf(guess.names());
    if (keepsBody) {
      want(unit.bodyWants);
    } else {
      withoutBody.add(unit);
    }
  }

  private void want(Set<Object> keys) {
    for (Object key : keys) {
      if (wanted.add(key)) {
        providers.get(key).stream().filter(unit -> !live.contains(unit)).forEach(waiting::add);
      }
    }
  }

  private boolean hasOwner(Unit unit) {
    return (unit.parent == null || unit.parent.isContainer() || live.contains(unit.parent))
        && (unit.owner == null || declared.contains(unit.owner));
  }

  private boolean passesGuards(Unit unit) {
    boolean anyInUse =
        unit.weakGuards.isEmpty()
            || !unit.guards.isEmpty()
            || unit.weakGuards.stream().anyMatch(declared::contains);
    return !guess.guarded()
        || (anyInUse && declared.containsAll(unit.guards))
        || unit.isNamedAnyOf(guess.names());
  }

  private boolean isPinned(Unit unit) {
    return !guess.pinned().isEmpty() && guess.pinned().contains(source.origin(unit.node.start()));
  }
}
