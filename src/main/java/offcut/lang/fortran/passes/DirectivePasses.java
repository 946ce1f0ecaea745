package offcut.lang.fortran.passes;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.SourceChange;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.syntax.ClauseList;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;
import offcut.lang.marker.LineMap;

/** Simplifies OpenMP and OpenACC directives, and keeps a directive's {@code end} line in step. */
public final class DirectivePasses {
  private DirectivePasses() {}

  private static Stream<Construct> directives(FortranFile file) {
    return file.constructs()
        .filter(it -> it.head().is("directive") && !it.head().construct().get(0).equals("end"));
  }

  /** Those of {@code do concurrent} are clauses too. */
  private static Stream<Change> onEachClause(
      FortranProgram program, BiFunction<Statement, Phrase, Stream<Change>> changes) {
    return SimplifyStatements.each(program, changes, "clause");
  }

  static Stream<Change> dropClause(FortranProgram program) {
    return onEachClause(
        program, (line, clause) -> Stream.of(new Change(program.file()).removeItem(line, clause)));
  }

  /** {@code private(a, b)} becomes {@code private(b)}. */
  static Stream<Change> dropClauseItem(FortranProgram program) {
    return onEachClause(
        program,
        (line, clause) -> {
          List<Phrase> items = ClauseList.of(line, clause).items();
          return items.stream()
              .filter(any -> items.size() > 1)
              .map(item -> new Change(program.file()).removeItem(line, item));
        });
  }

  /** {@code map(to: a(1:n))} becomes {@code map(a(1:n))} or {@code map(to: a(:n))}. */
  static Stream<Change> simplifyClause(FortranProgram program) {
    FortranFile file = program.file();
    return Stream.concat(
        onEachClause(
            program, (line, clause) -> withoutAModifier(line, ClauseList.of(line, clause), file)),
        onEachClause(
            program,
            (line, clause) ->
                ClauseList.of(line, clause).items().stream()
                    .flatMap(item -> item.children().stream().flatMap(part -> part.all("argument")))
                    .filter(section -> ClauseList.colonIn(line, section) >= 0)
                    .flatMap(section -> section.children().stream())
                    .map(bound -> new Change(file).remove(line, bound))));
  }

  private static Stream<Change> withoutAModifier(
      Statement line, ClauseList list, FortranFile file) {
    return list.modifiers().stream()
        .map(
            modifier ->
                list.modifiers().size() > 1
                    ? new Change(file).removeItem(line, modifier)
                    : new Change(file)
                        .replace(line, modifier.first(), list.colon() + 1, List.of()));
  }

  /** {@code target teams num_teams(2)} becomes {@code target} or {@code teams num_teams(2)}. */
  static Stream<Change> shortenConstruct(FortranProgram program) {
    FortranFile file = program.file();
    return directives(file)
        .filter(directive -> directive.head().body().child("arguments").isEmpty())
        .flatMap(
            directive ->
                new ConstructName(directive.head().construct())
                    .shortenings().stream()
                        .distinct()
                        .filter(form -> !form.words().isEmpty())
                        .flatMap(
                            form ->
                                Stream.of(false, true)
                                    .map(bare -> shorten(directive, form, bare, file))));
  }

  /**
   * A loop whose directive no longer needs it may go too, which pays for the new {@code end} line.
   */
  private static Change shorten(
      Construct directive, ConstructName.Shortening form, boolean dropsLoop, FortranFile file) {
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
      return change;
    }
    if (dropsLoop && directive.isLoopDirective()) {
      directive.body().forEach(change::delete);
    }
    List<String> ending = Stream.concat(Stream.of(line.word(0), "end"), kept.stream()).toList();
    return change.append(directive.last(), ending);
  }

  /**
   * For each directive at or around a line, innermost first: simpler constructs, each clause gone,
   * and then none.
   */
  public static List<SourceChange> workarounds(FortranFile file, int number) {
    LineMap lines = new LineMap(file.source().text(), "");
    Optional<Statement> place =
        file.statements().stream()
            .filter(it -> lines.at(it.end() - 1).line() >= number)
            .findFirst();
    List<SourceChange> changes = new ArrayList<>();
    for (Construct directive :
        Lists.reverse(
            directives(file).filter(it -> place.filter(it::contains).isPresent()).toList())) {
      Statement line = directive.head();
      ConstructName name = new ConstructName(line.construct());
      name.equivalents()
          .forEach(
              it ->
                  changes.add(
                      SourceChange.shortening(
                          shorten(directive, it, false, file).edit(), name, it)));
      for (Phrase clause : line.body().children("clause")) {
        String word = line.word(clause.first());
        if (Clauses.mayGo(word)) {
          Edit edit = new Change(file).removeItem(line, clause).edit();
          changes.add(
              SourceChange.droppingClause(edit, word, String.join("", line.tokens(clause))));
        }
      }
      Change without = new Change(file).delete(line);
      directive.end().filter(end -> end.is("directive")).ifPresent(without::delete);
      SourceChange.droppingDirective(without.edit(), name, line.word(0).endsWith("acc"))
          .ifPresent(changes::add);
    }
    return changes;
  }

  /** Marks each wanted procedure, after its declarations, as one that device code calls. */
  public static List<SourceChange> compilingForDevice(
      FortranFile file, Predicate<String> isWanted, boolean isOpenAcc) {
    String directive = isOpenAcc ? "!$acc routine seq" : "!$omp declare target";
    return file.constructs()
        .filter(
            it -> it.isProcedure() && isWanted.test(it.name()) && !it.executablePart().isEmpty())
        .map(
            it ->
                SourceChange.compilingForDevice(
                    Edit.insert(it.executablePart().get(0).head().start(), directive + "\n"),
                    it.name(),
                    directive))
        .toList();
  }
}
