package offcut.lang.fortran.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A node of one statement's syntax tree, named after its rule in {@code Fortran.g4}.
 *
 * @param first the index of its first token in the statement
 * @param end the index after its last
 */
public record Phrase(String rule, int first, int end, List<Phrase> children) {
  public boolean is(String... rules) {
    return List.of(rules).contains(rule);
  }

  public int size() {
    return end - first;
  }

  public boolean contains(int token) {
    return first <= token && token < end;
  }

  public List<Phrase> children(String wanted) {
    return children.stream().filter(child -> child.is(wanted)).toList();
  }

  public Optional<Phrase> child(String wanted) {
    return children(wanted).stream().findFirst();
  }

  /** This node and those below it that are of these rules, outermost first. */
  public Stream<Phrase> all(String... rules) {
    return Stream.concat(
        is(rules) ? Stream.of(this) : Stream.empty(),
        children.stream().flatMap(child -> child.all(rules)));
  }
}
