package offcut.lang.c;

import java.util.List;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.delete.ReduceDirectives;

/** Lets another language use the passes on the constructs and clauses of OpenMP and OpenACC. */
public enum DirectiveEdits {
  DROP_CLAUSE,
  DROP_CLAUSE_ITEM,
  SIMPLIFY_CLAUSE,
  SHORTEN_CONSTRUCT;

  /** The simpler forms of a directive, such as {@code omp parallel for private(a)}. */
  public List<String> on(String directive) {
    String prefix = "#pragma ";
    Program program =
        new Program(Source.of(prefix + directive + "\n;"), new Constraints(false, true, false));
    Stream<Edit> edits =
        switch (this) {
          case DROP_CLAUSE -> ReduceDirectives.dropClause(program);
          case DROP_CLAUSE_ITEM -> ReduceDirectives.dropClauseItem(program);
          case SIMPLIFY_CLAUSE -> ReduceDirectives.simplifyClause(program);
          case SHORTEN_CONSTRUCT -> ReduceDirectives.shortenConstruct(program);
        };
    return edits
        .map(
            edit ->
                program
                    .source()
                    .apply(edit)
                    .text()
                    .lines()
                    .findFirst()
                    .orElseThrow()
                    .substring(prefix.length()))
        .distinct()
        .toList();
  }
}
