package offcut.lang.fortran.syntax;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Span;
import offcut.lang.directive.ConstructName;
import org.jspecify.annotations.Nullable;

/**
 * A statement, or a program unit or block from its first statement to its end. A directive is a
 * construct too, with its loop or with all up to its {@code end} line.
 *
 * @param all its statements, from the first to the last
 */
public record Construct(List<Statement> all, List<Construct> body, Optional<Statement> end) {
  private static final Set<String> SPECIFYING =
      Set.of(
          "abstract",
          "interface",
          "enum",
          "implicit",
          "common",
          "equivalence",
          "namelist",
          "data",
          "bind",
          "generic");
  private static final Set<String> DECLARATIVE =
      Set.of("declare", "routine", "threadprivate", "requires");

  public Statement head() {
    return all.get(0);
  }

  public Statement last() {
    return all.get(all.size() - 1);
  }

  public Stream<Statement> statements() {
    return all.stream();
  }

  public boolean contains(Statement statement) {
    return head().index() <= statement.index() && statement.index() <= last().index();
  }

  public Span span() {
    return Span.of(head().start(), last().end());
  }

  public boolean isLoopDirective() {
    return head().is("directive") && new ConstructName(head().construct()).isOfLoop();
  }

  /** Whether it is a program unit or a procedure. */
  public boolean isUnit() {
    return head().is("unitStart") || (end.isPresent() && isModuleProcedure(head()));
  }

  public boolean isModule() {
    return head().is("unitStart") && head().keyword().equals("module") && head().body().size() == 2;
  }

  public boolean isProcedure() {
    return head().is("unitStart")
        && !isModule()
        && !Set.of("program", "submodule", "block").contains(head().keyword());
  }

  /** Whether it has names of its own, which a type's components are not. */
  public boolean isScope() {
    return isUnit()
        || (head().is("blockStart") && Set.of("block", "associate").contains(head().keyword()));
  }

  public boolean isInterface() {
    return head().is("blockStart") && Set.of("interface", "abstract").contains(head().keyword());
  }

  /** Whether it belongs before a unit's first executable statement. */
  public boolean isSpecification() {
    Statement head = head();
    return head.is(
            "implicitNone", "use", "declaration", "binding", "attributeStatement", "typeStart")
        || (!head.is("assignment") && SPECIFYING.contains(head.keyword()))
        || (head.is("directive") && !Collections.disjoint(head.construct(), DECLARATIVE));
  }

  /** That of a unit or a type. */
  public String name() {
    return head().declared().findFirst().map(head()::spelling).orElse("");
  }

  /** For a unit, all before its {@code contains}. */
  public List<Construct> ownPart() {
    return body.stream().takeWhile(it -> !it.head().isContains()).toList();
  }

  /**
   * For a unit, what follows its declarations. A conditional of the preprocessor at the start
   * belongs to that if it holds no declaration.
   */
  public List<Construct> executablePart() {
    List<Construct> own = isModule() ? List.of() : ownPart();
    int start = 0;
    int depth = 0;
    boolean isInSpecification = false;
    for (int i = 0; i < own.size(); i++) {
      Statement head = own.get(i).head();
      String line = head.is("opaque") ? head.word(0).replaceFirst("^#\\s*", "#") : "";
      depth += line.startsWith("#if") ? 1 : line.startsWith("#endif") ? -1 : 0;
      isInSpecification |=
          (own.get(i).isSpecification() && !head.keyword().equals("data"))
              || (line.startsWith("!$") && line.matches("(?s)!\\$\\s+use\\b.*"));
      if (isInSpecification && depth == 0) {
        start = i + 1;
        isInSpecification = false;
      }
    }
    return own.subList(start, own.size());
  }

  /** In an interface it is a list of names, and after {@code contains} it starts a procedure. */
  public static boolean isModuleProcedure(Statement statement) {
    return statement.is("attributeStatement") && statement.keyword().equals("module");
  }

  /** A construct is known by its first statement, so that it is a cheap key. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Construct construct && head().equals(construct.head());
  }

  @Override
  public int hashCode() {
    return head().index();
  }
}
