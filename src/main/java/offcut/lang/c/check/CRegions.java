package offcut.lang.c.check;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Declaration;
import offcut.lang.c.names.Declarator;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.lower.Directive;
import offcut.lang.lower.ReductionUse;
import offcut.lang.lower.Region;
import offcut.lang.marker.LineMap;
import offcut.toolchain.message.SourceLine;

/** Reads the directives of a preprocessed C or C++ source, each with its surroundings. */
final class CRegions {
  private final Program program;
  private final LineMap lines;
  private final Map<Node, Directive> directives = new LinkedHashMap<>();

  CRegions(Program program, LineMap lines) {
    this.program = program;
    this.lines = lines;
    for (Node line : program.tree().nodes(Kind.DIRECTIVE)) {
      parse(line).ifPresent(directive -> directives.put(line, directive));
    }
  }

  /** Nothing for a line of the preprocessor that is neither OpenMP's nor OpenACC's. */
  static Optional<Directive> parse(Node line) {
    if (!line.word(1).equals("pragma") || !line.word(2).matches("omp|acc")) {
      return Optional.empty();
    }
    String text = line.text().substring(line.tokens().end(line.firstToken() + 2) - line.start());
    return Optional.of(Directive.parse(line.word(2).equals("acc"), text));
  }

  /** By their nodes, in source order. */
  Map<Node, Directive> directives() {
    return directives;
  }

  static Optional<Node> bodyOf(Node line) {
    return Optional.of(line.parent()).filter(parent -> parent.is(Kind.DIRECTED)).map(Node::last);
  }

  /** The loops that a directive applies to, outermost first. */
  static List<Node> loopsOf(Node body, Directive directive) {
    return loopsOf(body, directive, directive.depth());
  }

  private static List<Node> loopsOf(Node body, Directive directive, int depth) {
    List<Node> loops = new ArrayList<>();
    Optional<Node> loop = directive.name().isOfLoop() ? body.find(Kind.LOOP) : Optional.empty();
    while (loop.filter(it -> it.startsWith("for")).isPresent() && loops.size() < depth) {
      loops.add(loop.get());
      loop = loop.get().last().find(Kind.LOOP);
    }
    return loops;
  }

  Region region(Node line, Directive directive, Predicate<Directive> isObeyed) {
    List<Node> outer = new ArrayList<>();
    for (Optional<Node> node =
            (bodyOf(line).isPresent() ? line.parent() : line).enclosing(Kind.DIRECTED);
        node.isPresent();
        node = node.get().enclosing(Kind.DIRECTED)) {
      if (obeyed(node.get().first(), isObeyed).isPresent()) {
        outer.add(node.get());
      }
    }
    List<Directive> around =
        outer.stream().flatMap(it -> obeyed(it.first(), isObeyed).stream()).toList();
    Optional<Node> body = bodyOf(line);
    if (body.isEmpty()) {
      return new Region(directive, lineOf(line), around, List.of(), false, List.of(), List.of());
    }
    Node only = body.get();
    while (only.is(Kind.BLOCK) && only.children().size() == 1) {
      only = only.first();
    }
    return new Region(
        directive,
        lineOf(line),
        around,
        body.get().subtree(Kind.DIRECTIVE).flatMap(it -> obeyed(it, isObeyed).stream()).toList(),
        only.is(Kind.DIRECTED) && obeyed(only.first(), isObeyed).isPresent(),
        loopsOf(body.get(), directive, directive.privateDepth()).stream()
            .filter(loop -> loop.word(3).equals("="))
            .map(loop -> loop.word(2))
            .toList(),
        namesIn(body.get(), outer));
  }

  private Optional<Directive> obeyed(Node line, Predicate<Directive> isObeyed) {
    return Optional.ofNullable(directives.get(line)).filter(isObeyed);
  }

  SourceLine lineOf(Node node) {
    return lines.at(node.start());
  }

  private List<Region.Name> namesIn(Node body, List<Node> outer) {
    Map<String, Region.Name> names = new LinkedHashMap<>();
    for (Node name : body.subtree().filter(node -> node.is(Kind.NAME, Kind.LITERAL)).toList()) {
      Optional<Entity> entity =
          name.isExpression() ? program.names().meaning(name) : Optional.empty();
      boolean isOfThis =
          name.startsWith("this")
              || entity
                  .filter(
                      it ->
                          it.role() == Role.FIELD
                              && !it.first().declaration().isAnyOf("static")
                              && !body.contains(it.first().part()))
                  .isPresent();
      if (isOfThis && program.constraints().cpp() && name.size() == 1) {
        names.put("this", new Region.Name("(*this)", outer.size(), false, false, false));
      } else if (entity
          .filter(it -> hasAddress(it) && !body.contains(it.first().part()))
          .isPresent()) {
        Symbol declared = entity.get().first();
        int outside = (int) outer.stream().takeWhile(it -> !it.contains(declared.part())).count();
        boolean isAutomatic =
            entity.get().isLocal() && !declared.declaration().isAnyOf("static", "extern");
        names.put(
            name.text(),
            new Region.Name(
                name.text(),
                isAutomatic ? outside : outer.size(),
                isAutomatic,
                isOnlyRead(entity.get(), body),
                isPointer(declared)));
      }
    }
    return List.copyOf(names.values());
  }

  private static boolean isPointer(Symbol declared) {
    return declared.node().has(Kind.POINTER)
        && declared.node().startsWith("*")
        && !declared.node().has(Kind.DIMENSION);
  }

  private static boolean isOnlyRead(Entity variable, Node body) {
    Symbol declared = variable.first();
    return !declared.node().has(Kind.DIMENSION)
        && declared
            .declaration()
            .type()
            .filter(type -> type.is(Kind.BUILTIN_TYPE) && !type.startsWith("auto"))
            .isPresent()
        && variable.uses().stream()
            .filter(body::contains)
            .map(use -> SymbolTable.reference(use).parent())
            .allMatch(
                outer ->
                    outer.is(Kind.INDEX)
                        || (isPointer(declared)
                            && (outer.is(Kind.SUBSCRIPT) || outer.startsWith("*")))
                        || (outer.is(Kind.BINARY) && !Call.operatorOf(outer).equals(">>"))
                        || (outer.is(Kind.ASSIGNMENT)
                            && !outer.first().text().equals(variable.name())));
  }

  /** Whether it is a variable whose address and size can be taken. Constants need no mapping. */
  static boolean hasAddress(Entity entity) {
    if (entity.role() != Role.VARIABLE && entity.role() != Role.PARAMETER) {
      return false;
    }
    Symbol symbol = entity.first();
    Declaration declaration = symbol.declaration();
    boolean isConstant =
        !entity.isLocal()
            && declaration.isAnyOf("const", "constexpr")
            && !symbol.node().has(Kind.POINTER);
    boolean isIncomplete =
        declaration.isAnyOf("extern")
            && symbol.node().child(Kind.DIMENSION).filter(it -> it.size() == 2).isPresent();
    return !entity.isMember()
        && !isConstant
        && !isIncomplete
        && !declaration.isTemplate()
        && !ListSlots.isPack(declaration.node());
  }

  /** The simple statements and the conditions of a loop's body. */
  List<ReductionUse.Statement> statementsIn(Node body, Directive directive) {
    Set<String> reduced =
        Set.copyOf(Lists.transform(directive.items("reduction"), Directive::variableOf));
    boolean isHidden =
        body.subtree(Kind.DECLARATOR)
            .anyMatch(
                it ->
                    new Declarator(it)
                        .name()
                        .filter(name -> reduced.contains(name.text()))
                        .isPresent());
    List<ReductionUse.Statement> statements = new ArrayList<>();
    for (Node node :
        body.subtree()
            .filter(
                it ->
                    !isHidden && it.is(Kind.EXPRESSION_STATEMENT, Kind.DECLARATION, Kind.CONDITION))
            .toList()) {
      if (node.find(Kind.BLOCK).isEmpty() && !node.parent().is(Kind.CONDITION)) {
        statements.add(
            new ReductionUse.Statement(
                IntStream.range(0, node.size()).mapToObj(node::word).toList(),
                lineOf(node),
                node.is(Kind.CONDITION),
                node.is(Kind.EXPRESSION_STATEMENT)
                    && node.first().is(Kind.CALL)
                    && (program.constraints().cpp()
                        || program.names().meaning(node.first().first()).isPresent())
                    && !node.word(0).endsWith("printf"),
                node.enclosing(Kind.IF_STATEMENT, Kind.SWITCH_STATEMENT)
                    .filter(body::contains)
                    .isPresent()));
      }
    }
    return statements;
  }
}
