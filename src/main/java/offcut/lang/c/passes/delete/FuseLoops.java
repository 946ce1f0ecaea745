package offcut.lang.c.passes.delete;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.api.Pass;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Moves a loop's body into the loop before it: {@code for (int i…) a[i]++; for (int j…) b[j]++;}
 * becomes {@code for (int i…) { a[i]++; b[i]++; }}.
 */
public final class FuseLoops implements Pass<Program> {
  @Override
  public Stream<Edit> edits(Program program) {
    return program.nodes(Kind.BLOCK).flatMap(block -> fusionsAmong(block.children(), program));
  }

  private static Stream<Edit> fusionsAmong(List<Node> statements, Program program) {
    return Streams.zip(
            statements.stream(),
            statements.stream().skip(1),
            (first, second) -> fuse(first, second, program))
        .flatMap(Optional::stream);
  }

  private static Optional<Edit> fuse(Node first, Node second, Program program) {
    Optional<Entity> kept = counterOf(first, program);
    Optional<Entity> dropped = counterOf(second, program);
    if (kept.isEmpty() || dropped.isEmpty()) {
      return Optional.empty();
    }
    List<Node> uses = dropped.get().uses().stream().filter(second.last()::contains).toList();
    Edit renaming = CodeEdits.editEach(uses, use -> Edit.replace(use, kept.get().name()));
    // Both bodies are written anew, so that the search takes this for a new edit once either has
    // changed.
    String bodies = first.last().text() + "\n" + program.text(second.last(), renaming);
    return Optional.of(
        Edit.replace(Span.of(first.last().start(), second.end()), "{\n" + bodies + "\n}"));
  }

  /** The one variable that a {@code for} declares. */
  private static Optional<Entity> counterOf(Node statement, Program program) {
    if (!statement.is(Kind.LOOP) || !statement.startsWith("for")) {
      return Optional.empty();
    }
    return statement
        .first()
        .child(Kind.DECLARATION)
        .map(program.names()::declaredBy)
        .filter(symbols -> symbols.size() == 1)
        .map(symbols -> symbols.get(0).entity());
  }
}
