package offcut.lang.c.analysis;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * A summary of how a parallel program maps, shares and synchronises its variables. Dropping a
 * data-sharing clause or a barrier can cause a wrong value or a race that the reference run on the
 * host does not show, and that would pass for the bug. So a candidate is tested only if its summary
 * agrees with that of the program it was made from.
 *
 * <p>Uses and barriers are matched between the two by the {@link Source#origin} of their first
 * byte.
 */
public final class DataSharing {
  private static final Pattern BARRIER =
      Pattern.compile(
          "__(syncthreads|syncwarp|threadfence)\\w*|(cuda|hip)\\w+Synchronize|__builtin_amdgcn_s_barrier");
  private static final Pattern ONE_THREAD = Pattern.compile("<<<\\s*1\\s*,\\s*1\\s*>>>");

  /** The uses of one variable that may run before a barrier, and after it. */
  private record OrderedUses(Set<Long> before, Set<Long> after) {}

  private final Source source;
  private final Map<Long, VariableAccess> accesses = new HashMap<>();
  private final Set<VariableAccess> distinctAccesses;
  private final Map<Long, Supplier<List<OrderedUses>>> barriers = new HashMap<>();
  private final long unmatchedReductions;
  private final boolean offloads;
  private final boolean isConcurrent;

  public DataSharing(Program program) {
    source = program.source();
    List<DirectiveRegion> regions = DirectiveRegion.all(program);
    offloads = regions.stream().anyMatch(DirectiveRegion::offloads);
    isConcurrent =
        regions.stream().anyMatch(it -> it.name().isConcurrent()) || startsThreads(program);
    unmatchedReductions =
        regions.stream().filter(region -> region.hasUnmatchedReduction(program)).count();
    SetMultimap<String, DirectiveRegion> standalone = LinkedHashMultimap.create();
    for (DirectiveRegion region : regions) {
      if (region.isStandaloneData()) {
        region.directive().subtree(Kind.PART).forEach(name -> standalone.put(name.word(0), region));
      }
    }
    List<Entity> variables = program.entities(Role.VARIABLE, Role.PARAMETER).toList();
    for (Entity variable : variables) {
      if (!variable.uses().isEmpty()) {
        Function<Node, VariableAccess> access =
            VariableAccess.to(variable, standalone.get(variable.name()));
        usesInCode(variable).forEach(use -> accesses.put(origin(use), access.apply(use)));
      }
    }
    distinctAccesses = Set.copyOf(accesses.values());
    Stream<Node> directives =
        regions.stream().filter(it -> it.name().isBarrier()).map(DirectiveRegion::directive);
    Stream<Node> calls =
        program.nodes(Kind.CALL).filter(call -> BARRIER.matcher(call.word(0)).matches());
    for (Node barrier : Stream.concat(directives, calls).toList()) {
      // Only a barrier that an edit removes is ever asked what it orders.
      barriers.put(origin(barrier), Suppliers.memoize(() -> orderedBy(barrier, variables)));
    }
  }

  /** Whether this program, an edited form of {@code base}, treats its data as {@code base} did. */
  public boolean keepsThatOf(DataSharing base) {
    if (unmatchedReductions > base.unmatchedReductions) {
      return false;
    }
    boolean isParallel = isConcurrent || offloads;
    for (Map.Entry<Long, VariableAccess> use : accesses.entrySet()) {
      VariableAccess old = base.accesses.get(use.getKey());
      VariableAccess now = use.getValue();
      // A use that the edit wrote must be like one that was there before.
      boolean safe =
          old == null
              ? !isParallel || now.isPlain() || base.distinctAccesses.contains(now)
              : old.mayBecome(now, offloads, isConcurrent);
      if (!safe) {
        return false;
      }
    }
    // A barrier may go only when, for each variable, all uses on one side of it have gone.
    return !isParallel
        || base.barriers.entrySet().stream()
            .filter(barrier -> !barriers.containsKey(barrier.getKey()))
            .flatMap(barrier -> barrier.getValue().get().stream())
            .noneMatch(uses -> hasAny(uses.before) && hasAny(uses.after));
  }

  private boolean hasAny(Set<Long> uses) {
    return uses.stream().anyMatch(accesses::containsKey);
  }

  private static boolean startsThreads(Program program) {
    return program
        .nodes(Kind.LAUNCH_CONFIGURATION)
        .anyMatch(launch -> !ONE_THREAD.matcher(launch.text()).matches());
  }

  private List<OrderedUses> orderedBy(Node barrier, List<Entity> variables) {
    Node function = FunctionDecl.around(barrier).map(FunctionDecl::node).orElse(barrier);
    Node team =
        DirectiveRegion.around(barrier).stream()
            .filter(it -> it.name().startsTeam())
            .map(DirectiveRegion::extent)
            .findFirst()
            .orElse(function);
    // A use in a loop with the barrier runs on both sides of it.
    Node loop = barrier.enclosing(Kind.LOOP).filter(team::contains).orElse(barrier);
    // A taskgroup waits at the end of its statement.
    int at = (barrier.is(Kind.DIRECTIVE) ? new DirectiveRegion(barrier).extent() : barrier).end();
    List<OrderedUses> ordered = new ArrayList<>();
    for (Entity variable : variables) {
      List<Node> uses = usesInCode(variable).filter(function::contains).toList();
      if (mayRace(variable, uses, barrier)) {
        Set<Long> before = origins(uses, use -> use.start() < at || loop.contains(use));
        Set<Long> after = origins(uses, use -> use.start() >= at || loop.contains(use));
        ordered.add(new OrderedUses(before, after));
      }
    }
    return ordered;
  }

  /** False for a scalar that is only read, or that is private to each thread. */
  private static boolean mayRace(Entity variable, List<Node> uses, Node barrier) {
    Node declarator = variable.first().node();
    if (declarator.subtree().anyMatch(node -> node.is(Kind.POINTER, Kind.DIMENSION))) {
      return true;
    }
    Stream<DirectiveRegion> regions =
        uses.stream().flatMap(use -> DirectiveRegion.around(use).stream());
    return uses.stream().anyMatch(VariableAccess::isWritten)
        && (VariableAccess.isInSharedMemory(variable)
            || (barrier.is(Kind.DIRECTIVE)
                && regions.anyMatch(region -> !region.extent().contains(declarator))));
  }

  private Set<Long> origins(List<Node> uses, Predicate<Node> wanted) {
    return uses.stream().filter(wanted).map(this::origin).collect(toImmutableSet());
  }

  private static Stream<Node> usesInCode(Entity variable) {
    return variable.uses().stream().filter(use -> use.enclosing(Kind.DIRECTIVE).isEmpty());
  }

  private long origin(Node node) {
    return source.origin(node.start());
  }
}
