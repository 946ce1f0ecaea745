package offcut.passes;

import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.names.Declaration;
import offcut.names.Function;
import offcut.names.Program;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/** Takes the bodies of functions and classes away. */
final class Bodies {
  private Bodies() {}

  /** Turns a definition into a declaration. */
  static Stream<Edit> drop(Program program) {
    Stream<Edit> functions =
        program
            .nodes(Kind.FUNCTION_BODY)
            .filter(
                body ->
                    Function.of(body.parent()).filter(Bodies::canBeDeclaredOnly).isPresent()
                        && !program.demands().links())
            .map(
                body ->
                    Edit.replace(body, ";")
                        .and(
                            Removal.of(
                                new Declaration(body.parent())
                                    .specifiers("constexpr", "inline").stream())));
    Stream<Edit> classes =
        program
            .nodes(Kind.CLASS_TYPE)
            .filter(
                type ->
                    type.has(Kind.MEMBERS) && type.has(Kind.NAME) && hasNoUsedMember(type, program))
            .map(type -> Edit.delete(type.child(Kind.NAME).orElseThrow().end(), type.end()));
    return Stream.concat(functions, classes);
  }

  static Stream<Edit> empty(Program program) {
    Stream<Edit> functions =
        program
            .functions()
            .flatMap(
                function ->
                    function.body().stream()
                        .map(
                            body ->
                                Edit.replace(
                                    body.inside(),
                                    function.returnsValue()
                                            && !function.isMain()
                                            && program.demands().compiles()
                                        ? nothing(program)
                                        : "")));
    Stream<Edit> others =
        program
            .nodes(Kind.MEMBERS, Kind.INIT_LIST)
            .filter(
                list ->
                    list.children().size() > 1
                        && (list.is(Kind.INIT_LIST)
                            || (list.parent().is(Kind.CLASS_TYPE)
                                && hasNoUsedMember(list.parent(), program))))
            .map(list -> Edit.delete(list.inside()));
    return Stream.concat(functions, others);
  }

  private static String nothing(Program program) {
    return program.demands().cpp() ? "return {};" : "return 0;";
  }

  private static boolean canBeDeclaredOnly(Function function) {
    return !function.deducesReturnType()
        && function.name().filter(name -> name.children().size() == 1).isPresent();
  }

  private static boolean hasNoUsedMember(Node type, Program program) {
    return Slots.membersOf(type, program)
        .flatMap(member -> member.entity().uses().stream())
        .allMatch(use -> type.contains(use) || program.names().meanings(use).size() > 1);
  }
}
