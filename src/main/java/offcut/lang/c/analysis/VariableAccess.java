package offcut.lang.c.analysis;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.search.Cancellation;

/**
 * The mapping, data-sharing and synchronisation that apply to one use of a variable.
 *
 * @param mapping the variable's mapping clauses, if the use is on the device
 * @param data the items of data directives that name the variable
 * @param sharing how it is shared, if several threads execute the use
 * @param order the atomic, critical or single constructs that protect the use
 * @param inOwnTeam whether a construct that starts threads encloses the use, but not the variable
 */
record VariableAccess(
    String variable,
    Optional<Set<String>> mapping,
    List<String> data,
    Optional<Shared> sharing,
    Set<String> order,
    boolean inOwnTeam) {
  private static final Pattern ATOMIC_TYPE = Pattern.compile("(?s)[^=]*(_Atomic|\\batomic\\b).*");

  /**
   * A use by several threads.
   *
   * @param replicated whether each thread does the same work
   * @param varies whether a subscript may give each thread its own element
   */
  record Shared(Set<String> clauses, boolean writes, boolean replicated, boolean varies) {
    boolean isAsSafeAs(Shared old) {
      return clauses.equals(old.clauses)
          && (!writes
              || (old.writes && (old.replicated || !replicated) && (varies || !old.varies)));
    }
  }

  /** {@code standalone} are the data directives with no statement, which apply to every use. */
  static Function<Node, VariableAccess> to(Entity variable, Set<DirectiveRegion> standalone) {
    List<String> everywhere =
        standalone.stream().flatMap(region -> region.itemsOn(variable).stream()).toList();
    boolean isAtomic =
        ATOMIC_TYPE.matcher(variable.first().declaration().node().spelling()).matches();
    return use -> of(use, variable, everywhere, isAtomic);
  }

  private static VariableAccess of(
      Node use, Entity variable, List<String> everywhere, boolean isAtomic) {
    Cancellation.check();
    // A variable that is declared inside a region is private to it.
    List<DirectiveRegion> regions = DirectiveRegion.around(use);
    regions.removeIf(region -> region.extent().contains(variable.first().part()));
    boolean inOwnTeam = regions.stream().anyMatch(it -> it.name().startsTeam());
    List<String> data = new ArrayList<>();
    Set<String> order = new HashSet<>();
    for (DirectiveRegion region : regions) {
      if (region.name().movesData()) {
        data.addAll(region.itemsOn(variable));
      }
      if (region.name().orders()
          || (!inOwnTeam && region.name().hasAny("single", "master", "masked"))) {
        order.add(region.directive().spelling());
      }
    }
    data.addAll(everywhere);
    if (isAtomic) {
      order.add("atomic type");
    }
    boolean onDevice = regions.stream().anyMatch(DirectiveRegion::offloads);
    Optional<Set<String>> mapping =
        onDevice ? Optional.of(clauses(regions, variable, true)) : Optional.empty();
    return new VariableAccess(
        variable.name(), mapping, data, sharing(use, variable, regions), order, inOwnTeam);
  }

  boolean isPlain() {
    return mapping.isEmpty() && data.isEmpty() && sharing.isEmpty();
  }

  /** Whether the use keeps its meaning. The flags say what the edited program still does. */
  boolean mayBecome(VariableAccess next, boolean offloads, boolean isConcurrent) {
    boolean keepsMapping =
        next.mapping.equals(mapping) || (next.mapping.isEmpty() && (data.isEmpty() || !offloads));
    boolean keepsData = next.data.equals(data) || !offloads;
    boolean becameSerial = !isConcurrent || (inOwnTeam && next.sharing.isEmpty());
    boolean keepsSharing =
        next.sharing.isEmpty()
            ? sharing.isEmpty()
            : sharing.filter(next.sharing.get()::isAsSafeAs).isPresent();
    return keepsMapping
        && keepsData
        && (becameSerial || (keepsSharing && next.order.equals(order)));
  }

  private static Optional<Shared> sharing(
      Node use, Entity variable, List<DirectiveRegion> regions) {
    if (regions.stream().anyMatch(it -> it.name().isConcurrent())) {
      Set<String> clauses = clauses(regions, variable, false);
      return Optional.of(new Shared(clauses, isWritten(use), isReplicated(regions), varies(use)));
    }
    // In a CUDA or HIP kernel, only writes to memory that all threads reach are tracked.
    boolean throughParameter =
        variable.role() == Role.PARAMETER && !target(use).equals(SymbolTable.reference(use));
    if (!isWritten(use) || !(throughParameter || isInSharedMemory(variable)) || !isInKernel(use)) {
      return Optional.empty();
    }
    // A condition may restrict the write to one thread.
    boolean replicated = !varies(use) && use.enclosing(Kind.IF_STATEMENT).isEmpty();
    return Optional.of(new Shared(Set.of(), true, replicated, varies(use)));
  }

  /** Whether it is not local, or is a local that is declared {@code __shared__}. */
  static boolean isInSharedMemory(Entity variable) {
    return !variable.isLocal() || !variable.first().declaration().attributes("shared").isEmpty();
  }

  private static boolean isInKernel(Node use) {
    return FunctionDecl.around(use).stream()
        .anyMatch(function -> !function.declaration().attributes("global").isEmpty());
  }

  private static boolean varies(Node use) {
    return target(use).subtree(Kind.INDEX).anyMatch(index -> index.find(Kind.NAME).isPresent());
  }

  static boolean isWritten(Node use) {
    Node target = target(use);
    Node operation = target.parent();
    return (operation.is(Kind.ASSIGNMENT) && operation.first().equals(target))
        || operation.is(Kind.POSTFIX)
        || (operation.is(Kind.UNARY) && (operation.startsWith("++") || operation.startsWith("--")));
  }

  /** The whole of {@code *a[i].b}, given {@code a}. */
  private static Node target(Node use) {
    Node node = SymbolTable.reference(use);
    for (Node outer = node.parent();
        (outer.is(Kind.SUBSCRIPT, Kind.MEMBER, Kind.PARENTHESES) && outer.first().equals(node))
            || (outer.is(Kind.UNARY) && outer.startsWith("*"));
        outer = node.parent()) {
      node = outer;
    }
    return node;
  }

  private static Set<String> clauses(
      List<DirectiveRegion> regions, Entity variable, boolean mapping) {
    return regions.stream()
        .filter(region -> !region.name().movesData())
        .flatMap(region -> region.clausesOn(variable, mapping).stream())
        .collect(toImmutableSet());
  }

  /** Whether some level of threads has no worksharing construct to divide the work. */
  private static boolean isReplicated(List<DirectiveRegion> regions) {
    return count(regions, "teams") > count(regions, "distribute", "loop")
        || count(regions, "parallel")
            > count(regions, "for", "loop", "sections", "single", "master", "masked");
  }

  private static long count(List<DirectiveRegion> regions, String... words) {
    return regions.stream().filter(region -> region.name().hasAny(words)).count();
  }
}
