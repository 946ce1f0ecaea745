package offcut.lang.lower;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.lang.directive.ConstructName;
import offcut.lang.lower.Directive.Clause;
import offcut.lang.lower.Protocol.Event;
import offcut.lang.lower.Protocol.How;
import offcut.lang.lower.Protocol.Kind;
import offcut.lang.lower.Protocol.Trait;

/**
 * Says which calls of the checker's runtime a directive stands for, in C and in Fortran alike. A
 * combined construct becomes one layer for each of its parts, outermost first:
 *
 * <pre>
 * target teams distribute parallel for   DEVICE, TEAMS, THREADS, LOOP
 * acc parallel loop                      DEVICE, TEAMS, LOOP
 * </pre>
 *
 * The compiler under suspicion sees none of these constructs, so its faults in them do not reach
 * the checked program.
 */
public final class Lowering {
  /** The directives that change nothing in a correct program's result. */
  private static final Pattern WITHOUT_EFFECT =
      Pattern.compile(
          "cache|routine|init|shutdown|set|host_data|unroll|tile|assumes?|nothing|error|requires"
              + "|allocate|scan|section|cancel(lation)?|taskyield|declare|begin|end");

  private static final Pattern WITH_EFFECT =
      Pattern.compile("mapper|variant|bind|default_async|detach|copyprivate|iterator");

  private static final Map<String, Kind> SIMPLE =
      Map.of(
          "atomic", Kind.ATOMIC,
          "critical", Kind.CRITICAL,
          "ordered", Kind.ORDERED,
          "barrier", Kind.BARRIER,
          "flush", Kind.FLUSH,
          "taskwait", Kind.TASKWAIT,
          "taskgroup", Kind.TASKGROUP,
          "task", Kind.TASK,
          "wait", Kind.WAIT);

  /**
   * One scope of the runtime.
   *
   * @param opening the calls before START
   * @param outlining the clauses of the {@code parallel} construct around its body, if it has one
   */
  public record Layer(List<RuntimeCall> opening, Optional<String> outlining) {}

  /** A layer that is still being put together. */
  private record Draft(Kind kind, Set<Trait> traits, List<RuntimeCall> calls) {}

  private final Region region;
  private final Directive own;
  private final Sites sites;
  private final Sharing sharing;
  private final List<Draft> drafts = new ArrayList<>();

  private Lowering(Region region, Sites sites) {
    this.region = region;
    this.sites = sites;
    own = region.directive();
    sharing = new Sharing(region, sites);
  }

  /** What a compiler maps by itself, beyond the variables that a region names. */
  public enum Implicit {
    /** Not even what an OpenACC pointer points to, unless a data clause names it. */
    ONLY_CLAUSES,
    NOTHING,
    STACK,
    EVERYTHING,
    /** Nothing is mapped at all. */
    SHARED_MEMORY
  }

  /** Whether the compiler must still see this directive. */
  public static boolean isKept(Directive directive) {
    return directive.first().equals("threadprivate")
        || (directive.is("declare") && directive.has("reduction"));
  }

  /** Whether it applies to no statement. */
  public static boolean standsAlone(Directive directive) {
    List<String> words = directive.name().words();
    String deciding =
        words.size() > 1 && words.get(0).equals("target") ? words.get(1) : directive.first();
    return ConstructName.standsAlone(deciding)
        || directive.has("doacross")
        || (deciding.equals("ordered") && directive.has("depend"));
  }

  /** The layers of a region. There are none for a directive that can simply be dropped. */
  public static List<Layer> of(Region region, Sites sites, Implicit implicit) {
    Lowering lowering = new Lowering(region, sites);
    lowering.requireKnown();
    lowering.draft(implicit);
    return lowering.layers();
  }

  private void requireKnown() {
    for (String word :
        Iterables.concat(own.name().words(), Lists.transform(own.clauses(), Clause::name))) {
      boolean isHarmless =
          (word.equals("bind") && !own.isOpenAcc()) || (word.equals("detach") && own.isOpenAcc());
      if (WITH_EFFECT.matcher(word).matches() && !isHarmless) {
        throw new Lowered.Unsupported("`" + word + "`");
      }
    }
  }

  private void draft(Implicit implicit) {
    Kind simple = SIMPLE.get(own.first());
    if (WITHOUT_EFFECT.matcher(own.first()).matches()) {
      return;
    } else if (own.is("ordered") && standsAlone(own)) {
      add(Kind.DOACROSS).calls.addAll(Doacross.callsOf(own));
    } else if (simple != null) {
      addSimple(simple);
    } else if (own.name().movesData() || own.offloads()) {
      addDevice(implicit);
    }
    if (simple == null && !own.name().movesData()) {
      addTeams();
      addWork();
    }
    if (drafts.isEmpty()) {
      throw new Lowered.Unsupported("the directive `" + String.join(" ", own.name().words()) + "`");
    }
  }

  private Draft add(Kind kind, Trait... traits) {
    Draft draft = new Draft(kind, EnumSet.noneOf(Trait.class), new ArrayList<>());
    draft.traits.addAll(List.of(traits));
    if (own.isOpenAcc()) {
      draft.traits.add(Trait.OPENACC);
    }
    drafts.add(draft);
    return draft;
  }

  private void addSimple(Kind kind) {
    Draft draft = kind == Kind.TASK ? add(kind, Trait.OUTLINED, Trait.DEFERRED) : add(kind);
    if (kind == Kind.TASKWAIT && own.has("depend")) {
      drafts.set(0, new Draft(Kind.WAIT, draft.traits, draft.calls));
    }
    if (own.has("seq_cst", "acq_rel", "release", "acquire")) {
      draft.traits.add(Trait.FENCES);
    }
    if (kind == Kind.CRITICAL) {
      int name = 1 + Math.floorMod(own.items("critical").hashCode(), 1 << 30);
      draft.calls.add(new RuntimeCall.OfValues(Event.FILTER, 0, List.of(Integer.toString(name))));
    }
    if (kind == Kind.WAIT && !own.has("wait")) {
      draft.calls.add(waitForAll());
    }
    addConditions(draft, "task", Event.SERIAL);
    addOrdering(draft);
  }

  private void addDevice(Implicit implicit) {
    Kind kind =
        own.is("update")
            ? Kind.UPDATE
            : own.is("enter")
                ? Kind.ENTER
                : own.is("exit") ? Kind.EXIT : own.is("data") ? Kind.DATA : Kind.DEVICE;
    Draft draft = add(kind);
    draft.traits.addAll(
        switch (implicit) {
          case ONLY_CLAUSES, NOTHING -> Set.of();
          case STACK -> Set.of(Trait.MAPS_STACK);
          case EVERYTHING -> Set.of(Trait.MAPS_STACK, Trait.MAPS_HEAP);
          case SHARED_MEMORY -> Set.of(Trait.SHARED_MEMORY);
        });
    if (own.has("nowait")) {
      draft.traits.add(Trait.DEFERRED);
    }
    addConditions(draft, "target.*", Event.ON_HOST);
    if (kind == Kind.DEVICE && own.has("self")) {
      throw new Lowered.Unsupported("`self` on a compute construct");
    } else if (!own.isOpenAcc()) {
      addValues(draft, Event.DEVICE_NUMBER, "device");
    }
    addOrdering(draft);
    DataClauses data = new DataClauses(region, sites);
    draft.calls.addAll(data.explicit());
    if (kind == Kind.DEVICE) {
      draft.traits.add(Trait.OUTLINED);
      draft.calls.addAll(data.implicit(implicit == Implicit.ONLY_CLAUSES));
    }
  }

  private void addTeams() {
    if (own.isOpenAcc() ? own.offloads() : own.is("teams")) {
      Draft teams = add(Kind.TEAMS, Trait.OUTLINED);
      boolean hasGangs = own.is("parallel") && (own.has("num_gangs") || hasLoopOverGangs());
      if (own.isOpenAcc() && !hasGangs) {
        teams.calls.add(new RuntimeCall.OfValues(Event.WIDTH, 0, List.of("1")));
      }
      addValues(teams, own.is("kernels") ? Event.POSITIVE : Event.WIDTH, "num_teams", "num_gangs");
      if (soleLoop()
          .filter(loop -> own.isOpenAcc() ? isOverGangs(loop) : loop.is("distribute", "loop"))
          .isPresent()) {
        teams.traits.add(Trait.ONE_LOOP);
      }
    }
    if (!own.isOpenAcc() && own.is("parallel")) {
      Draft threads = add(Kind.THREADS, Trait.OUTLINED);
      addValues(threads, Event.WIDTH, "num_threads");
      addConditions(threads, "parallel", Event.SERIAL);
      if (soleLoop().filter(loop -> loop.is("for", "loop")).isPresent()) {
        threads.traits.add(Trait.ONE_LOOP);
      }
    }
  }

  /** Its own directive if that is a loop's, or else the loop directive that is its whole body. */
  private Optional<Directive> soleLoop() {
    return own.name().isOfLoop()
        ? Optional.of(own)
        : region
            .wrapped()
            .filter(loop -> !own.is("sections", "masked", "master", "workshare"))
            .filter(
                loop -> loop.first().matches(own.is("parallel") ? "for|loop" : "distribute|loop"));
  }

  /** With no loop to share out, OpenACC's compilers start a single gang. */
  private boolean hasLoopOverGangs() {
    return own.is("loop")
        ? isOverGangs(own)
        : region.inside().stream().anyMatch(Lowering::isOverGangs);
  }

  private static boolean isOverGangs(Directive loop) {
    return loop.is("loop")
        && !loop.has("seq", "auto")
        && (loop.has("gang") || !loop.has("worker", "vector"));
  }

  private void addWork() {
    if (own.is("master", "masked")) {
      addValues(
          own.is("parallel") ? add(Kind.MASKED, Trait.OUTLINED) : add(Kind.MASKED),
          Event.FILTER,
          "filter");
    }
    if (own.is("single", "workshare")) {
      Draft single = add(Kind.SINGLE, Trait.OUTLINED);
      single.traits.addAll(own.has("nowait") ? Set.of() : Set.of(Trait.BARRIER));
    }
    if (own.name().isOfLoop() || own.is("sections")) {
      Draft loop = add(Kind.LOOP, Trait.OUTLINED);
      loop.traits.addAll(own.isOpenAcc() ? openAccLoop() : openMpLoop());
      loop.traits.addAll(own.has("reduction") ? Set.of(Trait.REDUCES) : Set.of());
      boolean isSimd = own.name().words().equals(List.of("simd"));
      addValues(loop, isSimd ? Event.SAFE_LENGTH : Event.POSITIVE, "safelen");
      addConditions(loop, isSimd ? "simd" : "taskloop", Event.SERIAL);
    }
  }

  private Set<Trait> openMpLoop() {
    Map<Trait, Boolean> holds =
        Map.of(
            Trait.TEAMS, own.is("distribute"),
            Trait.THREADS, own.is("for", "sections"),
            Trait.BINDS, own.is("loop"),
            Trait.LANES, own.is("simd", "taskloop"),
            Trait.BARRIER, own.first().matches("for|sections|loop") && !own.has("nowait"),
            Trait.IN_ORDER, own.has("ordered", "linear") || sharing.needsOrder());
    return Maps.filterValues(holds, value -> value).keySet();
  }

  /** Only in {@code parallel} does a loop assert by itself that its iterations are independent. */
  private Set<Trait> openAccLoop() {
    boolean isInKernels = region.outwards().stream().anyMatch(it -> it.is("kernels"));
    boolean isSerial = region.outwards().stream().anyMatch(it -> it.is("serial"));
    if (own.has("seq", "auto") || isSerial || (isInKernels && !own.has("independent"))) {
      return Set.of();
    }
    boolean isOutermost =
        region.outwards().stream().anyMatch(Directive::offloads)
            && region.around().stream().noneMatch(it -> it.is("loop") && !it.has("seq", "auto"));
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (!isInKernels && (own.has("gang") || (isOutermost && isOverGangs(own)))) {
      traits.add(Trait.TEAMS);
    }
    if (isInKernels || own.has("worker", "vector") || !own.has("gang")) {
      traits.add(Trait.LANES);
    }
    return traits;
  }

  /** An {@code if} clause is for every part of a combined construct, unless it names one. */
  private void addConditions(Draft draft, String part, Event event) {
    for (Clause clause : own.clauses("if").toList()) {
      boolean isForLanes = draft.kind == Kind.LOOP && !own.is(part);
      if (!isForLanes && clause.modifiers().stream().allMatch(name -> name.matches(part))) {
        draft.calls.add(new RuntimeCall.Unless(String.join(",", clause.items()), event));
      }
    }
  }

  private void addValues(Draft draft, Event event, String... clauses) {
    for (Clause clause : own.clauses(clauses).filter(it -> !it.items().isEmpty()).toList()) {
      long site = sites.add(region.line(), clause.spelling());
      draft.calls.add(
          new RuntimeCall.OfValues(event, site, List.of(String.join(")*(", clause.items()))));
    }
  }

  private void addOrdering(Draft draft) {
    for (Clause async : own.clauses("async").toList()) {
      draft.calls.add(
          new RuntimeCall.OfValues(
              Event.ASYNC, 0, List.of(async.text().isEmpty() ? "-1" : async.text())));
    }
    for (Clause wait : own.clauses("wait").toList()) {
      draft.calls.addAll(wait.items().isEmpty() ? List.of(waitForAll()) : List.of());
      wait.items()
          .forEach(
              queue -> draft.calls.add(new RuntimeCall.OfValues(Event.WAIT, 0, List.of(queue))));
    }
    for (Clause depend : own.clauses("depend").toList()) {
      if (!String.join(",", depend.modifiers()).matches("in|out|inout|mutexinoutset")) {
        throw new Lowered.Unsupported("`" + depend.spelling() + "`");
      }
      Set<How> how = depend.modifiers().contains("in") ? Set.of() : Set.of(How.FROM);
      for (String item : depend.items()) {
        draft.calls.add(new DataClauses(region, sites).item(Event.DEPEND, how, item));
      }
    }
  }

  /** The runtime's number for all queues. */
  private static RuntimeCall waitForAll() {
    return new RuntimeCall.OfValues(Event.WAIT, 0, List.of("-99"));
  }

  /** The innermost layer gets the data-sharing, and the values that only have to be positive. */
  private List<Layer> layers() {
    List<Layer> layers = new ArrayList<>();
    for (Draft draft : drafts) {
      boolean isLast = layers.size() == drafts.size() - 1;
      boolean isOutlined = draft.traits.contains(Trait.OUTLINED);
      if (isLast) {
        addPositiveValues(draft);
        draft.calls.addAll(sharing.calls());
      }
      if (isLast && isOutlined && draft.kind != Kind.DEVICE) {
        draft.calls.addAll(sharing.variables(own.isOpenAcc() || own.first().equals("simd")));
      }
      List<String> values =
          List.of("" + Protocol.numberOf(draft.kind), "" + Protocol.bits(draft.traits));
      draft.calls.add(
          0, new RuntimeCall.OfValues(Event.OPEN, sites.add(region.line(), ""), values));
      String clauses = isLast ? sharing.clauses() : "";
      layers.add(new Layer(draft.calls, Optional.of(clauses).filter(any -> isOutlined)));
    }
    return layers;
  }

  private void addPositiveValues(Draft draft) {
    addValues(
        draft,
        Event.POSITIVE,
        "thread_limit",
        "num_workers",
        "vector_length",
        "simdlen",
        "grainsize",
        "num_tasks");
    for (Clause schedule :
        own.clauses("schedule", "dist_schedule").filter(it -> it.items().size() > 1).toList()) {
      long site = sites.add(region.line(), schedule.spelling());
      draft.calls.add(
          new RuntimeCall.OfValues(Event.POSITIVE, site, schedule.items().subList(1, 2)));
    }
  }
}
