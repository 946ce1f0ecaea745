package offcut.lang.fortran.passes;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.lang.fortran.syntax.Construct;
import offcut.lang.fortran.syntax.FortranFile;
import offcut.lang.fortran.syntax.Phrase;
import offcut.lang.fortran.syntax.Statement;

/**
 * Builds an edit from changes of statements and their tokens. Each statement that changes is laid
 * out anew, so a pass need not know the source form.
 */
public final class Change {
  private final FortranFile file;
  private final Set<Statement> deleted = new HashSet<>();

  /** What each token has become: nothing, itself, or others. */
  private final Map<Statement, List<List<String>>> rewritten = new HashMap<>();

  private final ListMultimap<Statement, List<String>> appended = LinkedListMultimap.create();

  public Change(FortranFile file) {
    this.file = file;
  }

  public Change delete(Statement statement) {
    deleted.add(statement);
    return this;
  }

  public Change delete(Construct construct) {
    construct.statements().forEach(deleted::add);
    return this;
  }

  boolean deletes(Statement statement) {
    return deleted.contains(statement);
  }

  public Change replace(Statement statement, int first, int end, List<String> tokens) {
    List<List<String>> slots = slotsOf(statement);
    for (int i = first; i < end; i++) {
      slots.set(i, i == first ? tokens : List.of());
    }
    return this;
  }

  Change replace(Statement statement, Phrase phrase, List<String> tokens) {
    return replace(statement, phrase.first(), phrase.end(), tokens);
  }

  /** Removes a phrase with the comma after it, or else with the one before it. */
  public Change removeItem(Statement statement, Phrase item) {
    replace(statement, item, List.of());
    List<List<String>> slots = slotsOf(statement);
    int after = item.end();
    int before = item.first() - 1;
    while (after < slots.size() && slots.get(after).isEmpty()) {
      after++;
    }
    while (before >= 0 && slots.get(before).isEmpty()) {
      before--;
    }
    int comma =
        statement.word(after).equals(",")
            ? after
            : statement.word(before).equals(",") ? before : -1;
    return comma < 0 ? this : replace(statement, comma, comma + 1, List.of());
  }

  boolean removes(Statement statement, Phrase phrase) {
    return slotsOf(statement).subList(phrase.first(), phrase.end()).stream()
        .allMatch(List::isEmpty);
  }

  /** Puts a new statement after one, also if that is deleted. */
  public Change append(Statement statement, List<String> tokens) {
    appended.put(statement, tokens);
    return this;
  }

  private List<List<String>> slotsOf(Statement statement) {
    return rewritten.computeIfAbsent(
        statement,
        any -> statement.tokens().stream().map(List::of).collect(toCollection(ArrayList::new)));
  }

  public Edit edit() {
    Set<Statement> touched = Sets.union(Sets.union(deleted, rewritten.keySet()), appended.keySet());
    return Edit.all(touched.stream().map(statement -> Edit.replace(statement, textOf(statement))));
  }

  private String textOf(Statement statement) {
    List<String> own =
        deleted.contains(statement)
            ? List.of()
            : slotsOf(statement).stream().flatMap(List::stream).toList();
    String lines =
        Stream.concat(Stream.of(own), appended.get(statement).stream())
            .filter(tokens -> !tokens.isEmpty())
            .map(tokens -> file.render(tokens, file.depthOf(statement)))
            .collect(joining());
    boolean followsSemicolon =
        statement.start() > 0 && file.source().text().charAt(statement.start() - 1) != '\n';
    return (followsSemicolon ? "\n" : "") + lines;
  }
}
