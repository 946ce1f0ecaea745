package offcut.lang.c.slice;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.slice.SliceUnit.Retention;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.search.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * The dependencies between a program's declarations, from which {@link Slice}s are computed.
 *
 * <p>The nodes are {@link SliceUnit}s. Edges go through <em>keys</em>: a unit depends on every unit
 * that provides a key that it uses. A key is an {@link Entity}; a bare name, where lookup cannot
 * tell the entity without types; or the node of a namespace block.
 */
public final class DependencyGraph {
  private final Program program;
  private final SymbolTable names;
  private final UseCollector collector;
  final List<SliceUnit> units = new ArrayList<>();
  final ListMultimap<Object, SliceUnit> providers = ArrayListMultimap.create();

  /** Functions that were declared inline, which their later definition need not repeat. */
  private final Set<String> declaredInline = new HashSet<>();

  /** What an attribute makes the compiler emit. One declaration says so for all the others. */
  private final Set<Entity> emittedByAttribute = new HashSet<>();

  private final Map<Entity, Boolean> hasVirtualOverload = new HashMap<>();

  private @Nullable Slice latest;

  public static DependencyGraph of(Program program) {
    return program.analysis(DependencyGraph.class, DependencyGraph::new);
  }

  private DependencyGraph(Program program) {
    this.program = program;
    names = program.names();
    collector = new UseCollector(names);
    addAll(program.tree().root(), null);
    for (SliceUnit unit : units) {
      unit.provides.forEach(key -> providers.put(key, unit));
      if (unit.declares.stream().anyMatch(emittedByAttribute::contains)) {
        retainUnused(unit);
      }
    }
  }

  /** A template, or a member of one, is emitted only where it is instantiated. */
  private static void retainUnused(SliceUnit unit) {
    Declaration declaration = new Declaration(unit.node);
    if (!declaration.isTemplate()) {
      unit.retention = declaration.owner().isPresent() ? Retention.WITH_OWNER : Retention.ROOT;
    }
  }

  /** All declarations outside functions, at any depth. */
  public List<Node> declarations() {
    return Lists.transform(units, SliceUnit::node);
  }

  /** Computes a slice. The last one is cached, as callers often ask for it again. */
  public Slice slice(SliceCriterion criterion) {
    if (latest == null || !latest.criterion.equals(criterion)) {
      latest = new Slice(this, criterion, program.source());
    }
    return latest;
  }

  private void addAll(Node list, @Nullable SliceUnit parent) {
    for (Node node : list.children()) {
      SliceUnit unit = new SliceUnit(node, parent);
      units.add(unit);
      names.declaredBy(node).forEach(symbol -> provide(unit, symbol));
      unit.retention = classify(unit);
      if (unit.isContainer()) {
        // Depend on the first block of the namespace, which says whether it is inline.
        unit.declares.forEach(namespace -> unit.uses.add(namespace.first().node()));
        unit.provides.add(node);
        addAll(node.last(), unit);
      } else {
        collect(node, unit, false);
      }
    }
  }

  /** Records the uses in a subtree. The members of a class become units of their own. */
  private void collect(Node node, SliceUnit unit, boolean inBody) {
    if (node.is(Kind.MEMBERS) && !inBody) {
      addAll(node, unit);
      return;
    }
    if (node.is(Kind.ENUMERATOR) && !inBody) {
      names.declaredBy(node).forEach(symbol -> provide(unit, symbol));
    }
    Cancellation.check();
    if (node.is(Kind.ATTRIBUTE_ITEM) && !inBody && new Attribute(node).forcesEmission()) {
      emittedByAttribute.addAll(unit.declares);
    }
    collector.add(node, inBody ? unit.bodyUses : unit.uses);
    for (Node child : node.children()) {
      collect(child, unit, inBody || child.is(Kind.FUNCTION_BODY));
    }
  }

  private void provide(SliceUnit unit, Symbol symbol) {
    Entity entity = symbol.entity();
    unit.declares.add(entity);
    if (symbol.role() != Role.NAMESPACE) {
      unit.provides.add(entity);
      unit.provides.add(UseCollector.bareName(entity));
    }
    List<Node> parts = symbol.part().parent().children();
    if (parts.size() > 1 && symbol.role() != Role.USING && entity.isMember()) {
      unit.owner = names.meaning(parts.get(parts.size() - 2)).orElse(null);
      // An out-of-line member needs its declaration, in whichever specialisation that is.
      unit.uses.add(UseCollector.bareName(entity));
    }
    for (Node argument : symbol.part().items(Kind.TEMPLATE_ARGUMENTS)) {
      addGuards(argument, unit.guards);
    }
    symbol.function().ifPresent(function -> describeFunction(unit, entity, function));
  }

  private void describeFunction(SliceUnit unit, Entity entity, FunctionDecl function) {
    for (Node parameter : function.parameters()) {
      if (!parameter.has(Kind.INITIALIZER)) {
        addGuards(parameter, takesConversions(parameter) ? unit.weakGuards : unit.guards);
      }
    }
    Declaration declaration = function.declaration();
    if (function.body().isEmpty() && declaration.isInline()) {
      declaredInline.add(UseCollector.bareName(entity));
    }
    unit.isConstexpr = declaration.isAnyOf("constexpr");
    unit.hasOptionalBody =
        function.body().isPresent()
            && !function.deducesReturnType()
            && !declaration.isAnyOf("consteval")
            // A friend with an attribute must be a definition.
            && !(declaration.isAnyOf("friend") && function.node().has(Kind.ATTRIBUTE));
  }

  /** Whether an argument of another type could be implicitly converted to the parameter's. */
  private boolean takesConversions(Node parameter) {
    boolean byValue =
        parameter.items(Kind.DECLARATOR).stream().noneMatch(part -> part.is(Kind.POINTER));
    return (byValue || new Declaration(parameter).isAnyOf("const"))
        && parameter
            .subtree(Kind.PART)
            .flatMap(part -> names.meanings(part).stream())
            .noneMatch(entity -> entity.role() == Role.TEMPLATE_PARAMETER);
  }

  /** Adds the namespace-scope classes and enums in a type, and in its template arguments. */
  private void addGuards(Node typed, List<Entity> guards) {
    Optional<Node> name = new Declaration(typed).type().flatMap(type -> type.child(Kind.NAME));
    Entity entity = name.flatMap(names::meaning).filter(Entity::isGlobal).orElse(null);
    if (entity == null
        || (entity.role() == Role.TYPEDEF && entity.first().declaration().isTemplate())) {
      return;
    }
    Entity type = entity.underlying();
    if (!type.symbols().isEmpty() && (type.role() == Role.CLASS || type.role() == Role.ENUM)) {
      guards.add(type);
      for (Node argument : name.orElseThrow().last().items(Kind.TEMPLATE_ARGUMENTS)) {
        addGuards(argument, guards);
      }
    }
  }

  private Retention classify(SliceUnit unit) {
    Node node = unit.node;
    boolean library = program.source().isLibrary(node);
    return switch (node.kind()) {
      case DECLARATION -> classifyDeclaration(unit, library);
      case NAMESPACE, LINKAGE, ALIAS, CONCEPT -> Retention.WHEN_USED;
      case STATIC_ASSERT -> library ? Retention.WHEN_USED : Retention.WITH_OWNER;
      case DIRECTIVE ->
          library && (node.word(2).equals("GCC") || node.word(3).equals("diagnostic"))
              ? Retention.WHEN_USED
              : Retention.WITH_OWNER;
      case USING -> {
        if (node.word(1).equals("namespace")) {
          Optional<Entity> target = names.meaning(node.first());
          unit.owner = target.filter(used -> used.role() == Role.NAMESPACE).orElse(null);
        }
        yield unit.declares.isEmpty() || unit.declares.get(0).isUsedUnnamed()
            ? Retention.WITH_OWNER
            : Retention.WHEN_USED;
      }
      default -> Retention.WITH_OWNER;
    };
  }

  private Retention classifyDeclaration(SliceUnit unit, boolean library) {
    Declaration declaration = new Declaration(unit.node);
    List<Symbol> symbols = names.declaredBy(unit.node);
    if (declaration.isAnyOf("template")) {
      // An explicit instantiation uses its template instead of declaring it.
      unit.uses.addAll(unit.provides);
      unit.provides.clear();
      return declaration.isAnyOf("extern") ? Retention.WHEN_USED : Retention.ROOT;
    }
    if (declaration.isAnyOf("friend") && !unit.node.has(Kind.DECLARATOR)) {
      addGuards(unit.node, unit.guards);
      return Retention.WITH_OWNER;
    }
    if (declaration.owner().isEmpty()
        && symbols.stream().anyMatch(symbol -> isEmitted(symbol, library))) {
      return Retention.ROOT;
    }
    // An anonymous union, or a semicolon that may belong to opaque code before it.
    boolean nameless =
        symbols.isEmpty() && (unit.node.has(Kind.CLASS_TYPE) || unit.node.size() == 1);
    return nameless || symbols.stream().anyMatch(this::isPartOfItsClass)
        ? Retention.WITH_OWNER
        : Retention.WHEN_USED;
  }

  /** Whether the compiler emits code or data for it even if nothing uses it. */
  private boolean isEmitted(Symbol symbol, boolean library) {
    Declaration declaration = symbol.declaration();
    if (declaration.isTemplate()
        || declaration.isInline()
        || declaration.isAnyOf("static")
        || (library && declaredInline.contains(UseCollector.bareName(symbol.entity())))) {
      return false;
    }
    boolean defined = !declaration.isAnyOf("extern") || symbol.initializer().isPresent();
    boolean isOwnVariable = symbol.role() == Role.VARIABLE && !library && defined;
    return symbol.function().map(function -> function.body().isPresent()).orElse(isOwnVariable);
  }

  /** Whether a member affects its class's layout, or can be called without being named. */
  private boolean isPartOfItsClass(Symbol symbol) {
    return symbol.entity().isMember()
        && (symbol.role() == Role.FIELD
            || symbol.role() == Role.CONSTRUCTOR
            || symbol.part().has(Kind.TYPE_ID)
            || symbol.entity().name().equals("operator=")
            || hasVirtualOverload.computeIfAbsent(
                symbol.entity(),
                entity -> entity.symbols().stream().anyMatch(DependencyGraph::isVirtual)));
  }

  private static boolean isVirtual(Symbol symbol) {
    return symbol.declaration().isAnyOf("virtual")
        || new Declaration(symbol.node()).isAnyOf("override", "final");
  }
}
