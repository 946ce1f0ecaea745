package offcut.passes;

import com.google.common.collect.Streams;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.names.Declaration;
import offcut.names.Function;
import offcut.names.Program;
import offcut.names.Role;
import offcut.names.Symbol;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/** Drops the optional parts of declarations. */
final class Drops {
  private Drops() {}

  /** Qualifiers, storage classes, attributes, and keywords that change nothing. */
  static Stream<Edit> specifiers(Program program) {
    Stream<Edit> whole =
        program
            .nodes(
                Kind.SPECIFIER,
                Kind.ATTRIBUTE,
                Kind.ATTRIBUTE_ITEM,
                Kind.ENUM_BASE,
                Kind.TRAILING_RETURN)
            .filter(node -> !node.startsWith("typedef"))
            .map(Removal::of);
    Stream<Edit> typenames =
        program
            .nodes(Kind.NAMED_TYPE)
            .filter(type -> type.startsWith("typename"))
            .map(type -> Edit.hoist(type.first(), type));
    Stream<Edit> voids =
        program
            .functions()
            .flatMap(
                function ->
                    function.parameterList().stream()
                        .filter(list -> function.parameters().isEmpty())
                        .map(
                            list ->
                                function.node().is(Kind.LAMBDA)
                                    ? Edit.delete(list)
                                    : Edit.delete(list.inside().start(), list.inside().end())));
    Stream<Edit> names =
        program
            .symbols(Role.PARAMETER, Role.TEMPLATE_PARAMETER)
            .filter(
                parameter ->
                    parameter.entity().allUses().isEmpty() && mayBeNameless(parameter, program))
            .map(parameter -> Edit.delete(parameter.part()));
    return Streams.concat(whole, typenames, voids, names);
  }

  static Stream<Edit> joinAttributes(Program program) {
    return program
        .nodes(Kind.ATTRIBUTE)
        .flatMap(
            one ->
                one.parent().children(Kind.ATTRIBUTE).stream()
                    .filter(
                        next -> next.firstToken() == one.endToken() && next.startsWith(one.word(0)))
                    .filter(
                        next ->
                            !one.items(Kind.ATTRIBUTE_LIST).isEmpty()
                                && !next.items(Kind.ATTRIBUTE_LIST).isEmpty())
                    .map(
                        next ->
                            Edit.replace(
                                Span.between(one.first().last(), next.first().first()), ", ")));
  }

  static Stream<Edit> initializers(Program program) {
    return program
        .nodes(Kind.INITIALIZER)
        .filter(initializer -> !initializer.parent().parent().parent().is(Kind.CONDITION))
        .map(
            initializer -> {
              Declaration declaration = new Declaration(initializer.parent().parent());
              Edit typed =
                  declaration.hasType("auto")
                      ? Edit.replace(declaration.type().orElseThrow(), "int")
                      : Edit.NONE;
              Stream<Node> needValue =
                  Stream.concat(
                      declaration.specifiers("const", "constexpr").stream(),
                      initializer.parent().children(Kind.POINTER).stream()
                          .filter(pointer -> pointer.startsWith("&")));
              boolean isVariable =
                  declaration.node().is(Kind.DECLARATION)
                      && Function.of(declaration.node()).isEmpty();
              return isVariable
                  ? Edit.delete(initializer).and(typed).and(Removal.of(needValue))
                  : Edit.delete(initializer);
            });
  }

  static Stream<Edit> bases(Program program) {
    return program
        .nodes(Kind.BASE)
        .map(
            base -> {
              Node type = base.parent().parent();
              Stream<Node> initializers =
                  type.subtree(Kind.MEMBER_INITIALIZER)
                      .filter(
                          initializer ->
                              initializer
                                  .first()
                                  .last()
                                  .startsWith(base.last().last().last().word(0)));
              return Removal.of(Stream.concat(Stream.of(base), initializers));
            });
  }

  static Stream<Edit> constraints(Program program) {
    return program.nodes(Kind.CONSTRAINT).map(Edit::delete);
  }

  static Stream<Edit> qualifiers(Program program) {
    return program
        .nodes(Kind.NAME)
        .filter(name -> name.last().start() > name.start())
        .map(
            name ->
                Edit.hoist(name.last(), name.parent().is(Kind.NAMED_TYPE) ? name.parent() : name));
  }

  static Stream<Edit> templateArguments(Program program) {
    return program
        .nodes(Kind.TEMPLATE_ARGUMENTS, Kind.TEMPLATE_HEAD)
        .filter(
            node ->
                node.is(Kind.TEMPLATE_HEAD)
                    ? node.first().children().isEmpty()
                    : node.parent().is(Kind.PART)
                        && (node.children().isEmpty()
                            || !isClassUsedOutsideItself(node.parent(), program)))
        .map(Edit::delete);
  }

  private static boolean isClassUsedOutsideItself(Node part, Program program) {
    return program
        .names()
        .meaning(part)
        .filter(entity -> entity.role() != Role.FUNCTION && entity.uses().contains(part))
        .isPresent();
  }

  /** C before C23 wants a name for each parameter of a definition. */
  private static boolean mayBeNameless(Symbol parameter, Program program) {
    return program.demands().cpp()
        || Function.around(parameter.node()).flatMap(Function::body).isEmpty();
  }
}
