package offcut.lang.fortran.passes;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/** Simplifies OpenMP and OpenACC directives, and keeps a directive's {@code end} line in step. */
final class DirectivePasses {
  /**
   * A clause's list. The grammar has only its arguments, and in {@code map(always, to: a, b)} the
   * second of those is both a modifier and an item.
   *
   * @param colon the place of the colon after the modifiers, if there are any
   */
  private record ClauseList(List<Phrase> modifiers, int colon, List<Phrase> items) {
    static ClauseList of(Statement line, Phrase clause) {
      List<Phrase> modifiers = new ArrayList<>();
      List<Phrase> items = new ArrayList<>();
      int colon = -1;
      for (Phrase argument :
          clause.child("arguments").stream()
              .flatMap(list -> list.children("argument").stream())
              .toList()) {
        int own =
            colon < 0 && Clauses.startsWithModifiers(line.word(clause.first()))
                ? colonIn(line, argument)
                : -1;
        if (own < 0) {
          items.add(argument);
          continue;
        }
        colon = own;
        modifiers.addAll(items);
        modifiers.add(new Phrase("modifier", argument.first(), colon, List.of()));
        items.clear();
        items.add(
            new Phrase(
                "item",
                colon + 1,
                argument.end(),
                argument.children().stream().filter(part -> part.first() > own).toList()));
      }
      return new ClauseList(modifiers, colon, items);
    }
  }

  private DirectivePasses() {}

  /** The place of an argument's own first colon, or -1. */
  private static int colonIn(Statement line, Phrase argument) {
    return IntStream.range(argument.first(), argument.end())
        .filter(
            at ->
                line.word(at).equals(":")
                    && argument.children().stream().noneMatch(part -> part.contains(at)))
        .findFirst()
        .orElse(-1);
  }

  private static Stream<Construct> directives(FortranFile file) {
    return file.constructs()
        .filter(it -> it.head().is("directive") && !it.head().construct().get(0).equals("end"));
  }

  private static Stream<Edit> onEachClause(
      FortranFile file, BiFunction<Statement, Phrase, Stream<Change>> changes) {
    return directives(file)
        .map(Construct::head)
        .flatMap(
            line ->
                line.body().children("clause").stream()
                    .flatMap(clause -> changes.apply(line, clause)))
        .map(Change::edit);
  }

  static Stream<Edit> dropClause(FortranFile file) {
    return onEachClause(
        file, (line, clause) -> Stream.of(new Change(file).removeItem(line, clause)));
  }

  /** {@code private(a, b)} becomes {@code private(b)}. */
  static Stream<Edit> dropClauseItem(FortranFile file) {
    return onEachClause(
        file,
        (line, clause) -> {
          List<Phrase> items = ClauseList.of(line, clause).items;
          return items.stream()
              .filter(any -> items.size() > 1)
              .map(item -> new Change(file).removeItem(line, item));
        });
  }

  /** {@code map(to: a(1:n))} becomes {@code map(a(1:n))} or {@code map(to: a(:n))}. */
  static Stream<Edit> simplifyClause(FortranFile file) {
    return Stream.concat(
        onEachClause(
            file, (line, clause) -> withoutAModifier(line, ClauseList.of(line, clause), file)),
        onEachClause(
            file,
            (line, clause) ->
                ClauseList.of(line, clause).items.stream()
                    .flatMap(item -> item.children().stream().flatMap(part -> part.all("argument")))
                    .filter(section -> colonIn(line, section) >= 0)
                    .flatMap(section -> section.children().stream())
                    .map(bound -> new Change(file).replace(line, bound, List.of()))));
  }

  private static Stream<Change> withoutAModifier(
      Statement line, ClauseList list, FortranFile file) {
    return list.modifiers.stream()
        .map(
            modifier ->
                list.modifiers.size() > 1
                    ? new Change(file).removeItem(line, modifier)
                    : new Change(file).replace(line, modifier.first(), list.colon + 1, List.of()));
  }

  /** {@code target teams num_teams(2)} becomes {@code target} or {@code teams num_teams(2)}. */
  static Stream<Edit> shortenConstruct(FortranFile file) {
    return directives(file)
        .filter(directive -> directive.head().body().child("arguments").isEmpty())
        .flatMap(
            directive ->
                new ConstructName(directive.head().construct())
                    .shortenings().stream()
                        .distinct()
                        .filter(form -> !form.words().isEmpty())
                        .flatMap(form -> shorten(directive, form, file)));
  }

  /**
   * A loop whose directive no longer needs it may go too, which pays for the new {@code end} line.
   */
  private static Stream<Edit> shorten(
      Construct directive, ConstructName.Shortening form, FortranFile file) {
    Statement line = directive.head();
    Change change = new Change(file);
    List<Phrase> words = line.body().children("constructWord");
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      if (form.words().contains(i)) {
        change.replace(line, words.get(i), List.of());
      } else {
        kept.add(line.spelling(words.get(i)));
      }
    }
    line.body().children("clause").stream()
        .filter(clause -> form.clauses().contains(line.word(clause.first())))
        .forEach(clause -> change.removeItem(line, clause));
    // The end line of a loop's directive is optional, and any other needs one.
    directive.end().ifPresent(change::delete);
    if (new ConstructName(kept).isOfLoop()) {
      return Stream.of(change.edit());
    }
    List<String> ending = Stream.concat(Stream.of(line.word(0), "end"), kept.stream()).toList();
    Edit withBody =
        change.append(Streams.findLast(directive.statements()).orElseThrow(), ending).edit();
    if (!directive.isLoopDirective()) {
      return Stream.of(withBody);
    }
    directive.body().forEach(change::delete);
    return Stream.of(withBody, change.edit());
  }
}
