package offcut.passes;

import java.util.List;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.names.Program;
import offcut.names.Role;
import offcut.names.Symbol;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/** Puts the type that a typedef or alias stands for in the place of its uses. */
final class InlineAlias implements Pass {
  @Override
  public Stream<Edit> edits(Program program) {
    return program
        .symbols(Role.TYPEDEF)
        .filter(alias -> !alias.entity().uses().isEmpty())
        .flatMap(
            alias -> {
              List<Node> uses = alias.entity().uses();
              List<Edit> each = uses.stream().map(use -> inline(alias, use, program)).toList();
              Stream<Edit> all =
                  Stream.of(
                      Edit.all(each.stream())
                          .and(
                              Removal.of(
                                  alias.declaration().definesType()
                                      ? alias.declaration().node()
                                      : alias.extent())));
              // One use of a member may be all that keeps its class, and several classes may have
              // the member.
              boolean singly = alias.entity().isMember() || alias.declaration().isTemplate();
              return singly && uses.size() <= 8 ? Stream.concat(all, each.stream()) : all;
            });
  }

  private static Edit inline(Symbol alias, Node use, Program program) {
    Bindings bindings = Bindings.at(use, alias, program);
    return alias.node().is(Kind.ALIAS)
        ? Code.replaceUse(use, bindings.text(alias.node().last()))
        : Code.retype(use, alias, bindings);
  }
}
