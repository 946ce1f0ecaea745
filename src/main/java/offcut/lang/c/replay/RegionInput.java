package offcut.lang.c.replay;

import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.Clauses;

/**
 * A number or an array of numbers that a region takes from outside, such as {@code n}, {@code
 * v.size()} or the {@code charge} of {@code hits[i].charge}. A replay declares it as a plain
 * variable.
 *
 * @param prefix the expression before its subscripts
 * @param suffix the members after them
 * @param rank how many subscripts it takes
 */
record RegionInput(String name, String prefix, String suffix, int rank, List<Use> uses) {
  /** One use. With fewer subscripts than the rank, it is of the array as a whole. */
  record Use(Node root, Node prefix, List<Node> subscripts, Node whole) {
    static Use from(Node root) {
      Node prefix = withMembers(root);
      List<Node> subscripts = new ArrayList<>();
      Node node = prefix;
      while (continues(node, Kind.SUBSCRIPT) && !node.parent().last().children().isEmpty()) {
        node = node.parent();
        subscripts.add(node.last());
      }
      return new Use(root, prefix, subscripts, withMembers(node));
    }

    private static Node withMembers(Node object) {
      Node node = object;
      while (continues(node, Kind.MEMBER)
          || (node.is(Kind.MEMBER)
              && continues(node, Kind.CALL)
              && node.parent().last().children().isEmpty())) {
        node = node.parent();
      }
      return node;
    }

    private static boolean continues(Node node, Kind by) {
      return node.parent().is(by) && node.parent().first().equals(node);
    }

    Span suffix() {
      return Span.of(Streams.findLast(subscripts.stream()).orElse(prefix).end(), whole.end());
    }

    Node lastName() {
      return Streams.findLast((suffix().start() < whole.end() ? whole : prefix).subtree(Kind.PART))
          .orElse(root);
    }
  }

  /** In the order of their first uses. */
  static List<RegionInput> of(Node region, Program program) {
    ListMultimap<List<String>, Use> byPath = LinkedListMultimap.create();
    region
        .subtree()
        .filter(node -> isFree(node, region, program) && !isListed(node))
        .map(Use::from)
        .forEach(
            use ->
                byPath.put(
                    List.of(use.prefix.spelling(), program.source().text(use.suffix())), use));
    Set<String> taken =
        region.subtree(Kind.PART).map(part -> part.word(0)).collect(toCollection(HashSet::new));
    // A name is free again if all its uses are those of inputs.
    byPath.values().forEach(use -> taken.remove(use.lastName().word(0)));
    region
        .subtree(Kind.DECLARATION)
        .flatMap(it -> program.names().declaredBy(it).stream())
        .forEach(symbol -> taken.add(symbol.entity().name()));

    List<RegionInput> inputs = new ArrayList<>();
    for (List<String> path : byPath.keySet()) {
      List<Use> uses = byPath.get(path);
      String stem = uses.get(0).lastName().word(0);
      String name = stem;
      for (int i = 2; !taken.add(name); i++) {
        name = stem + i;
      }
      int rank =
          uses.stream()
              .mapToInt(use -> Math.max(use.subscripts.size(), declaredRank(use, program)))
              .max()
              .orElseThrow();
      inputs.add(new RegionInput(name, path.get(0), path.get(1), rank, List.copyOf(uses)));
    }
    return inputs;
  }

  private static int declaredRank(Use use, Program program) {
    Optional<Node> declarator =
        program.names().meaning(use.prefix).map(entity -> entity.first().node());
    return declarator
        .map(
            it ->
                it.children(Kind.DIMENSION).size()
                    + (int)
                        it.children(Kind.POINTER).stream()
                            .filter(pointer -> pointer.startsWith("*"))
                            .count())
        .orElse(0);
  }

  /**
   * Whether it is {@code this}, or names a variable that is declared outside the region and is no
   * global constant.
   */
  static boolean isFree(Node node, Node region, Program program) {
    if (node.is(Kind.LITERAL)) {
      return node.startsWith("this");
    }
    return node.is(Kind.NAME)
        && node.isExpression()
        && CodeEdits.refersTo(
            node,
            program,
            entity ->
                entity.role().isValue()
                    && entity.role() != Role.ENUMERATOR
                    && !region.contains(entity.first().part())
                    && (entity.isLocal() || !entity.first().declaration().isAnyOf("constexpr")));
  }

  private static boolean isListed(Node node) {
    return node.enclosing(Kind.CLAUSE).filter(it -> Clauses.listsVariables(it.word(0))).isPresent();
  }

  /** Makes each of its uses one of the plain variable. */
  Edit toPlain() {
    return CodeEdits.editEach(
        uses,
        use ->
            Edit.replace(use.prefix, name)
                .and(Edit.delete(use.suffix().start(), use.suffix().end())));
  }
}
