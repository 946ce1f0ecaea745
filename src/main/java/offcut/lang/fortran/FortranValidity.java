package offcut.lang.fortran;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.Set;
import java.util.function.Predicate;
import offcut.lang.api.Constraints;
import offcut.lang.directive.Clauses;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/**
 * What a candidate must keep, and a compiler would not miss or would miss only after a test.
 *
 * @param undeclared the words that nothing in the file declares: keywords, intrinsics and what is
 *     imported
 * @param sharing the clauses and directives that keep a running program free of races, each with
 *     the names that it protects
 */
record FortranValidity(
    Set<String> undeclared,
    Set<String> missingModules,
    boolean hasImplicitNone,
    boolean hasItEverywhere,
    boolean hasMain,
    SetMultimap<String, String> sharing,
    Set<String> words) {
  private static final Set<String> WRITTEN_BY_PASSES =
      Set.of("real", "type", "end", "contains", "subroutine", "call", "use");

  static FortranValidity of(FortranFile file) {
    Set<String> declared =
        file.statements().stream()
            .flatMap(statement -> statement.declared().map(statement::spelling))
            .collect(toImmutableSet());
    Set<String> used =
        file.statements().stream().flatMap(Statement::neededUnits).collect(toImmutableSet());
    Predicate<Construct> hasImplicitNone =
        unit -> unit.statements().anyMatch(statement -> statement.is("implicitNone"));
    boolean hasMain =
        file.top().stream()
            .anyMatch(it -> it.head().keyword().equals("program") || it.head().is("ending"));
    return new FortranValidity(
        Sets.difference(file.words(), Sets.union(declared, WRITTEN_BY_PASSES)),
        Sets.difference(used, declared),
        file.top().stream().anyMatch(hasImplicitNone),
        file.top().stream().filter(Construct::isUnit).allMatch(hasImplicitNone),
        hasMain,
        sharingIn(file),
        wordsInRegions(file));
  }

  private static SetMultimap<String, String> sharingIn(FortranFile file) {
    SetMultimap<String, String> sharing = LinkedHashMultimap.create();
    for (Statement directive :
        file.statements().stream().filter(statement -> statement.is("directive")).toList()) {
      for (Phrase clause :
          directive.body().children("clause").stream()
              .filter(it -> Clauses.protects(directive.word(it.first())))
              .toList()) {
        String kind =
            directive.spelling(clause).replaceFirst("^(\\w+)(?: \\( ([^(]*?) :)?.*", "$1 $2");
        clause
            .all("reference")
            .map(it -> directive.word(it.first()))
            .filter(name -> !kind.contains(" " + name))
            .forEach(name -> sharing.put(kind, name));
      }
      directive.construct().stream()
          .filter(word -> word.matches("atomic|critical|single|barrier|ordered|update|do|loop"))
          .forEach(word -> sharing.put(word, "parallel"));
    }
    return sharing;
  }

  /** The words of the code that directives apply to, and of those directives' constructs. */
  private static Set<String> wordsInRegions(FortranFile file) {
    return file.constructs()
        .filter(it -> it.head().is("directive"))
        .flatMap(Construct::statements)
        .flatMap(
            statement ->
                statement.is("directive")
                    ? statement.construct().stream()
                    : statement.tokens().stream().map(Ascii::toLowerCase))
        .collect(toImmutableSet());
  }

  boolean keepsThatOf(FortranValidity base, Constraints constraints) {
    boolean sharesAlike =
        base.sharing.entries().stream()
            .allMatch(
                entry ->
                    !words.contains(entry.getValue())
                        || sharing.containsEntry(entry.getKey(), entry.getValue()));
    return base.missingModules.containsAll(missingModules)
        && (!base.hasImplicitNone || (hasImplicitNone && base.undeclared.containsAll(undeclared)))
        && (hasItEverywhere || !base.hasItEverywhere)
        && (hasMain || !base.hasMain || !constraints.links())
        && (sharesAlike || !constraints.runs());
  }
}
