package offcut.lang.c.replay;

import java.util.List;
import java.util.Optional;
import offcut.lang.c.edit.CodeEdits;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/**
 * A variable of a replay, and the expressions of the piece that it stands for.
 *
 * @param path the tokens of those before their first subscript, by which a clause names them
 */
record Slot(String name, Sort sort, String path, int rank, List<Site> sites) {
  /** What a slot stands for. */
  enum Sort {
    /** A number that has a name of its own outside the piece. */
    VARIABLE,
    /** Such a number that the piece needs at compile time. */
    CONSTANT,
    /** Any other foreign number, such as {@code cells[i].mass} or {@code view(i, j)}. */
    PATH,
    /** A number that the piece returns, or hands to a function that the replay lacks. */
    RESULT,
    /** The name of a type that is declared elsewhere, such as a template's parameter. */
    TYPE
  }

  /**
   * One expression. Its element is that of the counters, and then of its own subscripts.
   *
   * @param counters those of the loops around it, if its value may change with them in a way that
   *     its subscripts do not show
   * @param isAtEntry whether it is recorded when the piece starts, and not where it stands
   */
  record Site(Node node, List<String> counters, List<Node> subscripts, boolean isAtEntry) {
    /** The expression with the parentheses around it. */
    private Node operand() {
      Node operand = node;
      while (operand.parent().is(Kind.PARENTHESES)) {
        operand = operand.parent();
      }
      return operand;
    }

    /** Whether it is changed on the spot, or has its address taken. */
    boolean isChanged() {
      return CodeEdits.needsObject(operand()) && !operand().parent().is(Kind.CLAUSE_ITEM);
    }

    /** The same, or a reference may be bound to it. */
    boolean mayChange() {
      Node outer = operand().parent();
      return isChanged()
          || (outer.is(Kind.INITIALIZER) && outer.parent().has(Kind.POINTER))
          || (outer.is(Kind.ARGUMENTS)
              && outer.parent().is(Kind.CALL)
              && !PlainCalls.isMaths(outer.word(-1)));
    }

    /** The assignment that sets it without reading it. */
    Optional<Node> setter() {
      Node operand = operand();
      return Optional.of(operand.parent())
          .filter(
              it ->
                  it.is(Kind.ASSIGNMENT)
                      && it.first() == operand
                      && operand.wordAfter().equals("="));
    }
  }

  boolean isVariable() {
    return sort != Sort.TYPE && sort != Sort.CONSTANT;
  }

  boolean mayChange() {
    return sort == Sort.RESULT || (isVariable() && sites.stream().anyMatch(Site::mayChange));
  }

  /** Whether the piece sets it before it reads it, so that its first value does not matter. */
  boolean isSetFirst() {
    if (rank > 0 || sort == Sort.RESULT) {
      return sort == Sort.RESULT || sites.stream().allMatch(site -> site.setter().isPresent());
    }
    return sites
        .get(0)
        .setter()
        .filter(setter -> sites.stream().skip(1).noneMatch(other -> setter.contains(other.node)))
        .isPresent();
  }
}
