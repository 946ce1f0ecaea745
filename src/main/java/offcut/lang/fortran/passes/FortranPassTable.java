package offcut.lang.fortran.passes;

import com.google.common.collect.ImmutableList;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassListing.Tier;
import offcut.lang.fortran.syntax.FortranFile;

/**
 * All passes for Fortran. One that has a twin for C has its name. A new pass needs a row here and a
 * golden file.
 */
public final class FortranPassTable {
  public static final ImmutableList<PassListing<FortranFile>> ALL =
      ImmutableList.of(
          new PassListing<>(
              "slice",
              Tier.BULK,
              0.5,
              DeleteWithUses::slices,
              "Keep one procedure and what it needs."),
          new PassListing<>(
              "delete-unused",
              Tier.BULK,
              0.85,
              DeleteWithUses::unused,
              "Delete a declaration that nothing names."),
          new PassListing<>(
              "delete-statement",
              Tier.BULK,
              0.5,
              DeleteStatements::delete,
              "Delete a statement, a block or a unit."),
          new PassListing<>(
              "delete-with-uses",
              Tier.FINE,
              0.3,
              DeleteWithUses::each,
              "Delete a declaration and all that uses it."),
          new PassListing<>(
              "hoist-statement",
              Tier.FINE,
              0.3,
              DeleteStatements::hoist,
              "Keep only a block's body, or one branch."),
          new PassListing<>(
              "inline-module",
              Tier.FINE,
              0.7,
              ReduceUnits::inlineModule,
              "Fortran: move a module into the unit that uses it."),
          new PassListing<>(
              "hoist-procedure",
              Tier.FINE,
              0.6,
              ReduceUnits::hoistProcedure,
              "Fortran: take the only procedure of a module or a program out of it."),
          new PassListing<>(
              "submodule-to-module",
              Tier.FINE,
              0.7,
              Submodules::toModule,
              "Fortran: make a submodule a module."),
          new PassListing<>(
              "merge-procedure",
              Tier.FINE,
              0.4,
              ReduceUnits::mergeProcedure,
              "Fortran: make an internal procedure its host's own code."),
          new PassListing<>(
              "function-to-subroutine",
              Tier.FINE,
              0.5,
              ReduceUnits::functionToSubroutine,
              "Fortran: drop a function's result, and call it."),
          new PassListing<>(
              "drop-header",
              Tier.FINE,
              0.5,
              ReduceUnits::dropHeader,
              "Fortran: make a unit the main program, with no header."),
          new PassListing<>(
              "inline-call", Tier.FINE, 0.3, Arguments::inline, "Inline a small subroutine."),
          new PassListing<>(
              "dummy-to-local",
              Tier.FINE,
              0.5,
              Arguments::toLocal,
              "Fortran: make an argument a local variable, at all calls too."),
          new PassListing<>(
              "inline-parameter",
              Tier.FINE,
              0.6,
              SimplifyStatements::inlineParameter,
              "Fortran: replace a named constant by its value."),
          new PassListing<>(
              "drop-specifier",
              Tier.FINE,
              0.6,
              SimplifyStatements::dropAttribute,
              "Drop an attribute, a prefix or an initial value."),
          new PassListing<>(
              "drop-kind",
              Tier.FINE,
              0.8,
              SimplifyStatements::dropKind,
              "Fortran: drop a kind or a length."),
          new PassListing<>(
              "drop-rank",
              Tier.FINE,
              0.4,
              SimplifyStatements::dropRank,
              "Fortran: drop an array's dimensions, at all uses too."),
          new PassListing<>(
              "replace-type",
              Tier.FINE,
              0.2,
              SimplifyStatements::simplifyType,
              "Replace a derived type."),
          new PassListing<>(
              "drop-optional-words",
              Tier.FINE,
              0.9,
              SimplifyStatements::dropOptionalWords,
              "Fortran: drop a label, :: or the words after end."),
          new PassListing<>(
              "delete-item",
              Tier.FINE,
              0.2,
              SimplifyStatements::deleteItem,
              "Delete an argument, a bound or an item."),
          new PassListing<>(
              "hoist-expression",
              Tier.FINE,
              0.3,
              SimplifyStatements::hoistExpression,
              "Replace an expression by an operand."),
          new PassListing<>(
              "value-to-constant",
              Tier.FINE,
              0.3,
              SimplifyStatements::toConstant,
              "Replace an expression by 1."),
          new PassListing<>(
              "drop-clause",
              Tier.FINE,
              0.6,
              DirectivePasses::dropClause,
              "Drop an OpenMP or OpenACC clause."),
          new PassListing<>(
              "drop-clause-item",
              Tier.FINE,
              0.6,
              DirectivePasses::dropClauseItem,
              "Drop an item of a clause."),
          new PassListing<>(
              "simplify-clause",
              Tier.FINE,
              0.4,
              DirectivePasses::simplifyClause,
              "Drop a map type, modifier or section bound."),
          new PassListing<>(
              "shorten-construct",
              Tier.FINE,
              0.3,
              DirectivePasses::shortenConstruct,
              "Shorten a combined construct."),
          new PassListing<>(
              "edit-tokens",
              Tier.LAST_RESORT,
              0.02,
              DeleteStatements::tokens,
              "Delete a few tokens."));

  private FortranPassTable() {}

  /** The edits of the pass of this name. */
  public static Stream<Edit> edits(String name, FortranFile file) {
    return ALL.stream()
        .filter(row -> row.name().equals(name))
        .flatMap(row -> row.pass().edits(file));
  }
}
