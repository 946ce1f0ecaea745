package offcut.lang.fortran.passes;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toCollection;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Deletes a name's declaration with all that uses it, and then all that those have declared. */
final class DeleteWithUses {
  private static final int MOST_SLICES = 20;

  private final FortranFile file;
  private final Change change;
  private final Set<List<Object>> done = new HashSet<>();

  private DeleteWithUses(FortranFile file) {
    this.file = file;
    change = new Change(file);
  }

  static Stream<Edit> each(FortranFile file) {
    return Name.allOf(file).filter(name -> !isUnused(name)).map(name -> of(file, List.of(name)));
  }

  /** The names that only lists mention, such as those of {@code public} and of dummy arguments. */
  static Stream<Edit> unused(FortranFile file) {
    return Name.allOf(file).filter(DeleteWithUses::isUnused).map(name -> of(file, List.of(name)));
  }

  private static boolean isUnused(Name name) {
    return !name.declaration().keyword().equals("program")
        && name.uses().keySet().stream()
            .allMatch(
                user ->
                    user.is("attributeStatement")
                        || (user.is("unitStart") && name.dummyIndex() >= 0));
  }

  /**
   * Keeps one procedure and those that it needs, and deletes the others with the main program.
   * Those with directives come first.
   */
  static Stream<Edit> slices(FortranFile file) {
    List<Name> units =
        Name.allOf(file)
            .filter(
                name ->
                    name.declaration().is("unitStart")
                        && !file.constructOf(name.declaration()).isModule())
            .toList();
    Function<Name, Construct> body = name -> file.constructOf(name.declaration());
    return units.stream()
        .filter(unit -> body.apply(unit).isProcedure())
        .sorted(
            comparing(
                unit ->
                    body.apply(unit)
                        .statements()
                        .noneMatch(statement -> statement.is("directive"))))
        .limit(MOST_SLICES)
        .map(
            kept -> {
              Set<String> needed = neededBy(body.apply(kept), file);
              return of(
                  file,
                  units.stream()
                      .filter(
                          unit ->
                              !needed.contains(unit.text())
                                  && body.apply(unit)
                                      .statements()
                                      .noneMatch(kept.declaration()::equals))
                      .toList());
            });
  }

  /** The words of a construct, and of each procedure and binding that they name. */
  private static Set<String> neededBy(Construct root, FortranFile file) {
    Set<String> words = new HashSet<>();
    Deque<Statement> waiting = root.statements().collect(toCollection(ArrayDeque::new));
    while (!waiting.isEmpty()) {
      Statement next = waiting.remove();
      for (String word :
          IntStream.range(0, next.tokens().size())
              .boxed()
              .flatMap(i -> next.nameAt(i).stream())
              .filter(words::add)
              .toList()) {
        file.mentioning(word).stream()
            .filter(
                it ->
                    it.is("unitStart", "binding")
                        && !file.constructOf(it).isModule()
                        && it.declared().map(it::spelling).anyMatch(word::equals))
            .forEach(it -> file.constructOf(it).statements().forEach(waiting::add));
      }
    }
    return words;
  }

  static Edit of(FortranFile file, List<Name> names) {
    DeleteWithUses deletion = new DeleteWithUses(file);
    names.forEach(deletion::remove);
    return deletion.change.edit();
  }

  private void remove(Name name) {
    if (!done.add(List.of(name.declaration(), name.phrase().first()))) {
      return;
    }
    Optional<Phrase> entity = name.entity();
    if (entity.isPresent()) {
      removeItem(name.declaration(), entity.get(), "entity");
    } else {
      delete(name.declaration());
    }
    if (name.dummyIndex() >= 0) {
      Arguments.dropAtCalls(name, change);
    }
    name.uses()
        .forEach(
            (statement, token) -> {
              if (!change.deletes(statement)) {
                removeUse(statement, token, name);
              }
            });
  }

  private void removeUse(Statement statement, int token, Name name) {
    Function<String, Optional<Phrase>> around =
        rule -> statement.body().all(rule).filter(phrase -> phrase.contains(token)).findFirst();
    Optional<Phrase> entity = around.apply("entity");
    if (statement.is("use", "attributeStatement") && around.apply("item").isPresent()) {
      removeItem(statement, around.apply("item").orElseThrow(), "item");
    } else if (statement.is("directive") && around.apply("clause").isPresent()) {
      Phrase clause = around.apply("clause").orElseThrow();
      List<Phrase> items =
          clause.child("arguments").map(list -> list.children("argument")).orElse(List.of());
      // The first item carries the modifiers of all.
      Optional<Phrase> item = items.stream().skip(1).filter(it -> it.contains(token)).findFirst();
      change.removeItem(statement, item.orElse(clause));
    } else if (statement.is("unitStart") && name.dummyIndex() >= 0) {
      change.removeItem(statement, around.apply("argument").orElse(statement.body()));
    } else if (entity.isPresent()) {
      remove(new Name(file, statement, entity.get().children().get(0)));
    } else {
      delete(statement);
    }
  }

  private void removeItem(Statement statement, Phrase item, String rule) {
    change.removeItem(statement, item);
    if (statement.body().children(rule).stream()
        .allMatch(other -> change.removes(statement, other))) {
      change.delete(statement);
    }
  }

  /**
   * With its block, with the directive that needs that, and with the uses of what it declares for
   * others.
   */
  private void delete(Statement statement) {
    Construct own = file.constructOf(statement);
    Construct whole =
        statement.is("divider")
            ? file.parentOf(own).orElse(own)
            : DeleteStatements.withItsDirective(own, file);
    List<Statement> gone = whole.statements().filter(it -> !change.deletes(it)).toList();
    change.delete(whole);
    gone.stream()
        .filter(it -> it.equals(statement) || whole.isModule())
        .forEach(it -> it.declared().forEach(phrase -> remove(new Name(file, it, phrase))));
  }
}
