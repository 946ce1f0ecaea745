package offcut.lang.lower;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Text;
import offcut.lang.lower.Directive.Clause;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.Protocol.How;

/** Turns a region's data clauses, and the rules for what it uses without one, into calls. */
record DataClauses(Region region, Sites sites) {
  private static final Set<How> BOTH = EnumSet.of(How.TO, How.FROM);

  /** What each map type of OpenMP, each data clause of OpenACC, and each modifier asks for. */
  private static final Map<String, Set<How>> MEANINGS =
      ImmutableMap.<String, Set<How>>builder()
          .put("tofrom", BOTH)
          .put("copy", BOTH)
          .put("to", EnumSet.of(How.TO))
          .put("copyin", EnumSet.of(How.TO))
          .put("from", EnumSet.of(How.FROM))
          .put("copyout", EnumSet.of(How.FROM))
          .put("alloc", Set.of())
          .put("storage", Set.of())
          .put("release", Set.of())
          .put("create", Set.of())
          .put("close", Set.of())
          .put("readonly", Set.of())
          .put("delete", EnumSet.of(How.DELETE))
          .put("always", EnumSet.of(How.ALWAYS))
          .put("present", EnumSet.of(How.PRESENT))
          .put("no_create", EnumSet.of(How.IF_PRESENT))
          .put("zero", EnumSet.of(How.ZERO))
          .put("firstprivate", EnumSet.of(How.PRIVATE))
          .buildOrThrow();

  /** The items that its data clauses move, in their order. */
  List<RuntimeCall> explicit() {
    List<RuntimeCall> calls = new ArrayList<>();
    for (Clause clause : region.directive().clauses()) {
      Optional<Set<How>> how = meaningOf(clause, region.directive());
      for (String item : how.isPresent() ? clause.items() : List.<String>of()) {
        calls.add(item(Event.MAP, how.get(), item));
      }
      if (clause.name().equals("attach")) {
        clause.items().forEach(item -> calls.add(item(Event.ATTACH, Set.of(), item)));
      }
    }
    return calls;
  }

  private static Optional<Set<How>> meaningOf(Clause clause, Directive directive) {
    String name = clause.name().replaceFirst("^(p|present_or_)(?=copy|create)", "");
    Set<How> how = EnumSet.noneOf(How.class);
    if (!directive.isOpenAcc() && name.equals("map")) {
      boolean hasType =
          clause.modifiers().stream().anyMatch(it -> !it.matches("always|close|present"));
      how.addAll(hasType ? Set.of() : BOTH);
    } else if (!directive.isOpenAcc() && name.matches("to|from")) {
      how.addAll(meaning(name));
    } else if (directive.isOpenAcc()
        && directive.is("update")
        && name.matches("device|self|host")) {
      how.add(name.equals("device") ? How.TO : How.FROM);
      how.add(directive.has("if_present") ? How.IF_PRESENT : How.PRESENT);
    } else if (directive.isOpenAcc() && name.matches("copy(in|out)?|(no_)?create|present|delete")) {
      how.addAll(name.equals("delete") ? Set.of() : meaning(name));
      how.addAll(directive.has("finalize") ? meaning("delete") : Set.of());
    } else {
      return Optional.empty();
    }
    for (String modifier : clause.modifiers()) {
      Text.words(modifier).forEach(word -> how.addAll(meaning(word)));
    }
    return Optional.of(how);
  }

  private static Set<How> meaning(String word) {
    Set<How> how = MEANINGS.get(word);
    if (how == null) {
      throw new Lowered.Unsupported("`" + word + "` in a data clause");
    }
    return how;
  }

  /** The variables that a data clause of this directive names whole. */
  static Set<String> namedBy(Directive directive) {
    return directive.clauses().stream()
        .filter(clause -> meaningOf(clause, directive).isPresent())
        .flatMap(clause -> clause.items().stream())
        .collect(toImmutableSet());
  }

  /** What a region on the device does with the variables that no data clause of its own names. */
  List<RuntimeCall> implicit(boolean keepsHostAddresses) {
    Directive own = region.directive();
    List<RuntimeCall> calls = new ArrayList<>();
    Set<String> settled = new HashSet<>(namedBy(own));
    settled.addAll(own.items("private"));
    for (String item : results()) {
      if (settled.add(item)) {
        calls.add(item(Event.MAP, BOTH, item));
      }
    }
    for (String item : own.items("firstprivate")) {
      if (settled.add(item)) {
        calls.add(item(Event.MAP, meaning("firstprivate"), item));
      }
    }
    for (Region.Name name : region.names()) {
      if (settled.add(name.text())) {
        long site = sites.add(region.line(), name.text());
        Set<How> ofScalar = new HashSet<>(ofScalar(name.text()));
        if (keepsHostAddresses && own.isOpenAcc() && !isInAClause(name.text())) {
          ofScalar.add(How.UNTRANSLATED);
        }
        calls.add(new RuntimeCall.OfName(site, name.text(), ofAggregates(), ofScalar));
      }
    }
    return calls;
  }

  /** A reduction's result is copied back without a data clause, also from a loop over gangs. */
  private List<String> results() {
    Directive own = region.directive();
    List<String> items = new ArrayList<>(own.items("reduction", "lastprivate", "linear"));
    if (own.isOpenAcc() && !own.is("loop")) {
      Set<String> names = region.names().stream().map(Region.Name::text).collect(toImmutableSet());
      region.inside().stream()
          .filter(loop -> loop.has("gang") || !loop.has("worker", "vector", "seq"))
          .flatMap(loop -> loop.items("reduction").stream())
          .filter(item -> names.contains(item) && !own.items("firstprivate").contains(item))
          .forEach(items::add);
    }
    return items;
  }

  private boolean isInAClause(String name) {
    return region.outwards().stream()
        .flatMap(
            directive ->
                Stream.concat(namedBy(directive).stream(), directive.items("deviceptr").stream()))
        .anyMatch(item -> Directive.variableOf(item).equals(name));
  }

  private Set<How> ofAggregates() {
    boolean isPresent =
        region.outwards().stream()
            .anyMatch(it -> it.isOpenAcc() && it.items("default").contains("present"));
    return isPresent ? meaning("present") : byDefaultMap("aggregate").orElse(BOTH);
  }

  private Set<How> ofScalar(String name) {
    boolean isCopied =
        region.directive().is("kernels")
            || region.around().stream()
                .anyMatch(it -> it.isOpenAcc() && namedBy(it).contains(name));
    return isCopied ? BOTH : byDefaultMap("scalar").orElse(meaning("firstprivate"));
  }

  private Optional<Set<How>> byDefaultMap(String category) {
    return region
        .directive()
        .clauses("defaultmap")
        .map(clause -> Brackets.split(clause.text(), ':'))
        .filter(parts -> parts.size() == 1 || parts.get(1).matches(category + "|all"))
        .map(parts -> parts.get(0))
        .filter(behaviour -> !behaviour.matches("none|default"))
        .map(DataClauses::meaning)
        .findFirst();
  }

  RuntimeCall item(Event event, Set<How> how, String item) {
    return new RuntimeCall.OfItem(event, how, sites.add(region.line(), item), item);
  }
}
