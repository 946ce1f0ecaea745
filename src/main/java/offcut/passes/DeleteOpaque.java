package offcut.passes;

import offcut.core.Edit;
import com.google.common.collect.Iterables;
import offcut.syntax.Kind;
import java.util.List;
import offcut.syntax.Node;
import offcut.names.Program;
import java.util.stream.Stream;
/** Deletes runs of tokens and groups from code that the grammar does not cover. */
final class DeleteOpaque implements Pass {
  @Override
  public Stream<Edit> edits(Program program) {
    return program.nodes(Kind.OPAQUE)
        .filter(opaque -> !opaque.parent().is(Kind.DIRECTIVE) || !opaque.word(-1).equals("include"))
        .flatMap(opaque -> {
          List<Node> items = opaque.children();
          boolean isGroup = opaque.parent().is(Kind.OPAQUE) && items.size() > 1;
          List<Node> inner = isGroup ? items.subList(1, items.size() - 1) : items;
          Stream<Edit> runs = Stream.concat(Stream.of(inner), DeleteRun.runs(inner, 1))
              .filter(run -> !run.isEmpty())
              .map(run -> Edit.delete(run.get(0).start(), Iterables.getLast(run).end()));
          return isGroup ? Stream.concat(runs, Stream.of(Edit.hoist(opaque.inside(), opaque))) : runs;
        });
  }
}
