package offcut.passes;

import java.util.List;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.names.Function;
import offcut.names.Program;
import offcut.names.Role;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/** Deletes one item of a list: an argument, an element, a capture, a member initialiser. */
final class DeleteItem implements Pass {
  @Override
  public Stream<Edit> edits(Program program) {
    Stream<Node> lists =
        program.nodes(
            Kind.ARGUMENTS,
            Kind.TEMPLATE_ARGUMENTS,
            Kind.INIT_LIST,
            Kind.CAPTURES,
            Kind.MEMBER_INITIALIZERS,
            Kind.LAUNCH_CONFIGURATION,
            Kind.REQUIREMENTS);
    Stream<Node> loopParts =
        program
            .nodes(Kind.CONDITION)
            .filter(
                condition ->
                    condition.parent().startsWith("for")
                        && !condition.parent().parent().is(Kind.DIRECTED))
            .flatMap(condition -> condition.children().stream().filter(Node::isExpression));
    return Stream.concat(
            lists
                .filter(list -> !hasFixedLength(list, program))
                .flatMap(list -> list.children().stream()),
            loopParts)
        .map(Removal::of);
  }

  /**
   * Whether the list feeds the parameters of one known function or class, none of them optional.
   */
  private static boolean hasFixedLength(Node list, Program program) {
    Node callee = list.is(Kind.TEMPLATE_ARGUMENTS) ? list.parent() : list.parent().first();
    if (!program.demands().compiles() || callee == list) {
      return false;
    }
    return program
        .names()
        .meaning(callee)
        .filter(
            entity ->
                list.is(Kind.TEMPLATE_ARGUMENTS)
                    ? entity.role() != Role.FUNCTION
                    : entity.role() == Role.FUNCTION && entity.symbols().size() == 1)
        .map(
            entity ->
                list.is(Kind.TEMPLATE_ARGUMENTS)
                    ? entity.first().declaration().templateParameters()
                    : entity.first().function().map(Function::parameters).orElse(List.of()))
        .filter(parameters -> parameters.size() == list.children().size())
        .filter(
            parameters ->
                parameters.stream()
                    .noneMatch(
                        parameter ->
                            parameter.has(Kind.INITIALIZER) || parameter.text().contains("...")))
        .isPresent();
  }
}
