package offcut.lang.c.passes;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingDouble;

import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Markdown;
import offcut.lang.api.SourceChange;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.delete.ReduceDirectives;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;
import offcut.lang.marker.LineMap;

/**
 * Changes of the original that may get round its failure, chosen by what its reduced form still
 * has.
 */
public final class SourceWorkarounds {
  /** A directive that is further before a place is not taken to apply to it. */
  private static final int MOST_LINES_BEFORE = 30;

  private SourceWorkarounds() {}

  /**
   * The narrowest first.
   *
   * @param noOptimising the compiler's attribute for a function that is not to be optimised
   */
  public static List<SourceChange> of(Program original, Program result, String noOptimising) {
    Set<String> clauses =
        result
            .nodes(Kind.CLAUSE)
            .map(clause -> clause.word(0))
            .filter(name -> !name.matches("map|copy\\w*"))
            .collect(toImmutableSet());
    Set<String> words =
        IntStream.range(0, result.tokens().count())
            .mapToObj(result.tokens()::spelling)
            .collect(toImmutableSet());
    Stream<SourceChange> attributes =
        original
            .ownCode()
            .nodes(Kind.ATTRIBUTE, Kind.SPECIFIER)
            .filter(node -> node.text().matches("(?s).*(always_inline|forceinline).*"))
            .map(
                node ->
                    new SourceChange(
                        Edit.replace(node, "__attribute__((noinline))"),
                        "Put `__attribute__((noinline))` in the place of "
                            + Markdown.cell(node.text()),
                        SourceChange.Cost.SPEED));
    // A mapping or a reduction cannot go without making the program wrong.
    Stream<SourceChange> withoutClause =
        original
            .ownCode()
            .nodes(Kind.CLAUSE)
            .filter(clause -> clauses.contains(clause.word(0)) && Clauses.mayGo(clause.word(0)))
            .map(SourceWorkarounds::without);
    // The result keeps the name of the function at fault, or many of those in it.
    Stream<SourceChange> unoptimised =
        original
            .ownCode()
            .functions()
            .filter(
                function ->
                    function.body().isPresent()
                        && function.name().isPresent()
                        && !function.declaration().isTemplate())
            .sorted(comparingDouble(function -> -shareOfNames(function, words)))
            .limit(2)
            .map(function -> withAttribute(function, noOptimising));
    return Streams.concat(attributes.limit(2), withoutClause.limit(2), unoptimised).toList();
  }

  /**
   * For the nearest directive at or before a line, its simpler constructs, each clause gone, and
   * then none.
   */
  public static List<SourceChange> ofDirectives(Program file, int line) {
    LineMap lines = new LineMap(file.source().text(), "");
    Optional<Node> nearest =
        Streams.findLast(
            file.nodes(Kind.CONSTRUCT)
                .filter(
                    it ->
                        Range.closed(line - MOST_LINES_BEFORE, line)
                            .contains(lines.at(it.start()).line())));
    List<SourceChange> changes = new ArrayList<>();
    for (Node construct : nearest.stream().toList()) {
      ConstructName name =
          new ConstructName(
              IntStream.range(0, construct.size()).mapToObj(construct::word).toList());
      name.equivalents()
          .forEach(
              it ->
                  changes.add(
                      SourceChange.shortening(ReduceDirectives.shorten(construct, it), name, it)));
      construct.parent().children(Kind.CLAUSE).stream()
          .filter(it -> Clauses.mayGo(it.word(0)))
          .forEach(it -> changes.add(without(it)));
      SourceChange.droppingDirective(
              Edit.delete(construct.parent()), name, construct.word(-1).equals("acc"))
          .ifPresent(changes::add);
    }
    return changes;
  }

  /** Marks each wanted function's definition as one that device code calls. */
  public static List<SourceChange> compilingForDevice(
      Program file, Predicate<String> isWanted, boolean isOpenAcc) {
    String directive = isOpenAcc ? "#pragma acc routine seq" : "#pragma omp declare target";
    List<SourceChange> changes = new ArrayList<>();
    for (FunctionDecl function : file.functions().filter(it -> it.body().isPresent()).toList()) {
      Node node = function.node();
      Edit edit =
          Edit.replace(
              node,
              directive
                  + "\n"
                  + node.text()
                  + (isOpenAcc ? "" : "\n#pragma omp end declare target"));
      function
          .name()
          .filter(name -> isWanted.test(name.word(name.size() - 1)))
          .ifPresent(
              name -> changes.add(SourceChange.compilingForDevice(edit, name.text(), directive)));
    }
    return changes;
  }

  private static SourceChange without(Node clause) {
    return SourceChange.droppingClause(Removal.of(clause), clause.word(0), clause.text());
  }

  private static double shareOfNames(FunctionDecl function, Set<String> words) {
    List<String> names =
        function.node().subtree(Kind.PART).map(part -> part.word(0)).distinct().toList();
    return names.stream().filter(words::contains).count() / (names.size() + 1.0);
  }

  private static SourceChange withAttribute(FunctionDecl function, String attribute) {
    return new SourceChange(
        Edit.insert(function.node().start(), attribute + " "),
        "Put `" + attribute + "` before " + Markdown.cell(function.name().orElseThrow().text()),
        SourceChange.Cost.SPEED);
  }
}
