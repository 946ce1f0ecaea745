package offcut.lang.fortran.passes;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/**
 * A declared name: a unit, a type, a component, a binding or a variable. Scopes are judged by
 * nesting alone.
 */
record Name(FortranFile file, Statement declaration, Phrase phrase) {
  static Stream<Name> allOf(FortranFile file) {
    return file.statements().stream()
        .flatMap(
            statement -> statement.declared().map(phrase -> new Name(file, statement, phrase)));
  }

  String text() {
    return declaration.spelling(phrase);
  }

  /** The unit or the type that it is declared in. */
  Optional<Construct> owner() {
    Optional<Construct> owner = file.parentOf(file.constructOf(declaration));
    while (owner.isPresent() && !owner.get().isUnit() && !owner.get().head().is("typeStart")) {
      owner = file.parentOf(owner.get());
    }
    return owner;
  }

  boolean isComponent() {
    return owner().filter(owner -> owner.head().is("typeStart")).isPresent();
  }

  /** Its whole item in a declaration, with its shape and its initial value. */
  Optional<Phrase> entity() {
    return declaration.body().children("entity").stream()
        .filter(entity -> entity.contains(phrase.first()))
        .findFirst();
  }

  /** Its position among its procedure's dummy arguments, or -1. */
  int dummyIndex() {
    return owner()
        .filter(Construct::isProcedure)
        .map(unit -> dummiesOf(unit).stream().map(unit.head()::spelling).toList().indexOf(text()))
        .orElse(-1);
  }

  static List<Phrase> dummiesOf(Construct procedure) {
    return procedure
        .head()
        .body()
        .child("arguments")
        .map(list -> list.children("argument"))
        .orElse(List.of());
  }

  /**
   * The tokens that may refer to it, by statement, but for its declaration and the {@code end} of
   * that.
   */
  ListMultimap<Statement, Integer> uses() {
    String name = text();
    Optional<Construct> scope =
        owner()
            .filter(owner -> owner.isUnit() && !owner.isModule() && !declaration.is("unitStart"));
    ListMultimap<Statement, Integer> uses = LinkedListMultimap.create();
    for (Statement statement : file.mentioning(name)) {
      boolean isInScope =
          scope
              .map(
                  unit ->
                      statement.start() >= unit.head().start()
                          && unit.end().map(end -> statement.end() <= end.end()).orElse(true))
              .orElse(true);
      for (int i = 0; isInScope && !statement.is("ending") && i < statement.tokens().size(); i++) {
        int token = i;
        if (statement.nameAt(i).equals(Optional.of(name))
            && statement.declared().noneMatch(other -> other.first() == token)
            && statement.word(i - 1).equals("%") == isComponent()
            && !isHiddenIn(statement)) {
          uses.put(statement, i);
        }
      }
    }
    return uses;
  }

  /** Whether a procedure around the statement declares the same name for itself. */
  private boolean isHiddenIn(Statement statement) {
    Optional<Construct> unit = Optional.of(file.constructOf(statement));
    while (unit.isPresent() && !unit.get().isUnit()) {
      unit = file.parentOf(unit.get());
    }
    return !isComponent()
        && !declaration.is("unitStart")
        && unit.filter(it -> owner().map(Construct::head).filter(it.head()::equals).isEmpty())
            .filter(
                it ->
                    it.body().stream()
                        .map(Construct::head)
                        .filter(inner -> inner.is("declaration"))
                        .anyMatch(
                            inner ->
                                inner.declared().map(inner::spelling).anyMatch(text()::equals)))
            .isPresent();
  }
}
