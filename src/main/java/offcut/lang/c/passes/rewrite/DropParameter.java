package offcut.lang.c.passes.rewrite;

import static offcut.lang.c.edit.CodeEdits.editEach;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.Pass;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Drops a parameter, and its argument from every call: {@code void f(int a, int b); f(1, 2);}
 * becomes {@code void f(int b); f(2);}.
 *
 * @param ofUnused whether it takes the parameters that nothing names, which can nearly always go
 *     together, or the others
 */
public record DropParameter(boolean ofUnused) implements Pass<Program> {
  /** The edits of each lambda change every call of an object. */
  private static final int MAX_LAMBDAS = 200;

  @Override
  public Stream<Edit> edits(Program program) {
    Stream<Edit> ofFunctions =
        program
            .entities(Role.FUNCTION, Role.CONSTRUCTOR)
            .filter(entity -> !isOperator(entity) || entity.name().equals("operator()"))
            .flatMap(entity -> ofOverloads(List.of(entity), program));
    Stream<Edit> ofLambdas =
        program
            .nodes(Kind.LAMBDA)
            .limit(MAX_LAMBDAS)
            .map(lambda -> FunctionDecl.of(lambda).stream().toList())
            .flatMap(
                lambda ->
                    dropEach(lambda, Call.indirect(program), /* matchArity= */ true, program));
    return Streams.concat(ofFunctions, ofOverriders(program), ofLambdas);
  }

  /** A virtual function loses a parameter together with the functions that override it. */
  private Stream<Edit> ofOverriders(Program program) {
    ListMultimap<String, Entity> byName =
        Multimaps.index(
            program.entities(Role.FUNCTION).filter(Entity::isMember).toList(), Entity::name);
    return Multimaps.asMap(byName).values().stream()
        .filter(
            family -> family.size() > 1 && family.get(0).first().declaration().isAnyOf("virtual"))
        .flatMap(family -> ofOverloads(family, program));
  }

  private static boolean isOperator(Entity entity) {
    return entity.role() != Role.CONSTRUCTOR && entity.isUsedUnnamed();
  }

  /** Overloads, and their calls, are told apart by the number of parameters. */
  private Stream<Edit> ofOverloads(List<Entity> entities, Program program) {
    List<FunctionDecl> all =
        entities.stream().flatMap(entity -> CodeEdits.functionsOf(entity).stream()).toList();
    int symbols = entities.stream().mapToInt(entity -> entity.symbols().size()).sum();
    List<Call> calls =
        entities.stream().flatMap(entity -> Call.to(entity, program).stream()).toList();
    return Multimaps.asMap(Multimaps.index(all, function -> function.parameters().size()))
        .values()
        .stream()
        .flatMap(functions -> dropEach(functions, calls, functions.size() != symbols, program));
  }

  /** With {@code matchArity}, calls that have another number of arguments are left alone. */
  private Stream<Edit> dropEach(
      List<FunctionDecl> functions, List<Call> calls, boolean matchArity, Program program) {
    int arity = functions.get(0).parameters().size();
    List<List<Node>> argumentLists =
        calls.stream()
            .map(Call::arguments)
            .filter(list -> !matchArity || list.size() == arity)
            .toList();
    return IntStream.range(0, arity)
        .boxed()
        .flatMap(index -> drop(index, functions, argumentLists, program));
  }

  private Stream<Edit> drop(
      int index, List<FunctionDecl> functions, List<List<Node>> argumentLists, Program program) {
    List<Node> parameters =
        ListSlots.at(index, false, functions.stream().map(FunctionDecl::parameters));
    List<Node> arguments =
        ListSlots.at(index, ListSlots.isPack(parameters.get(0)), argumentLists.stream());
    Optional<Entity> used =
        ListSlots.entitiesOf(parameters, program).filter(p -> !p.uses().isEmpty()).findFirst();
    if (used.isEmpty() != ofUnused) {
      return Stream.empty();
    }
    Stream<Node> undeducible = parameters.stream().flatMap(p -> deducedOnlyFrom(p, program));
    Edit drop = Removal.of(Streams.concat(parameters.stream(), arguments.stream(), undeducible));
    if (used.isPresent()) {
      return repairsOfUses(used.get(), arguments, program).stream().map(drop::and);
    }
    // In C an empty list says nothing of the parameters, and a pedantic compiler rejects it.
    return program.constraints().cpp() || functions.get(0).parameters().size() > 1
        ? Stream.of(drop)
        : Stream.of(
            drop, editEach(parameters, it -> Edit.replace(it, "void")).and(Removal.of(arguments)));
  }

  /** The template parameters that only this parameter uses, and that must be dropped with it. */
  private static Stream<Node> deducedOnlyFrom(Node parameter, Program program) {
    return FunctionDecl.around(parameter).stream()
        .flatMap(function -> function.declaration().templateParameters().stream())
        .filter(type -> !ListSlots.usesOf(type, program).isEmpty())
        .filter(type -> ListSlots.usesOf(type, program).stream().allMatch(parameter::contains));
  }

  /**
   * Ways to keep the body valid: declare a global or a local variable of the parameter's name,
   * substitute the first call's argument or another pointer, or delete the statements that use the
   * parameter.
   */
  private static List<Edit> repairsOfUses(Entity parameter, List<Node> arguments, Program program) {
    Node declarator = parameter.first().node();
    String variable = CodeEdits.bareDeclaration(parameter.first(), program) + ";\n";
    List<Edit> repairs = new ArrayList<>();
    repairs.add(CodeEdits.declareBefore(declarator, variable));
    FunctionDecl.around(declarator)
        .flatMap(FunctionDecl::body)
        .ifPresent(body -> repairs.add(Edit.insert(body.inside().start(), variable)));
    if (!arguments.isEmpty() && !CodeEdits.mentions(arguments.get(0), program, Entity::isLocal)) {
      repairs.add(editEach(parameter.uses(), use -> CodeEdits.replaceUse(use, arguments.get(0))));
    }
    FunctionDecl.around(declarator).stream()
        .flatMap(function -> ListSlots.entitiesOf(function.parameters(), program))
        .filter(
            other ->
                !other.equals(parameter)
                    && other.first().node().has(Kind.POINTER)
                    && declarator.has(Kind.POINTER))
        .findFirst()
        .ifPresent(other -> repairs.add(CodeEdits.replaceUses(parameter, other.name())));
    repairs.add(Removal.of(parameter.uses().stream().map(CodeEdits::removableAround)));
    return repairs;
  }
}
