package offcut.lang.c.passes.rewrite;

import static offcut.lang.c.edit.CodeEdits.editEach;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.edit.ParameterBindings;
import offcut.lang.c.edit.Removal;
import offcut.lang.c.edit.Substitutes;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.names.SymbolTable;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Removes variables, or moves them to another scope. */
public final class ReduceVariables {
  private ReduceVariables() {}

  /** {@code int n = 4; f(n);} becomes {@code f(4);}. */
  public static Stream<Edit> propagate(Program program) {
    return usedSymbols(program, Role.VARIABLE, Role.FIELD, Role.ENUMERATOR)
        .flatMap(variable -> propagateInitialValue(variable, program));
  }

  private static Stream<Edit> propagateInitialValue(Symbol variable, Program program) {
    List<Node> initializer = variable.initializer().map(Node::children).orElse(List.of());
    if (initializer.isEmpty()) {
      return Stream.empty();
    }
    Node given = initializer.get(0);
    boolean bracketed = given.is(Kind.ARGUMENTS, Kind.INIT_LIST) && given.children().size() == 1;
    Node value = bracketed ? given.first() : given;
    List<Edit> perUse = new ArrayList<>();
    for (Node use : variable.entity().uses()) {
      Node user = CodeEdits.removableAround(use);
      if (user.is(Kind.CLAUSE_ITEM, Kind.CAPTURE)) {
        perUse.add(Removal.of(user));
      } else {
        String text = ParameterBindings.at(use, variable, program).text(value);
        perUse.add(CodeEdits.substitute(use, text, value));
      }
    }
    return CodeEdits.inlineUses(perUse, variable.extent(), variable.entity().isMember());
  }

  /** {@code x = a + b; f(x);} becomes {@code f(a + b);}. */
  public static Stream<Edit> forward(Program program) {
    return program
        .nodes(Kind.ASSIGNMENT)
        .filter(assignment -> assignment.parent().is(Kind.EXPRESSION_STATEMENT))
        .flatMap(assignment -> moveToNextUse(assignment, program));
  }

  private static Stream<Edit> moveToNextUse(Node assignment, Program program) {
    Node statement = assignment.parent();
    return program.names().meaning(assignment.first()).stream()
        .flatMap(variable -> variable.uses().stream())
        .filter(use -> use.start() >= assignment.end())
        .limit(1)
        .map(use -> CodeEdits.replaceUse(use, assignment.last()).and(Removal.of(statement)));
  }

  /** Replaces each read of a variable or call of a function by 0 or 1, and deletes each write. */
  public static Stream<Edit> toConstant(Program program) {
    return program
        .entities(Role.VARIABLE, Role.FIELD, Role.FUNCTION)
        .filter(entity -> !entity.uses().isEmpty())
        .flatMap(entity -> Stream.of("0", "1").map(constant -> replaceBy(constant, entity)));
  }

  private static Edit replaceBy(String constant, Entity entity) {
    List<Node> removed = new ArrayList<>();
    List<Node> reads = new ArrayList<>();
    entity.symbols().forEach(symbol -> removed.add(symbol.extent()));
    for (Node use : entity.uses()) {
      Node value = CodeEdits.withCall(SymbolTable.reference(use));
      if (CodeEdits.needsObject(value)) {
        removed.add(CodeEdits.removableAround(value));
      } else {
        reads.add(value);
      }
    }
    return Removal.of(removed).and(editEach(reads, read -> Edit.replace(read, constant)));
  }

  /**
   * {@code int a, b; f(b);} becomes {@code int a; f(a);}. It merges functions too, and a number
   * with what a pointer points to.
   */
  public static Stream<Edit> merge(Program program) {
    Substitutes substitutes = new Substitutes(program);
    List<Edit> edits = new ArrayList<>();
    for (Symbol variable : usedSymbols(program, Role.VARIABLE, Role.PARAMETER).toList()) {
      substitutes
          .variablesAt(variable.entity().uses().get(0))
          .filter(other -> other.entity() != variable.entity())
          .forEach(other -> edits.add(mergeInto(other, variable)));
    }
    for (Symbol symbol : usedSymbols(program, Role.FIELD, Role.FUNCTION).toList()) {
      symbol.declaration().node().parent().children().stream()
          .flatMap(sibling -> program.names().declaredBy(sibling).stream())
          .filter(other -> other.role() == symbol.role() && other.entity() != symbol.entity())
          .filter(other -> !other.entity().isUsedUnnamed() && arity(other) == arity(symbol))
          .limit(2)
          .forEach(other -> edits.add(mergeInto(other, symbol)));
    }
    return edits.stream();
  }

  private static int arity(Symbol symbol) {
    return symbol.function().map(function -> function.parameters().size()).orElse(-1);
  }

  private static Edit mergeInto(Symbol kept, Symbol removed) {
    boolean isLoaded =
        kept.role().isValue()
            && kept.node().has(Kind.POINTER)
            && kept.node().first().startsWith("*")
            && !removed.node().has(Kind.POINTER)
            && !removed.node().has(Kind.DIMENSION);
    String name = (isLoaded ? "*" : "") + kept.entity().name();
    return Removal.of(removed.extent())
        .and(editEach(removed.entity().uses(), use -> Edit.replace(CodeEdits.token(use, 0), name)));
  }

  /** Makes a local variable global, so that the optimiser does not know its value. */
  public static Stream<Edit> toGlobal(Program program) {
    return usedSymbols(program, Role.VARIABLE)
        .filter(variable -> variable.declaration().node().parent().is(Kind.BLOCK))
        .map(local -> moveToGlobalScope(local, program));
  }

  private static Edit moveToGlobalScope(Symbol local, Program program) {
    String declaration = CodeEdits.bareDeclaration(local, program) + ";\n";
    return Removal.of(local.extent()).and(CodeEdits.declareBefore(local.node(), declaration));
  }

  /** Makes a variable a parameter of the one function that uses it. */
  public static Stream<Edit> toParameter(Program program) {
    return usedSymbols(program, Role.VARIABLE)
        .filter(variable -> variable.node().is(Kind.DECLARATOR))
        .flatMap(variable -> moveToParameters(variable, program).stream());
  }

  private static Optional<Edit> moveToParameters(Symbol variable, Program program) {
    List<Node> uses = variable.entity().uses();
    String parameter = CodeEdits.bareDeclaration(variable, program);
    return FunctionDecl.of(CodeEdits.topLevelAround(uses.get(0)))
        .or(() -> FunctionDecl.around(variable.node()))
        .filter(function -> !function.isMain() && uses.stream().allMatch(function.node()::contains))
        .map(function -> ReduceFunctions.addParameter(function, parameter, program))
        .map(added -> Removal.of(variable.extent()).and(added));
  }

  /** {@code int a; int b;} becomes {@code int a, b;}. */
  public static Stream<Edit> join(Program program) {
    List<Edit> edits = new ArrayList<>();
    for (Node scope : program.nodes(Kind.FILE, Kind.BLOCK, Kind.MEMBERS).toList()) {
      for (int i = 1; i < scope.children().size(); i++) {
        edits.add(joinPair(scope.children().get(i - 1), scope.children().get(i), program));
      }
    }
    return edits.stream();
  }

  private static Edit joinPair(Node one, Node next, Program program) {
    Optional<String> type = beforeDeclarators(one, program);
    if (type.isEmpty() || !type.equals(beforeDeclarators(next, program))) {
      return Edit.NONE;
    }
    Node declarator = next.child(Kind.DECLARATOR).orElseThrow();
    return Edit.replace(Span.of(one.end() - 1, declarator.start()), ", ");
  }

  /** The specifiers and type of a declaration that is not a function's. */
  private static Optional<String> beforeDeclarators(Node node, Program program) {
    return node.child(Kind.DECLARATOR)
        .filter(declarator -> node.is(Kind.DECLARATION) && FunctionDecl.of(node).isEmpty())
        .map(first -> program.source().text(Span.of(node.start(), first.start())).strip());
  }

  private static Stream<Symbol> usedSymbols(Program program, Role... roles) {
    return program.symbols(roles).filter(symbol -> !symbol.entity().uses().isEmpty());
  }
}
