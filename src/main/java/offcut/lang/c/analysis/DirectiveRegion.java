package offcut.lang.c.analysis;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;

/** A view of an OpenMP or OpenACC directive: where it puts data, and which threads share it. */
public record DirectiveRegion(Node directive) {

  public static List<DirectiveRegion> all(Program program) {
    return program.tree().nodes(Kind.CONSTRUCT).stream()
        .map(construct -> new DirectiveRegion(construct.parent()))
        .toList();
  }

  /** The directives that apply to a node, innermost first. */
  static List<DirectiveRegion> around(Node inner) {
    List<DirectiveRegion> regions = new ArrayList<>();
    for (Node node = inner; !node.isRoot(); node = node.parent()) {
      if (node.is(Kind.DIRECTED)) {
        node.children(Kind.DIRECTIVE).stream()
            .filter(line -> line.has(Kind.CONSTRUCT))
            .map(DirectiveRegion::new)
            .forEach(regions::add);
      }
    }
    return regions;
  }

  /** The directive with its statement, if it has one. */
  public Node extent() {
    return directive.parent().is(Kind.DIRECTED) ? directive.parent() : directive;
  }

  public ConstructName name() {
    return new ConstructName(words().toList());
  }

  /** Whether it is a data directive with no statement, such as {@code target update}. */
  boolean isStandaloneData() {
    return name().movesData() && !directive.parent().is(Kind.DIRECTED);
  }

  public boolean offloads() {
    return !name().movesData()
        && (name().hasAny("target")
            || (directive.word(2).equals("acc") && name().hasAny("parallel", "kernels", "serial")));
  }

  /**
   * Whether it has an {@code in_reduction} that may match no enclosing reduction. A runtime checks
   * that only for a variable that the task writes, so only then would the reference run notice.
   */
  boolean hasUnmatchedReduction(Program program) {
    return directive.children(Kind.CLAUSE).stream()
        .filter(clause -> clause.startsWith("in_reduction"))
        .flatMap(clause -> clause.subtree(Kind.CLAUSE_ITEM))
        .flatMap(item -> item.find(Kind.PART).stream())
        .anyMatch(part -> !hasReduction(program) || !writes(part.word(0)));
  }

  private static boolean hasReduction(Program program) {
    return program
        .nodes(Kind.CLAUSE)
        .anyMatch(clause -> clause.word(0).matches("(task_)?reduction"));
  }

  private boolean writes(String variable) {
    return extent().subtree().anyMatch(node -> isUpdate(node) && isAbout(node, variable));
  }

  private static boolean isUpdate(Node node) {
    return node.is(Kind.ASSIGNMENT, Kind.POSTFIX) || node.startsWith("++") || node.startsWith("--");
  }

  /** Its mapping clauses, or its data-sharing clauses, that apply to a variable. */
  List<String> clausesOn(Entity variable, boolean mapping) {
    List<String> found = new ArrayList<>();
    for (Node clause : directive.children(Kind.CLAUSE)) {
      String name = clause.word(0);
      if (Clauses.listsVariables(name) && Clauses.maps(name) == mapping) {
        found.addAll(
            name.startsWith("default") ? List.of(clause.spelling()) : items(clause, variable));
      }
    }
    return found;
  }

  /** All the list items that name a variable, each prefixed by the construct's name. */
  List<String> itemsOn(Entity variable) {
    String construct = words().collect(joining(" "));
    return directive.children().stream()
        .filter(clause -> Clauses.listsVariables(clause.word(0)))
        .flatMap(clause -> items(clause, variable).stream())
        .map(item -> construct + " " + item)
        .toList();
  }

  /** Spells each item for a variable with its clause's name and modifiers, for comparison. */
  private static List<String> items(Node clause, Entity variable) {
    String head = clause.word(0) + clause.subtree(Kind.MODIFIER).map(Node::spelling).toList();
    return clause
        .subtree(Kind.CLAUSE_ITEM)
        .filter(item -> isAbout(item, variable.name()))
        .map(item -> head + item.spelling())
        .toList();
  }

  /** Whether the first name in a node is the variable, as in {@code a[0:n]} or {@code a += b}. */
  private static boolean isAbout(Node node, String variable) {
    return node.find(Kind.PART).filter(part -> part.startsWith(variable)).isPresent();
  }

  private Stream<String> words() {
    Node construct = directive.child(Kind.CONSTRUCT).orElseThrow();
    return IntStream.range(0, construct.size())
        .mapToObj(construct::word)
        .takeWhile(word -> !word.equals("("))
        .flatMap(word -> ConstructName.spaced(word).stream());
  }
}
