package offcut.lang.fortran.syntax;

import static java.util.Comparator.comparingInt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import offcut.search.Cancellation;

/** Nests statements into constructs, by the rules that start and end something. */
final class Nesting {
  /** Deeper blocks count as plain statements, so that no walk of a tree runs out of stack. */
  private static final int DEEPEST = 200;

  private final List<Statement> statements;
  private int next;

  private Nesting(List<Statement> statements) {
    this.statements = statements;
  }

  static List<Construct> of(List<Statement> statements) {
    return new Nesting(statements).bodyUpTo(any -> false, 0);
  }

  /** The statement that ends the body is not taken. */
  private List<Construct> bodyUpTo(Predicate<Statement> ends, int depth) {
    List<Construct> body = new ArrayList<>();
    // The directives that have no end line yet, by their names.
    Map<List<String>, Deque<Construct>> unclosed = new HashMap<>();
    boolean followsContains = false;
    while (next < statements.size() && !ends.test(statements.get(next))) {
      Cancellation.check();
      Statement head = statements.get(next++);
      if (head.is("directive") && head.construct().get(0).equals("end")) {
        closeDirective(body, unclosed, head);
        continue;
      }
      followsContains |= head.isContains();
      boolean startsBlock =
          head.is("unitStart", "typeStart", "blockStart")
              || (followsContains && Construct.isModuleProcedure(head));
      Construct own =
          startsBlock && depth < DEEPEST
              ? block(head, depth)
              : of(head, List.of(), Optional.empty());
      Construct last = body.isEmpty() ? own : body.get(body.size() - 1);
      if (head.keyword().equals("do") && last.all().size() == 1 && last.isLoopDirective()) {
        body.set(body.size() - 1, of(last.head(), List.of(own), Optional.empty()));
      } else {
        body.add(own);
      }
      if (head.is("directive")) {
        unclosed.computeIfAbsent(nameOf(head.construct()), any -> new ArrayDeque<>()).push(own);
      }
    }
    return body;
  }

  /** A loop with a label ends at that, where an inner loop may end too. */
  private Construct block(Statement head, int depth) {
    Optional<String> label = head.body().child("label").map(head::spelling);
    Predicate<Statement> hasLabel = it -> label.filter(it.word(0)::equals).isPresent();
    BooleanSupplier hasEndedWithInner = () -> hasLabel.test(statements.get(next - 1));
    List<Construct> body =
        bodyUpTo(
            it -> it.is("ending") || hasLabel.test(it) || hasEndedWithInner.getAsBoolean(),
            depth + 1);
    boolean hasOwnEnd =
        next < statements.size() && (label.isEmpty() || hasLabel.test(statements.get(next)));
    return of(head, body, hasOwnEnd ? Optional.of(statements.get(next++)) : Optional.empty());
  }

  private void closeDirective(
      List<Construct> body, Map<List<String>, Deque<Construct>> unclosed, Statement end) {
    List<String> words = end.construct();
    Deque<Construct> starts =
        unclosed.getOrDefault(nameOf(words.subList(1, words.size())), new ArrayDeque<>());
    while (!starts.isEmpty()) {
      // A directive that another region has taken in meanwhile is no longer in this body.
      int place =
          Collections.binarySearch(body, starts.pop(), comparingInt(it -> it.head().index()));
      if (place >= 0) {
        Construct open = body.get(place);
        List<Construct> inner = new ArrayList<>(open.body());
        inner.addAll(body.subList(place + 1, body.size()));
        body.subList(place, body.size()).clear();
        body.add(of(open.head(), inner, Optional.of(end)));
        return;
      }
    }
    body.add(of(end, List.of(), Optional.empty()));
  }

  /** The name by which a directive and its end line match. */
  private static List<String> nameOf(List<String> words) {
    return words.contains("atomic") ? List.of("atomic") : words;
  }

  private Construct of(Statement head, List<Construct> body, Optional<Statement> end) {
    Statement last = end.orElseGet(() -> body.isEmpty() ? head : body.get(body.size() - 1).last());
    return new Construct(statements.subList(head.index(), last.index() + 1), body, end);
  }
}
