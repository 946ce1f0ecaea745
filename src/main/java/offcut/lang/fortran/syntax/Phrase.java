package offcut.lang.fortran.syntax;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
    return Arrays.asList(rules).contains(rule);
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
    for (Phrase child : children) {
      if (child.rule.equals(wanted)) {
        return Optional.of(child);
      }
    }
    return Optional.empty();
  }

  /** This node and those below it that are of these rules, outermost first. */
  public Stream<Phrase> all(String... rules) {
    List<Phrase> found = new ArrayList<>();
    collect(Arrays.asList(rules), found);
    return found.stream();
  }

  private void collect(List<String> rules, List<Phrase> found) {
    if (rules.contains(rule)) {
      found.add(this);
    }
    for (Phrase child : children) {
      child.collect(rules, found);
    }
  }

  /** The innermost node of a rule that has a token. It takes logarithmic time in a long list. */
  public Optional<Phrase> around(int token, String wanted) {
    int index = indexAt(children, token);
    Optional<Phrase> inner =
        index < 0 ? Optional.empty() : children.get(index).around(token, wanted);
    return inner.isEmpty() && rule.equals(wanted) && contains(token) ? Optional.of(this) : inner;
  }

  /** The place of the phrase that has a token, among some that are in order. Negative for none. */
  static int indexAt(List<Phrase> phrases, int token) {
    int found = Collections.binarySearch(Lists.transform(phrases, Phrase::first), token);
    int index = found >= 0 ? found : -found - 2;
    return index >= 0 && phrases.get(index).contains(token) ? index : -1;
  }
}
