package offcut.lang.c.analysis;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.directive.ConstructName;

/** A view of an OpenMP or OpenACC directive. */
public record DirectiveRegion(Node directive) {

  public static List<DirectiveRegion> all(Program program) {
    return program.tree().nodes(Kind.CONSTRUCT).stream()
        .map(construct -> new DirectiveRegion(construct.parent()))
        .toList();
  }

  /** The directive with its statement, if it has one. */
  public Node extent() {
    return directive.parent().is(Kind.DIRECTED) ? directive.parent() : directive;
  }

  public ConstructName name() {
    return new ConstructName(words().toList());
  }

  public boolean offloads() {
    return name().offloads(directive.word(2).equals("acc"));
  }

  private Stream<String> words() {
    Node construct = directive.child(Kind.CONSTRUCT).orElseThrow();
    return IntStream.range(0, construct.size())
        .mapToObj(construct::word)
        .takeWhile(word -> !word.equals("("))
        .flatMap(word -> ConstructName.spaced(word).stream());
  }
}
