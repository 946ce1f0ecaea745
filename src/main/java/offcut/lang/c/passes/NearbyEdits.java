package offcut.lang.c.passes;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.delete.DropOptionalParts;
import offcut.lang.c.passes.delete.HoistExpression;
import offcut.lang.c.passes.delete.ReduceDirectives;
import offcut.lang.c.passes.rewrite.ReduceValues;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/** Small edits of a reduced case. The report lists those that make the failure disappear. */
public final class NearbyEdits {
  private static final Map<String, List<String>> OTHER_TYPES =
      Map.of(
          "__int128", List.of("long"),
          "double", List.of("float", "int"),
          "float", List.of("double", "int"),
          "long", List.of("int"),
          "int", List.of("long", "char"),
          "short", List.of("int"),
          "char", List.of("int"));

  /** A compiler ignores such a line, or takes it for another directive. */
  private static final Pattern NO_CONSTRUCT =
      Pattern.compile(
          "(?m)#\\s*pragma\\s+(omp\\s+(update|data|enter|exit|end|declare\\s*$|variant)|acc\\s+(enter|exit)\\s*$)");

  private NearbyEdits() {}

  /** One list for each kind of change, the most informative kind first. */
  public static List<List<Edit>> byKind(Program program) {
    return Stream.of(
            Stream.concat(fixedBounds(program), constants(program)),
            types(program),
            Stream.concat(
                ReduceDirectives.dropClause(program), ReduceDirectives.simplifyClause(program)),
            DropOptionalParts.specifiers(program),
            Stream.concat(ReduceValues.toConstant(program), new HoistExpression().edits(program)),
            Streams.concat(
                ReduceDirectives.shortenConstruct(program)
                    .filter(
                        edit -> !NO_CONSTRUCT.matcher(program.source().apply(edit).text()).find()),
                program.constraints().runs()
                    ? Stream.empty()
                    : DropOptionalParts.initializers(program),
                ReduceDirectives.drop(program)))
        .map(Stream::toList)
        .toList();
  }

  /** {@code a[n]} becomes {@code a[8]}. */
  private static Stream<Edit> fixedBounds(Program program) {
    return program
        .nodes(Kind.DIMENSION)
        .flatMap(dimension -> dimension.children().stream())
        .filter(bound -> !bound.is(Kind.LITERAL))
        .map(bound -> Edit.replace(bound, "8"));
  }

  /** Replaces an integer by the next one, by 1 and by 0. */
  private static Stream<Edit> constants(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node literal : program.nodes(Kind.LITERAL).toList()) {
      if (literal.text().matches("0|[1-9]\\d{0,8}")) {
        IntStream.of(Integer.parseInt(literal.text()) + 1, 1, 0)
            .distinct()
            .forEach(value -> edits.add(Edit.replace(literal, Integer.toString(value))));
      }
    }
    return edits.stream();
  }

  /** Replaces a built-in type by a similar one, and {@code long double} by {@code double}. */
  private static Stream<Edit> types(Program program) {
    Tokens tokens = program.tokens();
    List<Edit> edits = new ArrayList<>();
    for (int i = 0; i < tokens.count(); i++) {
      if (tokens.spelling(i + 1).equals("main") || tokens.spelling(i - 1).equals("long")) {
        continue;
      }
      if (tokens.spelling(i).equals("long") && OTHER_TYPES.containsKey(tokens.spelling(i + 1))) {
        edits.add(Edit.delete(tokens.start(i), tokens.start(i + 1)));
      } else {
        for (String other : OTHER_TYPES.getOrDefault(tokens.spelling(i), List.of())) {
          edits.add(Edit.replace(tokens.span(i), other));
        }
      }
    }
    return edits.stream();
  }
}
