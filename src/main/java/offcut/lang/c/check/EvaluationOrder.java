package offcut.lang.c.check;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/**
 * Finds the expressions whose value depends on which operand is evaluated first, as that of {@code
 * printf("%d %d", next(), count)} does if {@code next} changes {@code count}. Variables are told
 * apart by name, and a function's effects are those of all that it calls.
 */
final class EvaluationOrder {
  /** The functions of the C library that give something else each time. */
  private static final Set<String> WITH_STATE =
      Tokens.words("rand random drand48 lrand48 getchar getc fgetc strtok");

  /** Two operands of {@code whole}, of which the first changes a variable that the other uses. */
  record Conflict(Node whole, Node writer, Node other, String variable) {}

  /** Each element is an {@link Entity}, or the name of a function with state. */
  private record Effects(Set<Object> reads, Set<Object> writes) {
    Effects() {
      this(new HashSet<>(), new LinkedHashSet<>());
    }
  }

  /**
   * What a call does to variables outside the function, and whether it writes through arguments.
   */
  private record Summary(Effects effects, boolean writesArguments) {}

  private final Program program;
  private final Map<Entity, Summary> summaries = new HashMap<>();

  EvaluationOrder(Program program) {
    this.program = program;
  }

  List<Conflict> conflicts() {
    List<Conflict> conflicts = new ArrayList<>();
    for (Node whole :
        program.nodes(Kind.CALL, Kind.BINARY, Kind.ASSIGNMENT, Kind.SUBSCRIPT).toList()) {
      List<Node> operands = unsequencedOperands(whole);
      if (operands.size() < 2 || operands.stream().noneMatch(EvaluationOrder::mayWrite)) {
        continue;
      }
      List<Effects> effects = operands.stream().map(this::effectsOf).toList();
      for (int i = 0; i < operands.size() * operands.size(); i++) {
        int writer = i / operands.size();
        int other = i % operands.size();
        Set<Object> used = Sets.union(effects.get(other).reads, effects.get(other).writes);
        Set<Object> both = Sets.intersection(effects.get(writer).writes, used);
        if (writer != other && !both.isEmpty()) {
          conflicts.add(
              new Conflict(
                  whole,
                  operands.get(writer),
                  operands.get(other),
                  both.iterator().next().toString()));
          break;
        }
      }
    }
    return conflicts;
  }

  /** C++17 orders the operands of a shift, a subscript and an assignment. */
  private List<Node> unsequencedOperands(Node whole) {
    String operator = Call.operatorOf(whole);
    boolean isOrderedInCpp = !whole.is(Kind.CALL, Kind.BINARY) || operator.matches("<<|>>");
    if (operator.matches("&&|\\|\\|") || (isOrderedInCpp && program.constraints().cpp())) {
      return List.of();
    } else if (whole.is(Kind.CALL)) {
      return whole.last().is(Kind.ARGUMENTS) ? whole.last().children() : List.of();
    } else if (operator.equals("=")) {
      return Stream.concat(
              whole.first().subtree(Kind.INDEX).flatMap(it -> it.children().stream()),
              Stream.of(whole.last()))
          .toList();
    }
    return whole.children();
  }

  private static boolean mayWrite(Node operand) {
    return operand.subtree().anyMatch(node -> node.is(Kind.CALL) || isUpdate(node));
  }

  private static boolean isUpdate(Node node) {
    return node.is(Kind.ASSIGNMENT, Kind.POSTFIX)
        || (node.is(Kind.UNARY) && (node.startsWith("++") || node.startsWith("--")));
  }

  private Effects effectsOf(Node code) {
    Effects effects = new Effects();
    for (Node node : code.subtree().filter(it -> isRunBy(it, code)).toList()) {
      if (isUpdate(node) && !node.children().isEmpty()) {
        variableOf(node.first()).ifPresent(effects.writes::add);
      } else if (node.is(Kind.CALL)) {
        addCall(node, effects);
      } else if (node.is(Kind.NAME) && node.isExpression() && !isOnlyAnAddress(node)) {
        variableOf(node).ifPresent(effects.reads::add);
      }
    }
    return effects;
  }

  private static boolean isRunBy(Node node, Node code) {
    return node.enclosing(Kind.LAMBDA).filter(code::contains).isEmpty();
  }

  private boolean isOnlyAnAddress(Node name) {
    boolean isIndirect =
        variableOf(name)
            .filter(
                it -> it.first().node().has(Kind.POINTER) || it.first().node().has(Kind.DIMENSION))
            .isPresent();
    return (name.parent().is(Kind.UNARY) && name.parent().startsWith("&"))
        || (isIndirect && name.parent().is(Kind.ARGUMENTS));
  }

  /** The variable that an expression such as {@code *a[i].b} is a part of. */
  private Optional<Entity> variableOf(Node expression) {
    return expression
        .find(Kind.NAME)
        .flatMap(program.names()::meaning)
        .filter(it -> it.role().isValue());
  }

  private void addCall(Node call, Effects effects) {
    String name = call.first().word(call.first().size() - 1);
    if (WITH_STATE.contains(name)) {
      effects.writes.add(name);
    }
    Optional<Summary> summary = program.names().meaning(call.first()).map(this::summaryOf);
    if (summary.isEmpty()) {
      return;
    }
    effects.reads.addAll(summary.get().effects.reads);
    effects.writes.addAll(summary.get().effects.writes);
    if (summary.get().writesArguments) {
      Stream.concat(
              call.last().children().stream(),
              Stream.of(call.first()).filter(it -> it.is(Kind.MEMBER)).map(Node::first))
          .filter(argument -> argument.is(Kind.NAME) || argument.startsWith("&"))
          .filter(
              argument ->
                  !argument.is(Kind.NAME)
                      || program.constraints().cpp()
                      || isOnlyAnAddress(argument))
          .forEach(argument -> variableOf(argument).ifPresent(effects.writes::add));
    }
  }

  private Summary summaryOf(Entity callee) {
    Summary known = summaries.get(callee);
    if (known != null) {
      return known;
    }
    // A recursive call adds nothing to what the function does anyway.
    summaries.put(callee, new Summary(new Effects(), false));
    Effects outer = new Effects();
    boolean writesArguments = false;
    for (FunctionDecl function : definitionsOf(callee)) {
      Effects own = function.body().map(this::effectsOf).orElseGet(Effects::new);
      own.reads.stream().filter(it -> outlives(it, function)).forEach(outer.reads::add);
      own.writes.stream().filter(it -> outlives(it, function)).forEach(outer.writes::add);
      writesArguments |= own.writes.stream().anyMatch(EvaluationOrder::isReachedThroughArgument);
    }
    summaries.put(callee, new Summary(outer, writesArguments));
    return new Summary(outer, writesArguments);
  }

  private static List<FunctionDecl> definitionsOf(Entity callee) {
    return Stream.concat(
            CodeEdits.functionsOf(callee).stream(),
            callee
                .first()
                .initializer()
                .flatMap(it -> it.child(Kind.LAMBDA))
                .flatMap(FunctionDecl::of)
                .stream())
        .toList();
  }

  private static boolean outlives(Object variable, FunctionDecl function) {
    return !(variable instanceof Entity entity)
        || entity.first().declaration().isAnyOf("static")
        || (entity.role() != Role.FIELD && !function.node().contains(entity.first().part()));
  }

  private static boolean isReachedThroughArgument(Object variable) {
    return variable instanceof Entity entity
        && (entity.role() == Role.FIELD
            || (entity.role() == Role.PARAMETER
                && !entity.first().declaration().isAnyOf("const")
                && (entity.first().node().has(Kind.POINTER)
                    || entity.first().node().has(Kind.DIMENSION))));
  }
}
