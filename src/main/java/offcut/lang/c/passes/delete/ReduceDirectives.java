package offcut.lang.c.passes.delete;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.ConstructName;

/** Simplifies OpenMP and OpenACC directives, other preprocessor lines, and kernel launches. */
public final class ReduceDirectives {

  private ReduceDirectives() {}

  /** Deletes a directive. Conditionals and macro definitions have passes of their own. */
  public static Stream<Edit> drop(Program program) {
    return program
        .nodes(Kind.DIRECTIVE)
        .filter(line -> !ReduceConditionals.isConditional(line) && !line.word(1).equals("define"))
        .map(Edit::delete);
  }

  public static Stream<Edit> dropClause(Program program) {
    return program.nodes(Kind.CLAUSE).map(Removal::of);
  }

  /** {@code private(a, b)} becomes {@code private(b)}. */
  public static Stream<Edit> dropClauseItem(Program program) {
    return program
        .nodes(Kind.CLAUSE_ITEM)
        .filter(item -> item.parent().children(Kind.CLAUSE_ITEM).size() > 1)
        .map(Removal::of);
  }

  /** {@code map(to: a[0:n])} becomes {@code map(a[0:n])} or {@code map(to: a[:n])}. */
  public static Stream<Edit> simplifyClause(Program program) {
    Stream<Edit> modifiers = program.nodes(Kind.MODIFIER).map(Removal::of);
    Stream<Edit> bounds =
        program
            .nodes(Kind.INDEX)
            .filter(index -> index.enclosing(Kind.CLAUSE_ITEM).isPresent())
            .flatMap(index -> index.children().stream())
            .filter(bound -> bound.wordAfter().equals(":") || bound.word(-1).equals(":"))
            .map(Edit::delete);
    return Stream.concat(modifiers, bounds);
  }

  /**
   * Keeps a run of a combined construct's words, or all but one: {@code target teams num_teams(2)}
   * becomes {@code target} or {@code teams num_teams(2)}.
   */
  public static Stream<Edit> shortenConstruct(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node construct : program.nodes(Kind.CONSTRUCT).toList()) {
      if (construct.children().isEmpty()) {
        List<String> words =
            IntStream.range(0, construct.size()).mapToObj(construct::word).toList();
        new ConstructName(words).shortenings().forEach(form -> edits.add(shorten(construct, form)));
      }
    }
    return edits.stream();
  }

  public static Edit shorten(Node construct, ConstructName.Shortening form) {
    Stream<Node> clauses = construct.parent().children(Kind.CLAUSE).stream();
    return Edit.all(
            form.words().stream().map(place -> Edit.delete(CodeEdits.token(construct, place))))
        .and(Removal.of(clauses.filter(clause -> form.clauses().contains(clause.word(0)))));
  }

  /** Drops {@code declare target} or {@code begin declare variant} with its {@code end}. */
  public static Stream<Edit> dropPair(Program program) {
    Deque<Node> open = new ArrayDeque<>();
    Stream.Builder<Edit> edits = Stream.builder();
    for (Node construct : program.tree().nodes(Kind.CONSTRUCT)) {
      Node line = construct.parent();
      if (construct.startsWith("end") && !open.isEmpty()) {
        Node begin = open.pop();
        edits
            .add(Edit.delete(begin).and(Edit.delete(line)))
            .add(Edit.delete(begin.start(), line.end()));
      } else if (construct.startsWith("begin")
          || line.text().matches("(?s).*declare(\\s+|_)target\\s*")) {
        open.push(line);
      }
    }
    return edits.build();
  }

  /** {@code k<<<1, 1>>>(x)} becomes {@code k(x)}, and {@code k} loses its {@code __global__}. */
  public static Stream<Edit> launchToCall(Program program) {
    return program.nodes(Kind.LAUNCH).map(launch -> toCall(launch, program));
  }

  private static Edit toCall(Node launch, Program program) {
    Stream<Node> global =
        program.names().meaning(launch.first()).stream()
            .flatMap(kernel -> kernel.symbols().stream())
            .flatMap(symbol -> symbol.declaration().attributes("global").stream());
    return Edit.delete(launch.child(Kind.LAUNCH_CONFIGURATION).orElseThrow())
        .and(Removal.of(global));
  }
}
