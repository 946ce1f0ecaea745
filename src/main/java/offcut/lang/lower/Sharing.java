package offcut.lang.lower;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import offcut.lang.lower.Directive.Clause;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.Protocol.How;

/**
 * A region's data-sharing. The compiler makes the private copies, for the clauses of a bare {@code
 * parallel} construct. Where that construct has no such clause, as for {@code lastprivate}, the
 * variable stays shared and the runtime is told not to see races on it.
 */
record Sharing(Region region, Sites sites) {
  /** The clauses of the {@code parallel} construct. */
  String clauses() {
    Directive own = region.directive();
    Set<String> taken = new HashSet<>(keptShared());
    List<String> clauses = new ArrayList<>();
    for (Clause reduction : own.clauses("reduction").filter(this::isCombinedAtEnd).toList()) {
      List<String> modifiers = reduction.modifiers();
      String operator = modifiers.isEmpty() ? "" : modifiers.get(modifiers.size() - 1);
      clauses.add("reduction(" + operator + " : " + String.join(", ", reduction.items()) + ")");
      reduction.items().forEach(item -> taken.add(Directive.variableOf(item)));
    }
    add("firstprivate", own.items("firstprivate"), taken, clauses);
    add("private", own.items("private"), taken, clauses);
    add("private", region.counters(), taken, clauses);
    List<String> shared = new ArrayList<>(keptShared());
    shared.retainAll(region.counters());
    own.items("shared").stream().filter(taken::add).forEach(shared::add);
    add("shared", shared, new HashSet<>(), clauses);
    own.clauses("default")
        .filter(clause -> clause.text().endsWith("private"))
        .forEach(clause -> clauses.add(clause.spelling()));
    if (own.is("task", "taskloop") && !own.has("default")) {
      List<String> copied =
          region.names().stream().filter(region::isCopiedByTask).map(Region.Name::text).toList();
      add("firstprivate", copied, taken, clauses);
    }
    return String.join(" ", clauses);
  }

  private static void add(
      String clause, List<String> items, Set<String> taken, List<String> clauses) {
    List<String> fresh = items.stream().filter(taken::add).toList();
    for (String item : fresh) {
      if (item.matches("(?s).*[(\\[].*")) {
        throw new Lowered.Unsupported("a private array section");
      }
    }
    if (!fresh.isEmpty()) {
      clauses.add(clause + "(" + String.join(", ", fresh) + ")");
    }
  }

  /** Tasks join the other reductions, and a scan reads its variable, so those have no copies. */
  private boolean isCombinedAtEnd(Clause reduction) {
    return !region.directive().is("taskloop")
        && reduction.modifiers().stream().noneMatch(word -> word.matches("task|inscan"));
  }

  /** The variables whose value from the last iteration is kept. */
  List<String> lastValues() {
    Directive own = region.directive();
    List<String> last = new ArrayList<>(own.items("lastprivate"));
    // Inside a parallel construct, no one can rely on the last value of a shared counter.
    if (own.is("simd")
        && region.around().stream().noneMatch(outer -> outer.name().isConcurrent())) {
      region.counters().stream()
          .filter(it -> !own.items("private").contains(it))
          .forEach(last::add);
    }
    return last;
  }

  /** Whether a variable that stays shared is right only if the iterations run in their order. */
  boolean needsOrder() {
    return !lastValues().isEmpty()
        || region
            .directive()
            .clauses("reduction")
            .anyMatch(it -> it.modifiers().contains("inscan"));
  }

  private List<String> keptShared() {
    Directive own = region.directive();
    return Streams.concat(
            lastValues().stream(),
            own.items("linear").stream(),
            // A task copies a pointer, which may be gone by the time that it runs, and shares its
            // section.
            own.items("in_reduction").stream()
                .filter(
                    item ->
                        region.names().stream()
                            .noneMatch(
                                name ->
                                    name.isPointer()
                                        && name.text().equals(Directive.variableOf(item)))),
            own.clauses("reduction")
                .filter(clause -> !isCombinedAtEnd(clause))
                .flatMap(clause -> clause.items().stream()))
        .map(Directive::variableOf)
        .distinct()
        .toList();
  }

  /** Tells the runtime of the variables that {@link #clauses} leaves shared. */
  List<RuntimeCall> calls() {
    Directive own = region.directive();
    DataClauses items = new DataClauses(region, sites);
    List<RuntimeCall> calls = new ArrayList<>();
    lastValues().forEach(item -> calls.add(items.item(Event.LAST_PRIVATE, Set.of(), item)));
    for (Clause linear : own.clauses("linear").toList()) {
      List<String> parts = Brackets.split(linear.text(), ':');
      String step = parts.size() > 1 ? parts.get(1).replaceFirst("^step\\b", "") : "1";
      for (String item : linear.items()) {
        if (region.counters().contains(item)) {
          calls.add(items.item(Event.LAST_PRIVATE, Set.of(), item));
        } else {
          calls.add(new RuntimeCall.OfLinear(sites.add(region.line(), item), item, step));
        }
      }
    }
    for (Clause clause : own.clauses("task_reduction", "in_reduction", "reduction").toList()) {
      boolean isBoth = clause.name().equals("reduction") && !isCombinedAtEnd(clause);
      for (String item : clause.items()) {
        if (isBoth || clause.name().equals("task_reduction")) {
          calls.add(items.item(Event.TASK_REDUCTION, Set.of(), item));
        }
        if (isBoth || clause.name().equals("in_reduction")) {
          calls.add(items.item(Event.IN_REDUCTION, Set.of(), item));
        }
      }
    }
    return calls;
  }

  /**
   * Names its variables to the runtime. Taking their addresses also keeps the compiler from leaving
   * their accesses uninstrumented.
   *
   * @param haveLanes whether each lane may get its own copy of a scalar that is set before it is
   *     read, as every compiler does for {@code simd} and OpenACC
   */
  List<RuntimeCall> variables(boolean haveLanes) {
    List<RuntimeCall> calls = new ArrayList<>();
    for (Region.Name name : region.names()) {
      boolean isTemporary =
          haveLanes
              && region.outwards().stream()
                  .noneMatch(it -> it.isOpenAcc() && DataClauses.namedBy(it).contains(name.text()));
      long site = sites.add(region.line(), name.text());
      calls.add(
          new RuntimeCall.OfName(
              site,
              name.text(),
              Set.of(),
              Sets.union(
                  isTemporary ? Set.of(How.PRIVATE) : Set.of(), asLastPrivate(name.text()))));
    }
    return calls;
  }

  /** It stays shared, so the runtime must take away the value that its private copy would lack. */
  private Set<How> asLastPrivate(String name) {
    Directive own = region.directive();
    if (region.counters().contains(name) || own.items("firstprivate").contains(name)) {
      return Set.of();
    }
    return own.clauses("lastprivate")
        .filter(clause -> clause.items().contains(name))
        .map(
            clause ->
                clause.modifiers().contains("conditional")
                    ? Set.of(How.UNSET, How.KEEPS_LAST)
                    : Set.of(How.UNSET))
        .findFirst()
        .orElse(Set.of());
  }
}
