package offcut.lang.c.replay;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.core.Text;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.MapClauses;

/**
 * The code of a piece with its slots as plain variables. Its clauses name those as a whole, and
 * copy both ways, since no data region is around it any more.
 *
 * @param hasPointers whether the arrays are pointers, which need a section in a clause
 */
record PlainCode(CPiece piece, Variables variables, boolean hasPointers) {
  String text() {
    Slots slots = piece.slots();
    Node code = piece.code();
    Edit uses = uses();
    List<Edit> edits = new ArrayList<>();
    List<Node> removed = new ArrayList<>(slots.removed);
    for (Node item : slots.items) {
      List<Integer> meant = meantBy(item);
      if (meant.isEmpty()) {
        removed.add(item);
      } else {
        edits.add(Edit.replace(item, itemsOf(meant)));
      }
    }
    for (Node construct : code.subtree(Kind.CONSTRUCT).toList()) {
      DirectiveRegion region = new DirectiveRegion(construct.parent());
      if (region.offloads()) {
        edits.add(
            Edit.insert(
                construct.end(), mapping(region.extent(), construct.word(-1).equals("acc"))));
      }
    }
    boolean jumps = false;
    for (Map.Entry<Node, List<Node>> statement : slots.replaced.entrySet()) {
      Node node = statement.getKey();
      boolean leaves = !node.is(Kind.EXPRESSION_STATEMENT) && node != code && node != code.last();
      jumps |= leaves && !piece.harness().isKernel();
      List<String> parts = new ArrayList<>();
      statement
          .getValue()
          .forEach(
              value ->
                  parts.add(resultOf(value) + " = " + piece.program().text(value, uses) + ";"));
      parts.addAll(
          leaves ? List.of(piece.harness().isKernel() ? "return;" : "goto done;") : List.of());
      boolean needsBraces = parts.size() != 1 && !node.parent().is(Kind.BLOCK);
      edits.add(
          Edit.replace(
              node, needsBraces ? "{" + String.join(" ", parts) + "}" : String.join(" ", parts)));
    }
    Edit all = Removal.of(removed).and(Edit.all(edits.stream())).and(uses);
    String text = Text.withoutLineMarkers(piece.program().text(code, all));
    return inHarness(MapClauses.selfContainedIn(jumps ? "{ " + text + "\ndone:;\n}" : text));
  }

  private String inHarness(String text) {
    return switch (piece.harness()) {
      case OPENMP -> "#pragma omp target" + mapping(piece.code(), false) + "\n" + text;
      case OPENACC -> "#pragma acc serial" + mapping(piece.code(), true) + "\n" + text;
      default -> text;
    };
  }

  /** Puts each slot in the place of the expressions that it stands for. */
  private Edit uses() {
    List<Edit> edits = new ArrayList<>();
    List<Slot> slots = piece.slots().all;
    for (int i = 0; i < slots.size(); i++) {
      for (Slot.Site site : slots.get(i).sites()) {
        Node node = site.node();
        switch (slots.get(i).sort()) {
          case TYPE ->
              edits.add(
                  Edit.replace(
                      node,
                      node.is(Kind.NAME) ? "(" + variables.type(i) + ")" : variables.type(i)));
          case CONSTANT -> edits.add(Edit.replace(node, constant(i)));
          case VARIABLE, PATH -> edits.add(use(i, site));
          case RESULT -> {}
        }
      }
    }
    piece
        .slots()
        .unqualified
        .forEach(callee -> edits.add(Edit.delete(callee.start(), callee.last().start())));
    return Edit.all(edits.stream());
  }

  private String constant(int slot) {
    String value = variables.value(slot);
    String typed =
        variables.type(slot).equals("int") ? value : "(" + variables.type(slot) + ")" + value;
    return typed.matches("\\d+") ? typed : "(" + typed + ")";
  }

  /** Rewrites all of an expression but its subscripts, which have edits of their own. */
  private Edit use(int slot, Slot.Site site) {
    List<Edit> edits = new ArrayList<>();
    String pending = counted(slot, site);
    int position = site.node().start();
    int dimension = site.counters().size();
    for (Node subscript : site.subscripts()) {
      String shift = shiftOf(slot, dimension++);
      edits.add(
          Edit.replace(
              Span.of(position, subscript.start()), pending + (shift.isEmpty() ? "[" : "[(")));
      pending = (shift.isEmpty() ? "" : ")") + shift + "]";
      position = subscript.end();
    }
    edits.add(Edit.replace(Span.of(position, site.node().end()), pending));
    return Edit.all(edits.stream());
  }

  /** A slot's name, with a site's counters as its first subscripts. */
  private String counted(int slot, Slot.Site site) {
    StringBuilder out = new StringBuilder(variables.name(slot));
    for (int i = 0; i < site.counters().size(); i++) {
      String counter = site.counters().get(i);
      List<Integer> plain =
          variables.where(
              other ->
                  piece.slots().all.get(other).path().equals(counter) && !variables.isArray(other));
      out.append(
          "["
              + (plain.isEmpty() ? counter : variables.name(plain.get(0)))
              + shiftOf(slot, i)
              + "]");
    }
    return out.toString();
  }

  private String shiftOf(int slot, int dimension) {
    int least = variables.box(slot).lower().get(dimension);
    return least == 0 ? "" : " + " + -least;
  }

  private String resultOf(Node value) {
    List<Slot> slots = piece.slots().all;
    for (int slot : variables.where(i -> slots.get(i).sort() == Slot.Sort.RESULT)) {
      for (Slot.Site site : slots.get(slot).sites()) {
        if (site.node() == value) {
          return counted(slot, site);
        }
      }
    }
    throw new IllegalArgumentException("no result: " + value);
  }

  /** The slots that a clause's item stands for: those of its own path, and all under that. */
  private List<Integer> meantBy(Node item) {
    String path = Slots.pathOf(item);
    return variables.where(
        i -> {
          Slot slot = piece.slots().all.get(i);
          return slot.sort() != Slot.Sort.RESULT && (slot.path() + " ").startsWith(path + " ");
        });
  }

  /** The clause for what a region uses, and neither its own clauses nor the default would copy. */
  private String mapping(Node region, boolean isOpenAcc) {
    Set<Integer> listed = new HashSet<>();
    piece.slots().items.stream()
        .filter(item -> region.is(Kind.DIRECTED) && region.first().contains(item))
        .forEach(item -> listed.addAll(meantBy(item)));
    Set<Integer> outputs = piece.outputs();
    List<Integer> unmapped =
        variables.where(
            i -> {
              Slot slot = piece.slots().all.get(i);
              boolean isShared =
                  slot.sort() != Slot.Sort.VARIABLE || piece.harness() != CPiece.Harness.HOST;
              return !listed.contains(i)
                  && slot.sites().stream().anyMatch(site -> region.contains(site.node()))
                  && (variables.isArray(i) ? hasPointers : isShared && outputs.contains(i));
            });
    return unmapped.isEmpty() ? "" : (isOpenAcc ? " copy(" : " map(") + itemsOf(unmapped) + ")";
  }

  private String itemsOf(List<Integer> slots) {
    return slots.stream()
        .map(
            i ->
                variables.name(i)
                    + (hasPointers && variables.isArray(i)
                        ? "[0:" + variables.box(i).extent(0) + "]"
                        : ""))
        .collect(joining(", "));
  }
}
