package offcut.lang.fortran.passes;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/** Deletes and hoists statements and blocks. */
final class DeleteStatements {
  private DeleteStatements() {}

  /** A loop cannot go without the directive that is on it. */
  static Construct withItsDirective(Construct construct, FortranFile file) {
    return file.parentOf(construct)
        .filter(
            parent ->
                parent.isLoopDirective()
                    && parent.body().size() == 1
                    && construct.head().keyword().equals("do"))
        .orElse(construct);
  }

  /** Declarations go with their uses instead, and {@code implicit none} only with its unit. */
  static Stream<Edit> delete(FortranFile file) {
    Stream<Edit> constructs =
        file.constructs()
            .filter(
                it ->
                    !it.head().is("implicitNone", "ending", "declaration", "typeStart")
                        && !it.isModule())
            .map(it -> new Change(file).delete(withItsDirective(it, file)).edit());
    return Stream.concat(constructs, mainWithoutHeader(file).stream());
  }

  /** Such a main program is no construct: it is all that stands outside the other units. */
  private static Optional<Edit> mainWithoutHeader(FortranFile file) {
    List<Construct> outside = file.top().stream().filter(it -> !it.isUnit()).toList();
    if (outside.size() == file.top().size()
        || outside.stream().noneMatch(it -> it.head().is("ending"))) {
      return Optional.empty();
    }
    Change change = new Change(file);
    outside.forEach(change::delete);
    return Optional.of(change.edit());
  }

  /** Keeps only the body of a block or a directive, or one branch of that. */
  static Stream<Edit> hoist(FortranFile file) {
    List<Edit> edits = new ArrayList<>();
    for (Construct block :
        file.constructs()
            .filter(it -> it.head().is("blockStart", "directive") && !it.body().isEmpty())
            .toList()) {
      List<Construct> body = block.body();
      for (int first = 0; first < body.size(); first++) {
        List<Construct> branch =
            body.stream().skip(first).takeWhile(it -> !it.head().is("divider")).toList();
        if (!branch.isEmpty() && (first == 0 || body.get(first - 1).head().is("divider"))) {
          Set<Statement> kept =
              branch.stream().flatMap(Construct::statements).collect(toImmutableSet());
          Change change = new Change(file);
          block.statements().filter(statement -> !kept.contains(statement)).forEach(change::delete);
          edits.add(change.edit());
        }
      }
    }
    for (Statement statement : file.statements()) {
      statement
          .body()
          .child("action")
          .ifPresent(
              action ->
                  edits.add(
                      new Change(file)
                          .replace(statement, statement.body().first(), action.first(), List.of())
                          .edit()));
    }
    return edits.stream();
  }

  /** For what no other pass understands: each token, and each pair of neighbours. */
  static Stream<Edit> tokens(FortranFile file) {
    return file.statements().stream()
        .filter(statement -> !statement.is("implicitNone", "ending", "directive"))
        .flatMap(
            statement ->
                IntStream.range(0, statement.tokens().size())
                    .boxed()
                    .flatMap(
                        i ->
                            Stream.of(i + 1, i + 2)
                                .filter(end -> end <= statement.tokens().size())
                                .map(
                                    end ->
                                        new Change(file)
                                            .replace(statement, i, end, List.of())
                                            .edit())));
  }
}
