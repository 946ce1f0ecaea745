package offcut.lang.c.replay;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import offcut.core.Location;
import offcut.core.Span;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.Clauses;
import offcut.lang.replay.Contents;
import offcut.lang.replay.NumberType;
import offcut.lang.replay.Piece;
import offcut.lang.replay.Shape;

/** A piece of C or C++. Its slots are found when they are first needed. */
final class CPiece implements Piece {
  /** What a replay runs its code in. */
  enum Harness {
    /** Nothing: the code runs on the host, or starts its own regions. */
    HOST,
    OPENMP,
    OPENACC,
    /** A kernel, which has one thread unless the piece is a whole launch. */
    CUDA,
    HIP;

    boolean isKernel() {
      return this == CUDA || this == HIP;
    }
  }

  private final Program program;
  private final Node code;
  private final Sort sort;
  private final Harness harness;
  private final Location location;
  private final Set<Node> objects;
  private final Set<Node> calls;
  private final Supplier<Slots> slots;

  CPiece(Program program, Node code, Sort sort, Harness harness, Location location) {
    this(program, code, sort, harness, location, Set.of(), Set.of());
  }

  private CPiece(
      Program program,
      Node code,
      Sort sort,
      Harness harness,
      Location location,
      Set<Node> objects,
      Set<Node> calls) {
    this.program = program;
    this.code = code;
    this.sort = sort;
    this.harness = harness;
    this.location = location;
    this.objects = objects;
    this.calls = calls;
    slots = Suppliers.memoize(() -> locked(() -> new Slots(program, code, sort, objects, calls)));
  }

  /** The pieces of a file are tried side by side, and their program is not thread-safe. */
  private <T> T locked(Supplier<T> work) {
    synchronized (program) {
      return work.get();
    }
  }

  Program program() {
    return program;
  }

  Node code() {
    return code;
  }

  Harness harness() {
    return harness;
  }

  Slots slots() {
    return slots.get();
  }

  @Override
  public Sort sort() {
    return sort;
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public Span span() {
    return code;
  }

  @Override
  public int tokens() {
    return code.size();
  }

  @Override
  public boolean isPossible() {
    return slots().isPossible();
  }

  @Override
  public Set<Integer> outputs() {
    List<Slot> all = slots().all;
    return IntStream.range(0, all.size())
        .filter(i -> isOutput(all.get(i)))
        .boxed()
        .collect(toImmutableSet());
  }

  /** A private variable has its last value only in a build that ignores directives. */
  private boolean isOutput(Slot slot) {
    List<Node> clauses =
        slots().items.stream()
            .filter(item -> Slots.pathOf(item).equals(slot.path()))
            .map(item -> item.enclosing(Kind.CLAUSE).orElseThrow())
            .toList();
    if (!slot.mayChange()
        || clauses.stream().anyMatch(clause -> Clauses.privatises(clause.word(0)))) {
      return false;
    } else if (slot.sort() != Slot.Sort.VARIABLE || !clauses.isEmpty()) {
      return true;
    }
    List<DirectiveRegion> directives =
        code.subtree(Kind.CONSTRUCT)
            .map(construct -> new DirectiveRegion(construct.parent()))
            .toList();
    return sort != Sort.LAUNCH
        && (directives.isEmpty()
            || (!slot.isSetFirst()
                && directives.stream()
                    .noneMatch(it -> it.offloads() && !it.name().hasAny("kernels"))));
  }

  @Override
  public String instrumented() {
    Recorder recorder = new Recorder(this, slots().all);
    return locked(recorder::text);
  }

  @Override
  public Optional<Piece> without(Map<Integer, NumberType.Sort> misfits) {
    Set<Node> moreObjects = new HashSet<>(objects);
    Set<Node> moreCalls = new HashSet<>(calls);
    misfits.forEach(
        (slot, misfit) ->
            slots().all.get(slot).sites().stream()
                .map(Slot.Site::node)
                .forEach((misfit == NumberType.Sort.NO_ELEMENT ? moreCalls : moreObjects)::add));
    return Optional.of(new CPiece(program, code, sort, harness, location, moreObjects, moreCalls));
  }

  @Override
  public List<String> drivers(Map<Integer, Shape> layout, Map<Integer, Contents> first) {
    Map<Integer, Contents> inputs = new HashMap<>();
    layout.forEach(
        (slot, shape) ->
            inputs.put(
                slot,
                shape.rank() == 0
                    ? first.getOrDefault(slot, Contents.zeros(shape))
                    : Contents.zeros(shape)));
    Variables variables = new Variables(slots().all, inputs);
    return variables.fitInMemory()
        ? locked(() -> new ReplayProgram(this, variables).drivers(layout))
        : List.of();
  }

  @Override
  public List<String> programs(Map<Integer, Contents> inputs, Optional<Shown> shown) {
    Variables variables = new Variables(slots().all, inputs);
    return locked(() -> new ReplayProgram(this, variables).programs(shown));
  }
}
