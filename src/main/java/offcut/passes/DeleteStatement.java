package offcut.passes;

import java.util.Arrays;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.names.Function;
import offcut.names.Program;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/** Deletes one statement. */
final class DeleteStatement implements Pass {
  @Override
  public Stream<Edit> edits(Program program) {
    return program
        .nodes(Arrays.stream(Kind.values()).filter(Kind::isStatement).toArray(Kind[]::new))
        .filter(statement -> statement.parent().kind().isStatement())
        .filter(statement -> !program.demands().compiles() || !isFinalReturn(statement))
        .map(Removal::of);
  }

  private static boolean isFinalReturn(Node statement) {
    return statement.is(Kind.RETURN_STATEMENT)
        && statement.parent().last() == statement
        && Function.of(statement.parent().parent().parent())
            .filter(function -> function.returnsValue() && !function.isMain())
            .isPresent();
  }
}
