package offcut.passes;

import offcut.names.Declaration;
import offcut.core.Edit;
import offcut.syntax.Kind;
import java.util.List;
import offcut.names.Names;
import offcut.syntax.Node;
import java.util.Optional;
import offcut.names.Program;
import offcut.names.Role;
import offcut.core.Span;
import java.util.stream.Stream;
import offcut.names.Symbol;
import static java.util.stream.Collectors.joining;
/** Puts the type that a typedef or alias stands for in the place of its uses. */
final class InlineAlias implements Pass {
  @Override
  public Stream<Edit> edits(Program program) {
    return program.symbols(Role.TYPEDEF).filter(alias -> !alias.entity().uses().isEmpty()).flatMap(alias -> {
      List<Node> uses = alias.entity().uses();
      List<Edit> each = uses.stream().map(use -> inline(alias, use, program)).toList();
      Stream<Edit> all = Stream.of(Edit.all(each.stream()).and(Removal.of(alias.declaration().definesType() ? alias.declaration().node() : alias.extent())));
      // One use of a member may be all that keeps its class, and several classes may have the member.
      boolean singly = alias.entity().isMember() || alias.declaration().isTemplate();
      return singly && uses.size() <= 8 ? Stream.concat(all, each.stream()) : all;
    });
  }

  private static Edit inline(Symbol alias, Node use, Program program) {
    Bindings bindings = Bindings.at(use, alias, program);
    if (alias.node().is(Kind.ALIAS)) {
      return Code.replaceUse(use, bindings.text(alias.node().last()));
    }
    Declaration declaration = alias.declaration();
    Node first = declaration.node().child(Kind.DECLARATOR).orElseThrow();
    bindings.and(Removal.of(declaration.specifiers("typedef", "__extension__").stream())).and(Edit.delete(alias.part()));
    List<Node> dimensions = alias.node().children(Kind.DIMENSION);
    Optional<Node> declared = Names.reference(use).parent().child(Kind.DECLARATOR).filter(declarator -> !dimensions.isEmpty());
    Edit suffix = Edit.NONE;
    if (declared.isPresent()) {
      // The dimensions of an array go after the name that is declared with it.
      suffix = Edit.insert(declared.get().child(Kind.INITIALIZER).map(Node::start).orElse(declared.get().end()), dimensions.stream().map(bindings::text).collect(joining()));
      bindings.and(Removal.of(dimensions.stream()));
    }
    String type = bindings.text(Span.of(declaration.node().start(), first.start())) + bindings.text(alias.node());
    return Code.replaceUse(use, type.strip()).and(suffix);
  }
}
