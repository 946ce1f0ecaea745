package offcut.lang.c.passes.rewrite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.ListSlots;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Keeps a function's code alive, and on the device, in fewer tokens. */
public final class ReduceEntryPoints {
  private ReduceEntryPoints() {}

  /**
   * A function whose target region calls {@code f} becomes {@code #pragma omp declare target(f)}.
   */
  public static Stream<Edit> callerToDeclareTarget(Program program) {
    return program
        .nodes(Kind.DIRECTED)
        .filter(region -> region.word(3).equals("target"))
        .flatMap(
            region ->
                region
                    .last()
                    .subtree(Kind.CALL)
                    .flatMap(call -> program.names().meaning(call.first()).stream())
                    .filter(callee -> callee.role() == Role.FUNCTION && callee.isGlobal())
                    .map(
                        callee ->
                            Edit.replace(
                                CodeEdits.topLevelAround(region),
                                "\n#pragma omp declare target(" + callee.name() + ")\n")));
  }

  /** {@code #pragma omp declare target(f)} becomes a target region around the body of {@code f}. */
  public static Stream<Edit> declareTargetToRegion(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node construct :
        program
            .nodes(Kind.CONSTRUCT)
            .filter(it -> it.spelling().startsWith("declare target ("))
            .toList()) {
      List<FunctionDecl> functions =
          CodeEdits.entitiesUsedIn(construct, program)
              .flatMap(entity -> CodeEdits.functionsOf(entity).stream())
              .toList();
      for (Node body : functions.stream().flatMap(function -> function.body().stream()).toList()) {
        boolean isOne = body.children().size() == 1 && body.first().kind().isStatement();
        Edit region =
            Edit.insert(body.start() + 1, "\n#pragma omp target\n" + (isOne ? "" : "{"))
                .and(Edit.insert(body.end() - 1, isOne ? "" : "}"));
        edits.add(region.and(Edit.delete(construct.parent())));
      }
    }
    return edits.stream();
  }

  /**
   * Inlines a call, and turns the bare target region around it into {@code target teams}. A
   * compiler outlines that one's body and inlines it again, so a failure that needs inlining may
   * survive.
   */
  public static Stream<Edit> inlineIntoTeams(Program program) {
    List<Node> regions =
        program
            .nodes(Kind.DIRECTED)
            .filter(
                region ->
                    region.first().items(Kind.CONSTRUCT).isEmpty()
                        && region
                            .first()
                            .child(Kind.CONSTRUCT)
                            .filter(it -> it.spelling().equals("target"))
                            .isPresent())
            .toList();
    return regions.isEmpty()
        ? Stream.empty()
        : new InlineCall()
            .edits(program)
            .flatMap(
                inlining ->
                    regions.stream()
                        .filter(
                            region -> inlining.splices().stream().anyMatch(region.last()::contains))
                        .map(
                            region ->
                                inlining.and(
                                    Edit.replace(CodeEdits.token(region, 3), "target teams"))));
  }

  /** {@code void f(int n) { g(n); } int main() {}} becomes {@code int main() { int n; g(n); }}. */
  public static Stream<Edit> functionToMain(Program program) {
    Optional<FunctionDecl> main =
        program
            .functions()
            .filter(
                it ->
                    it.isMain() && it.body().filter(body -> body.children().isEmpty()).isPresent())
            .findFirst();
    List<Edit> edits = new ArrayList<>();
    for (FunctionDecl function :
        program
            .functions()
            .filter(it -> it.node().parent().isRoot() && it.body().isPresent() && !it.isMain())
            .toList()) {
      String variables =
          ListSlots.entitiesOf(function.parameters(), program)
              .map(it -> CodeEdits.bareDeclaration(it.first(), program) + ";")
              .collect(joining());
      Span head = Span.of(function.node().start(), function.body().orElseThrow().start() + 1);
      main.ifPresent(
          empty ->
              edits.add(
                  Edit.replace(head, "int main() {" + variables).and(Edit.delete(empty.node()))));
    }
    return edits.stream();
  }

  /** {@code void f(int *p) { *p = g(); }} becomes {@code int f() { return g(); }}. */
  public static Stream<Edit> storeToReturn(Program program) {
    return program
        .nodes(Kind.ASSIGNMENT)
        .filter(
            store -> store.parent().is(Kind.EXPRESSION_STATEMENT) && !store.first().is(Kind.NAME))
        .flatMap(
            store ->
                CodeEdits.entitiesUsedIn(store.first(), program)
                    .limit(1)
                    .flatMap(pointer -> toReturn(store, pointer)));
  }

  private static Stream<Edit> toReturn(Node store, Entity pointer) {
    Optional<FunctionDecl> function =
        FunctionDecl.around(store).filter(it -> it.declaration().hasType("void"));
    Optional<Node> element = pointer.first().declaration().type();
    if (function.isEmpty() || element.isEmpty() || !pointer.first().node().has(Kind.POINTER)) {
      return Stream.empty();
    }
    Edit returns =
        Edit.replace(function.get().declaration().type().orElseThrow(), element.get().text())
            .and(Edit.replace(Span.of(store.start(), store.last().start()), "return "))
            .and(Removal.of(function.get().declaration().specifiers("kernel", "__kernel")));
    Symbol declared = pointer.first();
    if (pointer.uses().stream().allMatch(store.first()::contains)) {
      return Stream.of(
          returns.and(
              Removal.of(
                  declared.role() == Role.PARAMETER
                      ? declared.declaration().node()
                      : declared.extent())));
    }
    // What else was read through the pointer can be passed by value.
    List<Node> reads =
        pointer.uses().stream().map(use -> SymbolTable.reference(use).parent()).toList();
    boolean onlyReads =
        reads.stream()
            .allMatch(
                read -> read.is(Kind.SUBSCRIPT) || (read.is(Kind.UNARY) && read.startsWith("*")));
    Edit byValue =
        CodeEdits.editEach(reads, read -> Edit.replace(read, pointer.name()))
            .and(Removal.of(declared.node().children(Kind.POINTER)));
    return onlyReads ? Stream.of(returns.and(byValue)) : Stream.empty();
  }
}
