package offcut.lang.c.replay;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import offcut.core.Edit;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.directive.Clauses;
import offcut.lang.replay.Piece;

/**
 * Finds the slots of a piece, and what a replay must leave out of it.
 *
 * <pre>
 * hits[i].charge       charge[i]     the subscripts along a path are those of one array
 * view(i, j)           view[i][j]    and so are the integer arguments of an object
 * energy(cells, i)     energy[i]     a call that cannot stay is an array over the loops' counters
 * Cell &amp;c = cells[i];  (left out)    and so is each number that is reached through an alias
 * </pre>
 *
 * In a piece with no loop, each such expression is a scalar.
 */
final class Slots {
  static final int MOST_SUBSCRIPTS = 4;

  private static final String THREAD = "blockIdx.x * blockDim.x + threadIdx.x";

  /** A replay declares these, or the headers that it needs do. */
  private static final Set<String> RESERVED =
      Tokens.words(
          "main replay done k index time printf exit x y z this operator remove rename div");

  final List<Slot> all = new ArrayList<>();

  /** The declarators of aliases, and the directives that only move data. */
  final List<Node> removed = new ArrayList<>();

  /** The statements that the replay lacks or that leave the piece, with the results in them. */
  final Map<Node, List<Node>> replaced = new LinkedHashMap<>();

  /** The items of clauses that name something foreign. */
  final List<Node> items = new ArrayList<>();

  /** The callees that lose their library's namespace. */
  final List<Node> unqualified = new ArrayList<>();

  private final Program program;
  private final Node code;
  private final Piece.Sort sort;
  private final Outside outside;
  private final Set<Node> objects;
  private final Set<Node> calls;
  private final boolean hasArrays;
  private final Map<String, Slot> byKey = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>(RESERVED);
  private boolean isPossible = true;
  private int conditionals;

  /**
   * Analyses a piece's code.
   *
   * @param objects the expressions and types that a run has shown to be no numbers
   * @param calls the expressions whose arguments it has shown to be no subscripts
   */
  Slots(Program program, Node code, Piece.Sort sort, Set<Node> objects, Set<Node> calls) {
    this.program = program;
    this.code = code;
    this.sort = sort;
    this.objects = objects;
    this.calls = calls;
    outside = new Outside(program, code, sort != Piece.Sort.LAUNCH, objects);
    hasArrays =
        sort == Piece.Sort.REGION || sort == Piece.Sort.LAUNCH || code.find(Kind.LOOP).isPresent();
    walk(code);
    for (Slot slot : byKey.values()) {
      String name = slot.name();
      for (int i = 2; PlainCalls.isMaths(name) || !taken.add(name); i++) {
        name = slot.name() + i;
      }
      all.add(new Slot(name, slot.sort(), slot.path(), slot.rank(), List.copyOf(slot.sites())));
    }
  }

  /** False if the piece needs an object as a whole, as a loop over a container does. */
  boolean isPossible() {
    return isPossible;
  }

  private void walk(Node node) {
    if (node.is(Kind.DIRECTIVE)) {
      directive(node);
    } else if (isForeignType(node)) {
      add(
          Slot.Sort.TYPE,
          "type " + node.spelling(),
          "type",
          new Slot.Site(node, List.of(), List.of(), true));
    } else if (leaves(node)) {
      replace(node, node.is(Kind.RETURN_STATEMENT));
    } else if (node.is(Kind.EXPRESSION_STATEMENT) && outside.isForeign(node.first())) {
      replace(node, false);
    } else if (node.is(Kind.DECLARATOR) && outside.isAlias(node)) {
      removed.add(node);
    } else if (node.is(Kind.DECLARATION)
        && node.has(Kind.DECLARATOR)
        && node.children(Kind.DECLARATOR).stream().allMatch(outside::isAlias)) {
      removed.add(node);
    } else if (node.isExpression() && outside.isForeign(node)) {
      isPossible &= !outside.isObject(node);
      site(node);
    } else {
      if (node.is(Kind.PART)) {
        taken.add(node.word(0));
      } else if (node.is(Kind.CALL)
          && node.first().is(Kind.NAME)
          && outside.calls.isWrappedMaths(node.first())) {
        unqualified.add(node.first());
      }
      node.children().forEach(this::walk);
    }
  }

  /** Whether a node names a type that may be a number, and that is declared outside the piece. */
  private boolean isForeignType(Node node) {
    boolean isCast = node.is(Kind.NAME) && Call.through(node).isPresent();
    if ((!node.is(Kind.NAMED_TYPE) && !isCast)
        || objects.contains(node)
        || node.startsWith("decltype")) {
      return false;
    }
    boolean mentionsOwn = CodeEdits.mentions(node, program, it -> code.contains(it.first().part()));
    return !mentionsOwn
        && program
            .names()
            .meaning(node)
            .map(it -> it.role() == Role.TYPEDEF || it.first().node().is(Kind.TYPE_PARAMETER))
            .orElse(!isCast || node.last().word(0).endsWith("_t"));
  }

  /** Whether a statement jumps out of the piece. */
  private boolean leaves(Node node) {
    if (!node.is(Kind.JUMP) || node.startsWith("goto")) {
      return node.is(Kind.RETURN_STATEMENT);
    }
    return (node.startsWith("break")
            ? node.enclosing(Kind.LOOP, Kind.SWITCH_STATEMENT)
            : node.enclosing(Kind.LOOP))
        .filter(code::contains)
        .isEmpty();
  }

  private void directive(Node line) {
    conditionals += line.word(1).startsWith("if") ? 1 : line.word(1).equals("endif") ? -1 : 0;
    if (!line.has(Kind.CONSTRUCT)) {
      return;
    } else if (new DirectiveRegion(line).name().movesData()) {
      removed.add(line);
      return;
    }
    for (Node clause : line.children(Kind.CLAUSE)) {
      if (Clauses.assumesSurroundings(clause.spelling())) {
        removed.add(clause);
        continue;
      }
      for (Node item : clause.subtree(Kind.CLAUSE_ITEM).toList()) {
        boolean isValue =
            !Clauses.listsVariables(clause.word(0))
                || (item.word(-1).equals(":") && !Clauses.startsWithModifiers(clause.word(0)));
        if (!isValue
            && item.subtree().anyMatch(it -> it.start() == item.start() && outside.isRoot(it))) {
          items.add(item);
        } else {
          walk(item);
        }
      }
    }
  }

  /** Leaves a statement out, and keeps as results the numbers that it hands on. */
  private void replace(Node statement, boolean takesAny) {
    replaced.put(statement, new ArrayList<>());
    statement.children().forEach(value -> findResults(value, statement, takesAny));
  }

  private void findResults(Node value, Node statement, boolean takesAny) {
    boolean isOutside = takesAny ? outside.isObject(value) : outside.isForeign(value);
    if (!value.is(Kind.INIT_LIST) && !isOutside && !outside.isNoNumber(value)) {
      boolean isComputed =
          value.subtree().anyMatch(it -> it.is(Kind.BINARY, Kind.CALL))
              || CodeEdits.mentions(value, program, it -> code.contains(it.first().part()));
      if (takesAny || isComputed) {
        requireNonNull(replaced.get(statement)).add(value);
        add(
            Slot.Sort.RESULT,
            "result " + value.start(),
            "result",
            new Slot.Site(value, countersAt(value), List.of(), false));
        walk(value);
      }
    } else if (value.is(Kind.CALL, Kind.INIT_LIST, Kind.PARENTHESES)) {
      (value.is(Kind.CALL) ? value.last() : value)
          .children()
          .forEach(it -> findResults(it, statement, false));
    } else if (value.is(Kind.ASSIGNMENT)) {
      findResults(value.last(), statement, false);
    }
  }

  private void site(Node node) {
    boolean isInDirective = node.enclosing(Kind.DIRECTIVE).isPresent();
    if (node.is(Kind.NAME) && outside.originOf(node).isEmpty()) {
      boolean isConstant =
          !CodeEdits.refersTo(
                  node, program, it -> it.role().isValue() && it.role() != Role.ENUMERATOR)
              || (CodeEdits.refersTo(node, program, PlainCalls::isConstant)
                  && (node.enclosing(Kind.DIMENSION, Kind.TEMPLATE_ARGUMENTS, Kind.LABEL)
                          .isPresent()
                      || CodeEdits.refersTo(
                          node, program, it -> it.first().declaration().isAnyOf("static"))));
      add(
          isConstant ? Slot.Sort.CONSTANT : Slot.Sort.VARIABLE,
          node.spelling(),
          node.last().word(0),
          new Slot.Site(node, List.of(), List.of(), true));
      return;
    }
    List<Node> subscripts = new ArrayList<>();
    Optional<Node> root = rootOf(node, subscripts);
    boolean isPath =
        root.isPresent()
            && !calls.contains(node)
            && subscripts.stream().noneMatch(outside::isObject);
    // Code that only the failing build has is not run, so what it reads is recorded beforehand.
    boolean isAtEntry =
        (isInDirective || conditionals > 0)
            && isPath
            && subscripts.isEmpty()
            && outside.originOf(root.orElseThrow()).isEmpty();
    if (!isPath || !hasArrays) {
      add(
          Slot.Sort.PATH,
          node.spelling(),
          stemOf(node),
          new Slot.Site(node, countersAt(node), List.of(), isAtEntry));
      return;
    }
    List<String> counters =
        outside.originOf(root.orElseThrow()).map(this::countersAt).orElse(List.of());
    String key = program.text(node, CodeEdits.editEach(subscripts, it -> Edit.replace(it, "_")));
    add(
        Slot.Sort.PATH,
        key.replaceAll("\\s|this->", ""),
        stemOf(node),
        new Slot.Site(node, counters, subscripts, isAtEntry));
    subscripts.forEach(this::walk);
  }

  /** The name that a path starts at. Its subscripts are added to the list, from left to right. */
  private Optional<Node> rootOf(Node node, List<Node> subscripts) {
    if (outside.isRoot(node)) {
      return Optional.of(node);
    }
    boolean isPath =
        node.is(Kind.MEMBER, Kind.SUBSCRIPT, Kind.CALL)
            || (node.is(Kind.PARENTHESES) && node.children().size() == 1)
            || (node.is(Kind.UNARY) && node.startsWith("*"));
    Optional<Node> root = isPath ? rootOf(node.first(), subscripts) : Optional.empty();
    if (node.is(Kind.SUBSCRIPT, Kind.CALL)) {
      List<Node> own = node.last().children();
      // The 0 of view.extent(0) chooses a number, and is no subscript.
      boolean chooses =
          node.is(Kind.CALL)
              && node.first().is(Kind.MEMBER)
              && own.stream().allMatch(it -> it.is(Kind.LITERAL));
      subscripts.addAll(chooses ? List.of() : own);
    }
    return root;
  }

  /** The last name of a path, or else the first in an expression. */
  private static String stemOf(Node node) {
    if (node.is(Kind.MEMBER) && node.last().size() == 1 && node.last().word(0).length() == 1) {
      return stemOf(node.first()) + "_" + node.last().word(0);
    } else if (node.is(Kind.MEMBER, Kind.NAME)) {
      return (node.is(Kind.MEMBER) ? node.last() : node).last().word(0).replaceAll("\\W", "value");
    }
    return node.children().isEmpty() || !node.first().isExpression()
        ? "value"
        : stemOf(node.first());
  }

  /** The counters of the piece's loops around a node, the outermost first. */
  private List<String> countersAt(Node node) {
    List<String> counters = new ArrayList<>();
    for (Node inner = node; inner != code; inner = inner.parent()) {
      if (inner.parent().is(Kind.LOOP) && !inner.is(Kind.CONDITION)) {
        counterOf(inner.parent()).ifPresent(counter -> counters.add(0, counter));
      }
    }
    return counters.isEmpty() && sort == Piece.Sort.LAUNCH ? List.of(THREAD) : counters;
  }

  /** The variable that a {@code for} statement sets first. */
  static Optional<String> counterOf(Node loop) {
    for (int i = 2;
        loop.startsWith("for") && i < loop.size() && !loop.word(i).matches("[;:*]");
        i++) {
      if (loop.word(i).equals("=")) {
        return Optional.of(loop.word(i - 1));
      }
    }
    return Optional.empty();
  }

  private void add(Slot.Sort kind, String key, String stem, Slot.Site site) {
    int rank = site.counters().size() + site.subscripts().size();
    isPossible &= rank <= MOST_SUBSCRIPTS;
    String own = key + " " + rank + site.counters();
    Slot old = byKey.get(own);
    if (old == null || kind == Slot.Sort.CONSTANT) {
      byKey.put(
          own,
          new Slot(
              stem,
              kind,
              pathOf(site.node()),
              rank,
              old == null ? new ArrayList<>() : old.sites()));
    }
    requireNonNull(byKey.get(own)).sites().add(site);
  }

  /** The tokens of an expression or a clause's item, up to its first subscript. */
  static String pathOf(Node node) {
    return node.spelling().replaceFirst(" \\[.*", "").replaceFirst("^(this -> |\\* )", "");
  }
}
