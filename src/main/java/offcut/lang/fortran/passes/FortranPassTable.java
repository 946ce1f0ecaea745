package offcut.lang.fortran.passes;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassListing.Tier;
import offcut.lang.fortran.names.FortranProgram;

/**
 * All passes for Fortran. One that has a twin for C has its name. A new pass needs a row here and a
 * golden file.
 */
public final class FortranPassTable {
  /** The pass that comes first for a large file that need not compile. */
  public static final String RUNS = "delete-lines";

  /** The name by which {@code --skip} knows the first cut too. */
  public static final String SLICE = "slice";

  public static final ImmutableList<PassListing<FortranProgram>> ALL =
      ImmutableList.of(
          row(
              "join-lines",
              Tier.BULK,
              0.95,
              DeleteStatements::joinLines,
              "Fortran: put a continued statement on one line."),
          new PassListing<>(
              "drop-comments",
              Tier.BULK,
              0.9,
              DeleteStatements::comments,
              "Fortran: drop the comments of a statement, where the whole file cannot be laid out."),
          row(
              "delete-run",
              Tier.BULK,
              0.3,
              DeleteRuns::ofCode,
              "Delete half of a long list, a quarter, and so on."),
          row(
              "delete-unused",
              Tier.BULK,
              0.85,
              Removal::ofUnused,
              "Delete a declaration that nothing names."),
          row(
              "delete-statement",
              Tier.BULK,
              0.5,
              DeleteStatements::delete,
              "Delete a statement, a block or a unit."),
          row(
              SLICE,
              Tier.BULK,
              0.5,
              FortranPassTable::sweptDeletions,
              "Delete statements, with all that they leave unused."),
          row(
              "drop-with-unused",
              Tier.FINE,
              0.4,
              FortranPassTable::sweptSimplifications,
              "Fortran: drop an operand, an argument or a clause, with all that it leaves unused."),
          row(
              "delete-with-uses",
              Tier.FINE,
              0.3,
              Removal::ofUsed,
              "Delete a declaration and all that uses it."),
          row(
              "hoist-statement",
              Tier.FINE,
              0.3,
              DeleteStatements::hoist,
              "Keep only a block's body, or one branch."),
          row(
              "inline-module",
              Tier.FINE,
              0.7,
              ReduceUnits::inlineModule,
              "Fortran: move a module into the unit that uses it."),
          row(
              "hoist-procedure",
              Tier.FINE,
              0.6,
              ReduceUnits::hoistProcedure,
              "Fortran: take the only procedure of a module or a program out of it."),
          row(
              "submodule-to-module",
              Tier.FINE,
              0.7,
              Submodules::toModule,
              "Fortran: make a submodule a module."),
          row(
              "merge-procedure",
              Tier.FINE,
              0.4,
              ReduceUnits::mergeProcedure,
              "Fortran: make an internal procedure its host's own code."),
          row(
              "function-to-subroutine",
              Tier.FINE,
              0.5,
              ReduceUnits::functionToSubroutine,
              "Fortran: drop a function's result, and call it."),
          row(
              "drop-header",
              Tier.FINE,
              0.5,
              ReduceUnits::dropHeader,
              "Fortran: make a unit the main program, with no header."),
          row("inline-call", Tier.FINE, 0.3, Arguments::inline, "Inline a small subroutine."),
          row(
              "unbind-call",
              Tier.FINE,
              0.5,
              Arguments::unbind,
              "Fortran: call a type-bound procedure by its own name."),
          row(
              "resolve-generic",
              Tier.FINE,
              0.6,
              Arguments::resolveGeneric,
              "Fortran: call the only specific procedure of a generic name."),
          row(
              "dummy-to-local",
              Tier.FINE,
              0.5,
              Arguments::toLocal,
              "Fortran: make an argument a local variable, at all calls too."),
          row(
              "inline-parameter",
              Tier.FINE,
              0.6,
              SimplifyDeclarations::inlineParameter,
              "Fortran: replace a named constant by its value."),
          row(
              "drop-specifier",
              Tier.FINE,
              0.6,
              SimplifyDeclarations::dropAttribute,
              "Drop an attribute, a prefix or an initial value."),
          row(
              "drop-kind",
              Tier.FINE,
              0.8,
              SimplifyDeclarations::dropKind,
              "Fortran: drop a kind or a length."),
          row(
              "drop-rank",
              Tier.FINE,
              0.4,
              SimplifyDeclarations::dropRank,
              "Fortran: drop an array's dimensions, at all uses too."),
          row(
              "move-shape",
              Tier.FINE,
              0.9,
              SimplifyDeclarations::moveShape,
              "Fortran: write the bounds of a dimension attribute after the name."),
          row(
              "replace-type",
              Tier.FINE,
              0.2,
              SimplifyDeclarations::simplifyType,
              "Replace a derived type."),
          row(
              "hoist-component",
              Tier.FINE,
              0.4,
              SimplifyDeclarations::hoistComponent,
              "Fortran: make a component a variable."),
          row(
              "merge-parent-type",
              Tier.FINE,
              0.6,
              SimplifyDeclarations::mergeParentType,
              "Fortran: move the components of a type into its only extension."),
          row(
              "drop-optional-words",
              Tier.FINE,
              0.9,
              SimplifyStatements::dropOptionalWords,
              "Fortran: drop a label, ::, an only list or the words after end."),
          row(
              "concurrent-to-loop",
              Tier.FINE,
              0.5,
              SimplifyStatements::toCountedLoop,
              "Fortran: make do concurrent a counted loop."),
          row(
              "delete-item",
              Tier.FINE,
              0.2,
              SimplifyStatements::deleteItem,
              "Delete an argument, a bound or an item."),
          row(
              "hoist-expression",
              Tier.FINE,
              0.3,
              SimplifyStatements::hoistExpression,
              "Replace an expression by an operand."),
          row(
              "value-to-constant",
              Tier.FINE,
              0.3,
              SimplifyStatements::toConstant,
              "Replace an expression by 1."),
          row(
              "drop-clause",
              Tier.FINE,
              0.6,
              DirectivePasses::dropClause,
              "Drop an OpenMP or OpenACC clause."),
          row(
              "drop-clause-item",
              Tier.FINE,
              0.6,
              DirectivePasses::dropClauseItem,
              "Drop an item of a clause."),
          row(
              "simplify-clause",
              Tier.FINE,
              0.4,
              DirectivePasses::simplifyClause,
              "Drop a map type, modifier or section bound."),
          row(
              "shorten-construct",
              Tier.FINE,
              0.3,
              DirectivePasses::shortenConstruct,
              "Shorten a combined construct."),
          row(
              RUNS,
              Tier.LAST_RESORT,
              0.4,
              DeleteRuns::ofAnything,
              "Delete a run of lines or items, declarations too."),
          row(
              "edit-tokens",
              Tier.LAST_RESORT,
              0.02,
              DeleteStatements::tokens,
              "Delete a few tokens."));

  private FortranPassTable() {}

  private static PassListing<FortranProgram> row(
      String name,
      Tier tier,
      double prior,
      Function<FortranProgram, Stream<Change>> pass,
      String description) {
    return new PassListing<>(
        name, tier, prior, program -> pass.apply(program).map(Change::edit), description);
  }

  private static Stream<Change> sweptDeletions(FortranProgram program) {
    Change allUnused = new Change(program.file());
    Sweep.all(
        program,
        allUnused,
        symbol -> symbol.headers().stream().noneMatch(it -> it.is("unitStart")));
    return Stream.concat(
        Stream.of(allUnused),
        swept(program, List.of(Removal::ofUnused, DeleteRuns::ofCode, DeleteStatements::delete)));
  }

  private static Stream<Change> sweptSimplifications(FortranProgram program) {
    return swept(
        program,
        List.of(
            DeleteStatements::hoist,
            SimplifyDeclarations::simplifyType,
            SimplifyStatements::deleteItem,
            SimplifyStatements::hoistExpression,
            SimplifyStatements::toConstant,
            DirectivePasses::dropClause,
            DirectivePasses::dropClauseItem));
  }

  /**
   * Where a warning of an unused variable is an error, a last use can go only with its declaration.
   * Elsewhere that saves a test for each.
   */
  private static Stream<Change> swept(
      FortranProgram program, List<Function<FortranProgram, Stream<Change>>> passes) {
    return passes.stream()
        .flatMap(pass -> pass.apply(program))
        .flatMap(change -> Sweep.after(program, change).stream());
  }

  /** The edits of the pass of this name. */
  public static Stream<Edit> edits(String name, FortranProgram program) {
    return ALL.stream()
        .filter(row -> row.name().equals(name))
        .flatMap(row -> row.pass().edits(program));
  }
}
