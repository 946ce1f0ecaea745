package offcut.lang.fortran;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import java.util.Set;
import java.util.function.Predicate;
import offcut.lang.api.Constraints;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Statement;

/**
 * What a candidate must keep, and a compiler would not miss or would miss only after a test.
 *
 * @param undeclared the words that nothing in the file declares: keywords, intrinsics and what is
 *     imported
 */
record FortranValidity(
    Set<String> undeclared,
    Set<String> missingModules,
    boolean hasImplicitNone,
    boolean hasItEverywhere,
    boolean hasMain) {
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
        hasMain);
  }

  boolean keepsThatOf(FortranValidity base, Constraints constraints) {
    return base.missingModules.containsAll(missingModules)
        && (!base.hasImplicitNone || (hasImplicitNone && base.undeclared.containsAll(undeclared)))
        && (hasItEverywhere || !base.hasItEverywhere)
        && (hasMain || !base.hasMain || !constraints.links());
  }
}
