package offcut.lang.fortran.syntax;

import com.google.common.collect.Streams;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import offcut.lang.directive.ConstructName;

/**
 * A statement, or a program unit or block from its first statement to its end. A directive is a
 * construct too, with its loop or with all up to its {@code end} line.
 */
public record Construct(Statement head, List<Construct> body, Optional<Statement> end) {

  /** Deeper blocks count as plain statements, so that no walk of a tree runs out of stack. */
  private static final int DEEPEST = 200;

  public Stream<Statement> statements() {
    return Streams.concat(
        Stream.of(head), body.stream().flatMap(Construct::statements), end.stream());
  }

  /** This one and all in it, outermost first. */
  public Stream<Construct> constructs() {
    return Stream.concat(Stream.of(this), body.stream().flatMap(Construct::constructs));
  }

  public boolean isLoopDirective() {
    return new ConstructName(head.construct()).isOfLoop();
  }

  public boolean isUnit() {
    return head.is("unitStart");
  }

  public boolean isModule() {
    return isUnit() && head.keyword().equals("module") && head.body().size() == 2;
  }

  public boolean isProcedure() {
    return isUnit() && !isModule() && !head.keyword().matches("program|submodule|block");
  }

  /** Whether it belongs before a unit's first executable statement. */
  public boolean isSpecification() {
    return head.is(
            "implicitNone", "use", "declaration", "binding", "attributeStatement", "typeStart")
        || (!head.is("assignment")
            && head.keyword()
                .matches("abstract|interface|enum|implicit|parameter|common|equivalence|namelist"))
        || head.construct().stream()
            .anyMatch(word -> word.matches("declare|routine|threadprivate|requires"));
  }

  /** That of a unit or a type. */
  public String name() {
    return head.declared().findFirst().map(head::spelling).orElse("");
  }

  static List<Construct> nest(List<Statement> statements) {
    return bodyOf(new ArrayDeque<>(statements), any -> false, 0);
  }

  /** Up to a statement that ends it, which is not taken. */
  private static List<Construct> bodyOf(
      Deque<Statement> rest, Predicate<Statement> ends, int depth) {
    List<Construct> body = new ArrayList<>();
    while (!rest.isEmpty() && !ends.test(rest.element())) {
      Statement head = rest.remove();
      if (head.is("directive") && head.construct().get(0).equals("end")) {
        closeDirective(body, head);
        continue;
      }
      Construct next =
          (head.is("unitStart", "typeStart", "blockStart")
                      || (isModuleProcedure(head) && followsContains(body)))
                  && depth < DEEPEST
              ? block(head, rest, depth)
              : new Construct(head, List.of(), Optional.empty());
      Construct last = body.isEmpty() ? next : body.get(body.size() - 1);
      boolean isItsLoop =
          head.keyword().equals("do")
              && last.body.isEmpty()
              && last.end.isEmpty()
              && last.isLoopDirective();
      if (isItsLoop) {
        body.set(body.size() - 1, new Construct(last.head, List.of(next), Optional.empty()));
      } else {
        body.add(next);
      }
    }
    return body;
  }

  /** In an interface it is a list of names, and after {@code contains} it starts a procedure. */
  public static boolean isModuleProcedure(Statement statement) {
    return statement.is("attributeStatement") && statement.keyword().equals("module");
  }

  private static boolean followsContains(List<Construct> earlier) {
    return earlier.stream().anyMatch(it -> it.head.keyword().equals("contains"));
  }

  /** A loop with a label ends at that, where an inner loop may end too. */
  private static Construct block(Statement head, Deque<Statement> rest, int depth) {
    Optional<String> label = head.body().child("label").map(head::spelling);
    Predicate<Statement> ends =
        statement -> statement.is("ending") || label.filter(statement.word(0)::equals).isPresent();
    List<Construct> body = new ArrayList<>();
    if (label.isPresent()
        && !rest.isEmpty()
        && rest.element().body().child("label").map(rest.element()::spelling).equals(label)
        && depth < DEEPEST) {
      return new Construct(head, List.of(block(rest.remove(), rest, depth + 1)), Optional.empty());
    }
    body.addAll(bodyOf(rest, ends, depth + 1));
    boolean isOwnEnd =
        !rest.isEmpty() && (label.isEmpty() || rest.element().word(0).equals(label.get()));
    return new Construct(head, body, isOwnEnd ? Optional.of(rest.remove()) : Optional.empty());
  }

  private static void closeDirective(List<Construct> body, Statement end) {
    List<String> words = end.construct().subList(1, end.construct().size());
    for (int i = body.size() - 1; i >= 0; i--) {
      Construct open = body.get(i);
      if (open.end.isEmpty()
          && !words.isEmpty()
          && (open.head.construct().equals(words)
              || (words.equals(List.of("atomic")) && open.head.construct().contains("atomic")))) {
        List<Construct> inner =
            Stream.concat(open.body.stream(), body.stream().skip(i + 1L)).toList();
        body.subList(i, body.size()).clear();
        body.add(new Construct(open.head, inner, Optional.of(end)));
        return;
      }
    }
    body.add(new Construct(end, List.of(), Optional.empty()));
  }
}
