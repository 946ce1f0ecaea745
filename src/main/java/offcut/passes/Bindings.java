package offcut.passes;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.names.Entity;
import offcut.names.Names;
import offcut.names.Program;
import offcut.names.Role;
import offcut.names.Symbol;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/** What the parameters of a function or template stand for at one of its uses. */
final class Bindings {
  private final Program program;
  private final List<Edit> edits = new ArrayList<>();
  private final Set<Entity> bound = new HashSet<>();

  Bindings(Program program) {
    this.program = program;
  }

  /** The template parameters of a symbol, and of the class round it, as a use spells them. */
  static Bindings at(Node use, Symbol symbol, Program program) {
    Bindings bindings = new Bindings(program).template(symbol, use);
    int index = use.parent().children().indexOf(use);
    if (index > 0) {
      symbol.declaration().owner().stream()
          .flatMap(owner -> program.names().declaredBy(owner.parent()).stream())
          .forEach(owner -> bindings.template(owner, use.parent().children().get(index - 1)));
    }
    return bindings;
  }

  Bindings template(Symbol symbol, Node use) {
    List<Node> arguments = use.items(Kind.TEMPLATE_ARGUMENTS);
    if (symbol.isSpecialization()) {
      Streams.forEachPair(
          symbol.part().items(Kind.TEMPLATE_ARGUMENTS).stream(), arguments.stream(), this::unify);
      return this;
    }
    if (!use.has(Kind.TEMPLATE_ARGUMENTS)) {
      return this;
    }
    // The defaults may stand on an earlier declaration.
    Stream<Node> defaults =
        symbol.entity().first().declaration().templateParameters().stream()
            .skip(arguments.size())
            .takeWhile(parameter -> symbol.entity().first().part() != symbol.part())
            .flatMap(parameter -> parameter.items(Kind.INITIALIZER).stream());
    return positional(
        symbol.declaration().templateParameters(),
        Stream.concat(arguments.stream(), defaults).toList());
  }

  /** Binds each parameter to the argument in its position, or else to its default. */
  Bindings positional(List<Node> parameters, List<Node> arguments) {
    for (int i = 0; i < parameters.size(); i++) {
      Optional<Node> value =
          i < arguments.size()
              ? Optional.of(arguments.get(i))
              : parameters.get(i).items(Kind.INITIALIZER).stream().findFirst();
      Optional<Entity> entity = Slots.entityOf(parameters.get(i), program);
      if (value.isPresent() && entity.isPresent()) {
        bind(
            entity.get(),
            value.get(),
            i < arguments.size() ? value.get().text() : text(value.get()));
      }
    }
    return this;
  }

  /** Stands in for the template parameters that a use left to be deduced. */
  Bindings orElse(List<Node> parameters, String guess) {
    parameters.stream()
        .flatMap(parameter -> Slots.entityOf(parameter, program).stream())
        .filter(bound::add)
        .forEach(entity -> edits.add(Code.replaceUses(entity, guess)));
    return this;
  }

  Bindings and(Edit edit) {
    edits.add(edit);
    return this;
  }

  String text(Span span) {
    return program.text(span, Edit.all(edits.stream()));
  }

  private void unify(Node pattern, Node actual) {
    Optional<Entity> parameter =
        program.names().meaning(pattern).filter(entity -> entity.role() == Role.TEMPLATE_PARAMETER);
    if (parameter.isPresent()) {
      bind(parameter.get(), actual, actual.text());
    } else {
      Streams.forEachPair(pattern.children().stream(), actual.children().stream(), this::unify);
    }
  }

  private void bind(Entity parameter, Node value, String text) {
    if (bound.add(parameter)) {
      parameter
          .allUses()
          .forEach(
              use ->
                  edits.add(Code.replaceUse(use, Code.fitted(text, value, Names.reference(use)))));
    }
  }
}
