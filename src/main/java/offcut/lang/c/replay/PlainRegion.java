package offcut.lang.c.replay;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import offcut.core.Edit;
import offcut.lang.c.analysis.DirectiveRegion;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.MapClauses;

/**
 * A region's text with its inputs as plain variables. Its clauses name them as a whole, and copy
 * both ways, since no data region is around it any more.
 *
 * @param hasPointers whether the arrays are pointers, which need a section in a clause
 */
record PlainRegion(Program program, Node region, List<RecordedInput> inputs, boolean hasPointers) {
  private static final Pattern ASSUMES_DATA =
      Pattern.compile("nowait|async.*|wait.*|depend.*|default \\( present \\)");

  String text() {
    List<Edit> edits = new ArrayList<>();
    List<Node> removed = new ArrayList<>();
    Set<RecordedInput> listed = new HashSet<>();
    inputs.forEach(input -> edits.add(input.input().toPlain()));
    for (Node clause :
        region.subtree(Kind.CLAUSE).filter(it -> Clauses.listsVariables(it.word(0))).toList()) {
      if (region.first().contains(clause) && ASSUMES_DATA.matcher(clause.spelling()).matches()) {
        removed.add(clause);
        continue;
      }
      for (Node item : clause.subtree(Kind.CLAUSE_ITEM).toList()) {
        Optional<Node> root =
            item.subtree()
                .filter(node -> node.is(Kind.NAME, Kind.LITERAL))
                .findFirst()
                .filter(node -> RegionInput.isFree(node, region, program));
        List<RecordedInput> meant = root.map(this::meantBy).orElse(List.of());
        listed.addAll(meant);
        if (!meant.isEmpty()) {
          edits.add(Edit.replace(item, meant.stream().map(this::item).collect(joining(", "))));
        } else if (root.isPresent()) {
          removed.add(item);
        }
      }
    }
    String unmapped =
        inputs.stream()
            .filter(input -> hasPointers && input.isArray() && !listed.contains(input))
            .map(this::item)
            .collect(joining(", "));
    if (!unmapped.isEmpty()
        && region.is(Kind.DIRECTED)
        && new DirectiveRegion(region.first()).offloads()) {
      Node construct = region.first().child(Kind.CONSTRUCT).orElseThrow();
      edits.add(
          Edit.insert(
              construct.end(),
              (region.word(2).equals("acc") ? " copy(" : " map(") + unmapped + ")"));
    }
    String text = program.text(region, Removal.of(removed).and(Edit.all(edits.stream())));
    return MapClauses.widen(text)
        .replaceAll("\\b(present|deviceptr)\\s*\\(", "copy(")
        .replaceAll("\\b(is_device_ptr|has_device_addr)\\s*\\(", "map(")
        .replaceAll("\\bmap\\s*\\(\\s*tofrom\\s*:\\s*", "map(");
  }

  /**
   * The inputs that a clause's item stands for: those of its own path, or else all under its
   * variable.
   */
  private List<RecordedInput> meantBy(Node root) {
    String path = RegionInput.Use.from(root).prefix().spelling();
    return inputs.stream()
        .filter(
            input ->
                input.input().prefix().equals(path)
                    || input.input().prefix().startsWith(path + " "))
        .toList();
  }

  private String item(RecordedInput input) {
    return input.name()
        + (hasPointers && input.isArray() ? "[0:" + input.extents().get(0) + "]" : "");
  }
}
