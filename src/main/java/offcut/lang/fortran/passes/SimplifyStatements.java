package offcut.lang.fortran.passes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import offcut.lang.directive.Clauses;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.syntax.ClauseList;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Passes within one statement. */
final class SimplifyStatements {
  /** From a longer expression, operands are dropped one by one. */
  private static final int MOST_HOISTED_OPERANDS = 4;

  private SimplifyStatements() {}

  /** The changes for each phrase of these rules. */
  static Stream<Change> each(
      FortranProgram program,
      BiFunction<Statement, Phrase, Stream<Change>> changes,
      String... rules) {
    return program.file().statements().stream()
        .flatMap(
            statement ->
                statement.tree().all(rules).flatMap(phrase -> changes.apply(statement, phrase)));
  }

  /** An argument, a bound, an item of a list or a loop's step. */
  static Stream<Change> deleteItem(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Statement statement : file.statements()) {
      if (statement.is("directive", "unitStart")) {
        continue;
      }
      boolean isComponent =
          file.parentOf(file.constructOf(statement))
              .filter(it -> it.head().is("typeStart"))
              .isPresent();
      if (isComponent || statement.is("use", "attributeStatement")) {
        statement
            .items()
            .forEach(item -> changes.add(new Change(file).removeItem(statement, item)));
      }
      for (Phrase list :
          statement.tree().all("arguments", "arrayConstructor", "tail", "launch").toList()) {
        list.children().stream()
            .filter(item -> item.is("argument", "expression"))
            .forEach(item -> changes.add(new Change(file).removeItem(statement, item)));
      }
      statement
          .tree()
          .all("argument")
          .flatMap(argument -> argument.children().stream())
          .filter(
              it ->
                  statement.word(it.end()).equals(":")
                      || statement.word(it.first() - 1).equals(":"))
          .forEach(bound -> changes.add(new Change(file).remove(statement, bound)));
      List<Phrase> bounds =
          statement.is("blockStart") ? statement.body().children("expression") : List.of();
      if (bounds.size() == 3) {
        changes.add(new Change(file).removeItem(statement, bounds.get(2)));
      }
    }
    return changes.stream();
  }

  /**
   * An expression loses an operand or becomes one, a call or parentheses become one of their
   * arguments, and a reference loses its last component or its subscripts.
   */
  static Stream<Change> hoistExpression(FortranProgram program) {
    FortranFile file = program.file();
    return each(
        program,
        (statement, phrase) -> {
          List<Change> changes = new ArrayList<>();
          List<Phrase> operands = phrase.children("operand");
          for (int i = 0; operands.size() > 1 && i < operands.size(); i++) {
            if (operands.size() <= MOST_HOISTED_OPERANDS) {
              changes.add(new Change(file).hoist(statement, operands.get(i), phrase));
            }
            changes.add(
                i == 0
                    ? new Change(file).remove(statement, phrase.first(), operands.get(1).first())
                    : new Change(file)
                        .remove(statement, operands.get(i - 1).end(), operands.get(i).end()));
          }
          if (phrase.is("operand")) {
            Phrase value = phrase.children().get(0);
            changes.add(new Change(file).hoist(statement, value, phrase));
            (value.is("reference") ? value.child("arguments") : Optional.of(value))
                .stream()
                    .flatMap(
                        list -> list.children().stream().filter(it -> it.is("argument")).limit(3))
                    .forEach(
                        argument ->
                            changes.add(new Change(file).hoist(statement, argument, phrase)));
          } else if (phrase.is("reference") && phrase.children().size() > 1) {
            Phrase before = phrase.children().get(phrase.children().size() - 2);
            changes.add(new Change(file).remove(statement, before.end(), phrase.end()));
          }
          return changes.stream();
        },
        "expression",
        "operand",
        "reference");
  }

  static Stream<Change> toConstant(FortranProgram program) {
    return each(
        program,
        (statement, it) -> {
          String before = statement.word(it.first() - 2);
          if (statement.is("unitStart", "use", "attributeStatement", "typeStart")
              || Set.of("intent", "type", "class").contains(before)
              || statement.isKeywordAt(it.first())
              || isListedVariable(statement, it)) {
            return Stream.empty();
          }
          boolean isCondition =
              statement.word(it.first() - 1).equals("(")
                  && Set.of("if", "elseif", "while").contains(before);
          return Stream.of(
              new Change(program.file())
                  .replace(statement, it, List.of(isCondition ? ".true." : "1")));
        },
        "expression");
  }

  /** Whether an expression is an item of a clause such as {@code map}, or one of its modifiers. */
  private static boolean isListedVariable(Statement statement, Phrase expression) {
    Optional<Phrase> clause = statement.body().around(expression.first(), "clause");
    return clause.isPresent()
        && Clauses.listsVariables(statement.word(clause.get().first()))
        && statement.nameAt(expression.first()).isPresent()
        && clause
            .get()
            .around(expression.first(), "arguments")
            .filter(list -> list.first() == clause.get().first() + 1)
            .isPresent();
  }

  /** {@code do concurrent (i = 1:n, j = 1:m) local(t)} becomes {@code do i = 1, n}. */
  static Stream<Change> toCountedLoop(FortranProgram program) {
    List<Change> changes = new ArrayList<>();
    for (Statement loop : program.file().statements()) {
      Optional<Phrase> word =
          loop.body().child("name").filter(it -> loop.spelling(it).equals("concurrent"));
      for (Phrase index :
          word.flatMap(any -> loop.body().child("arguments"))
              .map(Phrase::children)
              .orElse(List.of())) {
        List<String> tokens = new ArrayList<>(loop.tokens(index));
        int colon = ClauseList.colonIn(loop, index) - index.first();
        if (colon > 0) {
          tokens.set(colon, ",");
          changes.add(
              new Change(program.file())
                  .replace(loop, word.orElseThrow().first(), loop.body().end(), tokens));
        }
      }
    }
    return changes.stream();
  }

  /** What follows {@code end}, a needless {@code ::}, a label or a name, and empty parentheses. */
  static Stream<Change> dropOptionalWords(FortranProgram program) {
    FortranFile file = program.file();
    List<Change> changes = new ArrayList<>();
    for (Statement statement : file.statements()) {
      Phrase body = statement.body();
      Construct construct = file.constructOf(statement);
      if (statement.is("ending")) {
        boolean needsWord =
            !construct.head().equals(statement)
                && !(construct.isUnit() && file.parentOf(construct).isEmpty());
        int kept = needsWord && statement.keyword().equals("end") ? 2 : 1;
        Change change = new Change(file).remove(statement, body.first() + kept, body.end());
        construct
            .head()
            .tree()
            .child("constructName")
            .ifPresent(it -> change.remove(construct.head(), it.first(), it.end() + 1));
        changes.add(change);
      } else if (statement.is("directive") && !construct.head().equals(statement)) {
        changes.add(new Change(file).delete(statement));
      } else if (statement.is("declaration", "typeStart", "use", "attributeStatement")
          && statement.attributes().isEmpty()
          && body.all("initializer").findAny().isEmpty()) {
        int colons = statement.tokens().indexOf("::");
        changes.add(new Change(file).remove(statement, Math.max(0, colons), colons + 1));
      }
      if (statement.is("use") && statement.hasOnlyList()) {
        changes.add(
            new Change(file)
                .remove(statement, body.child("moduleName").orElseThrow().end(), body.end()));
      }
      statement
          .tree()
          .all("arguments")
          .filter(list -> list.size() == 2)
          .forEach(list -> changes.add(new Change(file).remove(statement, list)));
      statement
          .tree()
          .child("label")
          .ifPresent(it -> changes.add(new Change(file).remove(statement, it)));
      body.child("label").ifPresent(it -> changes.add(withEndDo(construct, it, file)));
    }
    return changes.stream();
  }

  /** {@code do 10} with {@code 10 continue} becomes {@code do} with {@code end do}. */
  private static Change withEndDo(Construct loop, Phrase label, FortranFile file) {
    Change change = new Change(file).remove(loop.head(), label);
    loop.end().ifPresent(end -> change.replace(end, end.tree(), List.of("enddo")));
    return change;
  }
}
