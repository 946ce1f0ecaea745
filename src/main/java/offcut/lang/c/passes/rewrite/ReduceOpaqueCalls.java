package offcut.lang.c.passes.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.api.Pass;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * Removes a function that has no body, and so only hides a value from the optimiser or keeps one
 * alive. A parameter of its caller does either in fewer tokens.
 */
public final class ReduceOpaqueCalls implements Pass<Program> {
  private static final int MOST_CALLS = 3;

  /**
   * {@code long get(); void f() { g(get()); }} becomes {@code void f(long p) { g(p); }}, and {@code
   * void use(int); void f() { use(x); }} becomes {@code void f(int *p) { *p = x; }}.
   */
  @Override
  public Stream<Edit> edits(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Entity opaque :
        program
            .entities(Role.FUNCTION)
            .filter(it -> it.isGlobal() && it.symbols().size() == 1)
            .toList()) {
      List<Call> calls = Call.to(opaque, program);
      Optional<FunctionDecl> caller =
          calls.stream()
              .findFirst()
              .flatMap(call -> FunctionDecl.of(CodeEdits.topLevelAround(call.node())));
      boolean isPrototype = opaque.first().function().filter(it -> it.body().isEmpty()).isPresent();
      if (isPrototype
          && !program.constraints().runs()
          && calls.size() <= MOST_CALLS
          && caller
              .filter(
                  it ->
                      !it.isMain()
                          && calls.stream().allMatch(call -> it.node().contains(call.node())))
              .isPresent()) {
        toParameters(opaque.first(), calls, caller.orElseThrow(), program).ifPresent(edits::add);
      }
    }
    return edits.stream();
  }

  private static Optional<Edit> toParameters(
      Symbol opaque, List<Call> calls, FunctionDecl caller, Program program) {
    List<Node> given = opaque.function().orElseThrow().parameters();
    boolean returns = opaque.function().orElseThrow().returnsValue();
    Optional<String> type =
        returns
            ? CodeEdits.typeWithPointers(opaque).map(program.source()::text)
            : given.stream().findFirst().filter(any -> given.size() == 1).map(Node::text);
    if (type.isEmpty()
        || (!returns && calls.stream().anyMatch(call -> call.arguments().size() != 1))) {
      return Optional.empty();
    }
    List<String> parameters = new ArrayList<>();
    Edit uses = Removal.of(opaque.extent());
    for (Call call : calls) {
      String name = CodeEdits.freshName(List.of("p", "q", "r").get(parameters.size()), program);
      Node outer = call.node().parent();
      boolean isLoaded =
          returns
              && type.get().endsWith("*")
              && outer.is(Kind.UNARY)
              && outer.startsWith("*")
              && !CodeEdits.needsObject(outer);
      parameters.add(
          (isLoaded ? type.get().substring(0, type.get().length() - 1) : type.get())
              + (returns ? " " : " *")
              + name);
      uses =
          uses.and(
              returns
                  ? Edit.replace(isLoaded ? outer : call.node(), name)
                  : Edit.hoist(call.arguments().get(0), call.node())
                      .and(Edit.insert(call.node().start(), "*" + name + " = ")));
    }
    return Optional.of(
        uses.and(ReduceFunctions.addParameter(caller, String.join(", ", parameters), program)));
  }
}
