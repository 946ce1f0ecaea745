package offcut.lang.c.passes;

import com.google.common.collect.ImmutableList;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.Pass;
import offcut.lang.api.PassListing;
import offcut.lang.api.PassListing.Tier;
import offcut.lang.api.Reducer;
import offcut.lang.api.RunCuts;
import offcut.lang.c.extract.FunctionExtractor;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.delete.DeleteDeclaration;
import offcut.lang.c.passes.delete.DeleteItem;
import offcut.lang.c.passes.delete.DeleteOpaque;
import offcut.lang.c.passes.delete.DeleteRun;
import offcut.lang.c.passes.delete.DeleteStatement;
import offcut.lang.c.passes.delete.DeleteTokens;
import offcut.lang.c.passes.delete.DeleteWithUses;
import offcut.lang.c.passes.delete.DropOptionalParts;
import offcut.lang.c.passes.delete.FuseLoops;
import offcut.lang.c.passes.delete.HoistCall;
import offcut.lang.c.passes.delete.HoistExpression;
import offcut.lang.c.passes.delete.HoistStatement;
import offcut.lang.c.passes.delete.ReduceBodies;
import offcut.lang.c.passes.delete.ReduceConditionals;
import offcut.lang.c.passes.delete.ReduceDirectives;
import offcut.lang.c.passes.rewrite.DropParameter;
import offcut.lang.c.passes.rewrite.EscapeVariable;
import offcut.lang.c.passes.rewrite.InlineAlias;
import offcut.lang.c.passes.rewrite.InlineCall;
import offcut.lang.c.passes.rewrite.Instantiate;
import offcut.lang.c.passes.rewrite.LiftLambda;
import offcut.lang.c.passes.rewrite.ReduceConstants;
import offcut.lang.c.passes.rewrite.ReduceEntryPoints;
import offcut.lang.c.passes.rewrite.ReduceFunctions;
import offcut.lang.c.passes.rewrite.ReduceLibraryUses;
import offcut.lang.c.passes.rewrite.ReduceMacros;
import offcut.lang.c.passes.rewrite.ReduceMembers;
import offcut.lang.c.passes.rewrite.ReduceOpaqueCalls;
import offcut.lang.c.passes.rewrite.ReduceTemplateParameters;
import offcut.lang.c.passes.rewrite.ReduceTypes;
import offcut.lang.c.passes.rewrite.ReduceValues;
import offcut.lang.c.passes.rewrite.ReduceVariables;
import offcut.lang.c.passes.rewrite.UnwrapNamespace;
import offcut.lang.c.replay.CPieces;
import offcut.lang.c.replay.CRunCuts;
import offcut.lang.c.replay.RecordedValues;
import offcut.lang.c.replay.Regions;
import offcut.lang.c.replay.SelfCheck;
import offcut.lang.c.slice.DependencyGraph;
import offcut.lang.c.slice.SliceCriterion;

/** All passes for C and C++. A new pass needs a row here and a golden file of the same name. */
public final class PassTable {

  public static final ImmutableList<PassListing<Program>> ALL =
      ImmutableList.of(
          bulk("slice", 0.9, PassTable::slice)
              .describedAs("Delete all that emitted code does not reach."),
          new Row(FunctionExtractor.PASS, Tier.OWN_STAGE, 0.3, FunctionExtractor::edits)
              .describedAs("Keep the code at fault, with stand-ins for the rest."),
          bulk(LiftLambda.NAME, 0.5, new LiftLambda())
              .describedAs("Call a lambda from a bare region or kernel."),
          bulk(Regions.TO_HOST, 0.8, Regions::toHost)
              .describedAs("Run an offloaded region on the host."),
          new Row(Reducer.REPLAY, Tier.OWN_STAGE, 0.5, CPieces::instrumentations)
              .describedAs("Run one region, kernel or function alone, on recorded values."),
          new Row(RunCuts.SHORTEN, Tier.OWN_STAGE, 0.5, CRunCuts::firstSteps)
              .describedAs("End a time loop as soon as the failure shows."),
          new Row(RunCuts.UNRUN, Tier.OWN_STAGE, 0.9, CRunCuts::removals)
              .describedAs("Delete code that does not run before the wrong output."),
          new Row(RecordedValues.PASS, Tier.OWN_STAGE, 0.7, RecordedValues::instrumentation)
              .describedAs("Replace a call by the value that it gave."),
          new Row(Reducer.SELF_CHECK, Tier.OWN_STAGE, 1, SelfCheck::probes)
              .describedAs("At the end, make a wrong value's program check itself."),
          new Row(Instantiate.COLLAPSE, Tier.OWN_STAGE, 0.6, Instantiate::collapse)
              .describedAs("Make a template that has one instance plain."),
          new Row(Instantiate.RESOLVE, Tier.OWN_STAGE, 0.6, Instantiate::resolve)
              .describedAs("Replace a trait by the type or number that it gives."),
          bulk("vector-to-array", 0.5, ReduceLibraryUses::vectorsToArrays)
              .describedAs("Replace each std::vector by an array."),
          bulk("store-to-print", 0.6, ReduceLibraryUses::storeToPrint)
              .describedAs("Print a value in its kernel, and copy nothing back."),
          bulk("delete-unused", 0.8, DeleteDeclaration::unused)
              .describedAs("Delete a declaration that nothing names."),
          bulk("delete-spare", 0.6, DeleteDeclaration::redundant)
              .describedAs("Delete an overload or specialisation."),
          bulk("delete-statement", 0.5, new DeleteStatement()).describedAs("Delete a statement."),
          bulk("hoist-call", 0.5, new HoistCall())
              .describedAs("Replace a statement by a call in it."),
          bulk("drop-body", 0.5, ReduceBodies::drop)
              .describedAs("Turn a definition into a declaration."),
          bulk("empty-body", 0.2, ReduceBodies::empty)
              .describedAs("Empty a function, class or initialiser list."),
          bulk("drop-directive", 0.3, ReduceDirectives::drop)
              .describedAs("Drop a pragma, include or other directive."),
          bulk("drop-macro", 0.5, ReduceMacros::drop).describedAs("Drop a macro's definition."),
          bulk("resolve-conditional", 0.3, ReduceConditionals::edits)
              .describedAs("Keep one branch of an #if, or none."),
          bulk("delete-opaque", 0.05, new DeleteOpaque())
              .describedAs("Delete tokens that the grammar does not cover."),
          fine("delete-with-uses", 0.3, new DeleteWithUses())
              .describedAs("Delete a declaration and all that uses it."),
          fine("delete-run", 0.1, new DeleteRun())
              .describedAs("Delete a run of statements or elements."),
          fine("delete-item", 0.2, new DeleteItem())
              .describedAs("Delete an argument, element or capture."),
          fine("hoist-statement", 0.3, new HoistStatement())
              .describedAs("Pick a branch, or unroll a loop to its body."),
          fine("last-iteration", 0.3, HoistStatement::lastIteration)
              .describedAs("Replace a counted loop by its last iteration."),
          fine("fuse-loops", 0.3, new FuseLoops())
              .describedAs("Move a loop's body into the loop before it."),
          fine("hoist-expression", 0.3, new HoistExpression())
              .describedAs("Replace an expression by an operand."),
          fine("drop-specifier", 0.6, DropOptionalParts::specifiers)
              .describedAs("Drop a qualifier, attribute or unused name."),
          fine("join-attributes", 0.8, DropOptionalParts::joinAttributes)
              .describedAs("Put neighbouring attributes in one list."),
          fine("drop-initializer", 0.3, DropOptionalParts::initializers)
              .describedAs("Drop an initial value or a default."),
          fine("drop-base", 0.4, DropOptionalParts::bases).describedAs("Drop a base class."),
          fine("drop-constraint", 0.7, DropOptionalParts::constraints)
              .describedAs("Drop a requires clause."),
          fine("drop-scope", 0.1, DropOptionalParts::qualifiers)
              .describedAs("Drop the scope before a name."),
          fine("drop-template-arguments", 0.2, DropOptionalParts::templateArguments)
              .describedAs("Drop arguments that can be deduced."),
          fine("drop-clause", 0.6, ReduceDirectives::dropClause)
              .describedAs("Drop an OpenMP or OpenACC clause."),
          fine("drop-clause-item", 0.6, ReduceDirectives::dropClauseItem)
              .describedAs("Drop an item of a clause."),
          fine("simplify-clause", 0.4, ReduceDirectives::simplifyClause)
              .describedAs("Drop a map type, modifier or section bound."),
          fine("shorten-construct", 0.3, ReduceDirectives::shortenConstruct)
              .describedAs("Shorten a combined construct."),
          fine("drop-directive-pair", 0.4, ReduceDirectives::dropPair)
              .describedAs("Drop a declare target or variant pair."),
          fine("launch-to-call", 0.3, ReduceDirectives::launchToCall)
              .describedAs("Turn a kernel launch into a call."),
          fine("caller-to-declare-target", 0.5, ReduceEntryPoints::callerToDeclareTarget)
              .describedAs("Declare a function for the device, and drop its region."),
          fine("declare-target-to-region", 0.4, ReduceEntryPoints::declareTargetToRegion)
              .describedAs("Put a function's body in a region instead."),
          fine("function-to-main", 0.6, ReduceEntryPoints::functionToMain)
              .describedAs("Let a function take the place of an empty main."),
          fine("store-to-return", 0.4, ReduceEntryPoints::storeToReturn)
              .describedAs("Return a value that was stored through a pointer."),
          fine("call-to-parameter", 0.5, new ReduceOpaqueCalls())
              .describedAs("Replace a function with no body by a parameter."),
          fine("drop-unused-parameter", 0.9, new DropParameter(/* ofUnused= */ true))
              .describedAs("Drop a parameter that nothing names, with its arguments."),
          fine("drop-parameter", 0.2, new DropParameter(/* ofUnused= */ false))
              .describedAs("Drop any other parameter, and mend its uses."),
          fine("return-void", 0.3, ReduceFunctions::returnVoid)
              .describedAs("Make a return type void."),
          fine("merge-definition", 0.6, ReduceFunctions::mergeDefinition)
              .describedAs("Merge a definition with its declaration."),
          fine("drop-callers", 0.2, ReduceFunctions::dropCallers)
              .describedAs("Make a function external and delete its callers."),
          fine("dissolve-class", 0.1, ReduceMembers::dissolve)
              .describedAs("Make all of a class's members global."),
          fine("make-public", 0.9, ReduceMembers::makePublic)
              .describedAs("Turn a class into a struct."),
          fine("type-to-int", 0.2, ReduceTypes::toInt).describedAs("Replace a type by int."),
          fine("replace-type", 0.15, ReduceTypes::replaceEverywhere)
              .describedAs("Replace a class or typedef everywhere."),
          fine("hoist-type", 0.2, ReduceTypes::hoistArgument)
              .describedAs("Replace a type by one of its arguments."),
          fine("guess-type", 0.1, ReduceTypes::guess)
              .describedAs("Replace a dependent type by a guess."),
          fine("drop-indirection", 0.15, ReduceTypes::dropIndirection)
              .describedAs("Drop a pointer level or array dimension."),
          fine("enum-to-constants", 0.5, ReduceTypes::enumToConstants)
              .describedAs("Replace an enum by its numbers."),
          fine("drop-template-parameter", 0.6, ReduceTemplateParameters::drop)
              .describedAs("Drop an unused template parameter."),
          fine("promote-specialization", 0.2, ReduceTemplateParameters::promoteSpecialization)
              .describedAs("Let a specialisation replace its template."),
          fine("unwrap-namespace", 0.7, new UnwrapNamespace())
              .describedAs("Unwrap a namespace, with its qualifiers."),
          fine("value-to-constant", 0.2, ReduceValues::toConstant)
              .describedAs("Replace an expression by 0 or 1."),
          fine("value-to-variable", 0.1, ReduceValues::toVariable)
              .describedAs("Replace an expression by a variable in scope."),
          fine("value-to-braces", 0.1, ReduceValues::toEmptyBraces)
              .describedAs("Replace an object by {}."),
          fine("shrink-literal", 0.3, ReduceValues::shrinkLiteral)
              .describedAs("Shrink a literal or an array's size."),
          fine("fold-constant", 0.9, ReduceConstants::fold)
              .describedAs("Replace arithmetic on literals by its value."),
          fine("enlarge-bound", 0.1, ReduceConstants::enlargeBound)
              .describedAs("Replace an array's bound by a large number."),
          fine("forward-assignment", 0.2, ReduceVariables::forward)
              .describedAs("Move an assigned value to its next use."),
          fine("variable-to-constant", 0.15, ReduceVariables::toConstant)
              .describedAs("Replace a variable or function by 0 or 1."),
          fine("merge-names", 0.1, ReduceVariables::merge)
              .describedAs("Let one variable or function stand for two."),
          fine("join-declarations", 0.1, ReduceVariables::join)
              .describedAs("Declare neighbouring variables together."),
          rewrite("expand-macro", 0.6, ReduceMacros::expand).describedAs("Expand a macro."),
          rewrite("inline-call", 0.3, new InlineCall())
              .describedAs("Inline a function, lambda or device function."),
          rewrite("inline-into-teams", 0.1, ReduceEntryPoints::inlineIntoTeams)
              .describedAs("Inline a call, in a teams region."),
          rewrite("lift-member", 0.2, ReduceMembers::lift)
              .describedAs("Turn a member into a free function or variable."),
          rewrite("merge-base", 0.3, ReduceMembers::mergeBase)
              .describedAs("Merge a base into its derived class."),
          rewrite("inline-alias", 0.5, new InlineAlias()).describedAs("Inline a typedef or alias."),
          rewrite("unwrap-struct", 0.2, ReduceTypes::unwrapField)
              .describedAs("Replace a struct by one of its fields."),
          rewrite("substitute-template", 0.2, ReduceTemplateParameters::substitute)
              .describedAs("Fix a template parameter to one argument."),
          rewrite("value-to-parameter", 0.1, ReduceValues::toParameter)
              .describedAs("Replace an expression by a new parameter."),
          rewrite("escape-variable", 0.2, new EscapeVariable())
              .describedAs("Replace a statement by an opaque use of a variable."),
          rewrite("propagate", 0.4, ReduceVariables::propagate)
              .describedAs("Propagate a copy or a constant."),
          rewrite("local-to-global", 0.3, ReduceVariables::toGlobal)
              .describedAs("Move a local variable to global scope."),
          rewrite("variable-to-parameter", 0.3, ReduceVariables::toParameter)
              .describedAs("Turn a variable into a parameter."),
          lastResort("constructor-to-function", 0.2, ReduceMembers::constructorToFunction)
              .describedAs("Turn a class with only a constructor into a function."),
          lastResort("edit-tokens", 0.02, new DeleteTokens())
              .describedAs("Delete a few tokens or a pair of brackets."));

  private PassTable() {}

  private static Stream<Edit> slice(Program program) {
    return Stream.of(DependencyGraph.of(program).slice(SliceCriterion.PLAIN).edit());
  }

  private static Row bulk(String name, double prior, Pass<Program> pass) {
    return new Row(name, Tier.BULK, prior, pass);
  }

  private static Row fine(String name, double prior, Pass<Program> pass) {
    return new Row(name, Tier.FINE, prior, pass);
  }

  private static Row rewrite(String name, double prior, Pass<Program> pass) {
    return new Row(name, Tier.REWRITE, prior, pass);
  }

  private static Row lastResort(String name, double prior, Pass<Program> pass) {
    return new Row(name, Tier.LAST_RESORT, prior, pass);
  }

  private record Row(String name, Tier tier, double prior, Pass<Program> pass) {
    PassListing<Program> describedAs(String description) {
      return new PassListing<>(name, tier, prior, pass, description);
    }
  }
}
