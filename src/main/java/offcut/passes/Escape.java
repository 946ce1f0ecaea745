package offcut.passes;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.names.Entity;
import offcut.names.Function;
import offcut.names.Program;
import offcut.names.Symbol;
import offcut.syntax.Kind;
import offcut.syntax.Node;

/**
 * Replaces a statement by a call that hands one of its variables to an undefined function. Much
 * code stays only because it keeps a value from being optimised away, and this does that for less.
 */
final class Escape implements Pass {
  private static final Pattern DEVICE_MARK = Pattern.compile("\\b_*(global|device)_*\\b");

  @Override
  public Stream<Edit> edits(Program program) {
    if (program.demands().links()) {
      return Stream.empty();
    }
    String sink = Code.freshName("use", program);
    return program
        .nodes(Kind.EXPRESSION_STATEMENT, Kind.DECLARATION, Kind.LOOP)
        .filter(
            statement ->
                statement.parent().is(Kind.BLOCK)
                    && (statement.is(Kind.LOOP)
                        || Code.mentions(statement, program, entity -> !entity.isLocal())))
        .flatMap(
            statement -> {
              Edit dependents =
                  Edit.all(
                      program.names().declaredBy(statement).stream()
                          .flatMap(
                              symbol -> DeleteWithUses.closure(symbol.entity(), program).stream()));
              return variables(statement, program)
                  .map(variable -> call(sink, variable, statement).and(dependents));
            });
  }

  private static Stream<Symbol> variables(Node statement, Program program) {
    return statement
        .subtree(Kind.PART)
        .flatMap(part -> program.names().meaning(part).stream())
        .filter(
            entity ->
                entity.isLocal()
                    && entity.role().isValue()
                    && !statement.contains(entity.first().part()))
        .distinct()
        .limit(2)
        .map(Entity::first);
  }

  private static Edit call(String sink, Symbol variable, Node statement) {
    boolean isAddress =
        variable.node().has(Kind.DIMENSION)
            || variable
                .node()
                .child(Kind.POINTER)
                .filter(pointer -> pointer.startsWith("*"))
                .isPresent();
    boolean onDevice =
        Function.around(statement).stream()
            .flatMap(function -> function.node().children().stream())
            .anyMatch(
                mark ->
                    mark.is(Kind.SPECIFIER, Kind.ATTRIBUTE)
                        && DEVICE_MARK.matcher(mark.text()).find());
    String declaration =
        (onDevice ? "__attribute__((device)) " : "") + "void " + sink + "(const void *);\n";
    return Edit.insert(Code.topLevelAround(statement).start(), declaration)
        .and(
            Edit.replace(
                statement, sink + (isAddress ? "(" : "(&") + variable.entity().name() + ");"));
  }
}
