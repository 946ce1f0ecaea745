package offcut.lang.c.passes;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Comparator.comparingDouble;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Markdown;
import offcut.lang.api.SourceChange;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;

/**
 * Changes of the original that may get round its failure, chosen by what its reduced form still
 * has.
 */
public final class SourceWorkarounds {
  private static final Pattern ONLY_TUNES =
      Pattern.compile(
          "schedule|dist_schedule|collapse|num_\\w+|thread_limit|vector_length|simdlen|proc_bind|nowait|tile|grainsize");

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
                        false));
    // A mapping or a reduction cannot go without making the program wrong.
    Stream<SourceChange> withoutClause =
        original
            .ownCode()
            .nodes(Kind.CLAUSE)
            .filter(
                clause ->
                    clauses.contains(clause.word(0))
                        && !clause.word(0).matches(".*(reduction|private)"))
            .map(
                clause ->
                    new SourceChange(
                        Removal.of(clause),
                        "Remove the clause " + Markdown.cell(clause.text()),
                        !ONLY_TUNES.matcher(clause.word(0)).matches()));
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

  private static double shareOfNames(FunctionDecl function, Set<String> words) {
    List<String> names =
        function.node().subtree(Kind.PART).map(part -> part.word(0)).distinct().toList();
    return names.stream().filter(words::contains).count() / (names.size() + 1.0);
  }

  private static SourceChange withAttribute(FunctionDecl function, String attribute) {
    return new SourceChange(
        Edit.insert(function.node().start(), attribute + " "),
        "Put `" + attribute + "` before " + Markdown.cell(function.name().orElseThrow().text()),
        false);
  }
}
