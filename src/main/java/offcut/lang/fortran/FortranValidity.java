package offcut.lang.fortran;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import offcut.core.Source;
import offcut.lang.api.Constraints;
import offcut.lang.fortran.isolate.ModuleInliner;
import offcut.lang.fortran.names.FortranProgram;
import offcut.lang.fortran.passes.Arguments;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.SourceForm;

/**
 * What a candidate must keep, and a compiler would not miss or would miss only after a test.
 *
 * @param undeclared the names that nothing in the file declares: intrinsics, external procedures,
 *     and what a module gives without an {@code only} list
 */
record FortranValidity(
    Set<String> undeclared,
    Set<String> missingModules,
    boolean hasImplicitNone,
    boolean hasItEverywhere,
    int mainPrograms) {

  /** Holds for the candidates that are, as far as can be seen, no less valid than a program. */
  static Predicate<Source> asIn(FortranProgram base, Constraints constraints) {
    FortranValidity known = of(base);
    SourceForm form = base.file().form();
    return candidate -> of(new FortranProgram(candidate, form)).keepsThatOf(known, constraints);
  }

  private static FortranValidity of(FortranProgram program) {
    FortranFile file = program.file();
    Set<String> undeclared = new HashSet<>();
    // A subroutine needs no declaration, so a call may outlive its callee.
    program.symbols().unknown().stream()
        .filter(it -> !it.statement().word(it.token() - 1).equals("call"))
        .forEach(it -> undeclared.add(it.symbol().name() + (Arguments.isCall(it) ? "()" : "")));
    program.symbols().unknownComponents().forEach(it -> undeclared.add("%" + it.name()));
    Predicate<Construct> hasImplicitNone =
        unit -> unit.statements().anyMatch(statement -> statement.is("implicitNone"));
    return new FortranValidity(
        undeclared,
        ModuleInliner.missingIn(file),
        file.top().stream().anyMatch(hasImplicitNone),
        file.top().stream().filter(Construct::isUnit).allMatch(hasImplicitNone),
        (int)
            file.top().stream()
                .filter(
                    it ->
                        it.head().is("ending")
                            || (it.isUnit() && it.head().keyword().equals("program")))
                .count());
  }

  private boolean keepsThatOf(FortranValidity base, Constraints constraints) {
    return base.missingModules.containsAll(missingModules)
        && (!base.hasImplicitNone || (hasImplicitNone && base.undeclared.containsAll(undeclared)))
        && (hasItEverywhere || !base.hasItEverywhere)
        && mainPrograms <= Math.max(1, base.mainPrograms)
        && (mainPrograms > 0 || base.mainPrograms == 0 || !constraints.links());
  }
}
