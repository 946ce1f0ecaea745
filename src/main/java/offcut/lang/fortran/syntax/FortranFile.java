package offcut.lang.fortran.syntax;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.search.Cancellation;

/**
 * A parsed source: the input of a pass. Its statements and what follows the last cover every byte.
 */
public final class FortranFile {
  private final Source source;
  private final SourceForm form;
  private final List<Statement> statements = new ArrayList<>();
  private final List<Construct> top;
  private final Map<Statement, Construct> owners = new HashMap<>();
  private final Map<Statement, Construct> parents = new HashMap<>();
  private final Map<Statement, Integer> depths = new HashMap<>();
  private final ListMultimap<String, Statement> mentions = LinkedListMultimap.create();

  public FortranFile(Source source, SourceForm form) {
    this.source = source;
    this.form = form;
    int start = 0;
    for (SourceForm.Logical logical : form.split(source.text())) {
      Cancellation.check();
      statements.add(new Statement(start, logical));
      start = logical.end();
    }
    top = Construct.nest(statements);
    top.forEach(construct -> index(construct, 0));
    for (Statement statement : statements) {
      IntStream.range(0, statement.tokens().size())
          .boxed()
          .flatMap(i -> statement.nameAt(i).stream())
          .distinct()
          .forEach(name -> mentions.put(name, statement));
    }
  }

  private void index(Construct construct, int depth) {
    for (Statement own :
        Iterables.concat(List.of(construct.head()), construct.end().stream().toList())) {
      owners.put(own, construct);
      depths.put(own, own.is("divider") ? Math.max(0, depth - 1) : depth);
    }
    for (Construct inner : construct.body()) {
      parents.put(inner.head(), construct);
      index(inner, construct.head().is("directive") ? depth : depth + 1);
    }
  }

  public Source source() {
    return source;
  }

  public SourceForm form() {
    return form;
  }

  public List<Statement> statements() {
    return Collections.unmodifiableList(statements);
  }

  /** The units, and the statements of a main program that has no {@code program} statement. */
  public List<Construct> top() {
    return top;
  }

  public Stream<Construct> constructs() {
    return top.stream().flatMap(Construct::constructs);
  }

  /** The construct that a statement is, starts or ends. */
  public Construct constructOf(Statement statement) {
    return requireNonNull(owners.get(statement));
  }

  public Optional<Construct> parentOf(Construct construct) {
    return Optional.ofNullable(parents.get(construct.head()));
  }

  public int depthOf(Statement statement) {
    return depths.getOrDefault(statement, 0);
  }

  /** The statements that have a word, in any letter case. */
  public List<Statement> mentioning(String name) {
    return mentions.get(name);
  }

  public Set<String> words() {
    return mentions.keySet();
  }

  /** The lines of a statement with these tokens, in this file's form. */
  public String render(List<String> tokens, int depth) {
    if (tokens.size() == 1 && SourceForm.isVerbatim(tokens.get(0))) {
      return tokens.get(0) + "\n";
    }
    String first = tokens.get(0);
    boolean isLabel = first.matches("\\d{1,5}") && tokens.size() > 1;
    boolean isSentinel = first.startsWith("!");
    List<String> pieces = new ArrayList<>();
    int nesting = 0;
    for (int i = isLabel || isSentinel ? 1 : 0; i < tokens.size(); i++) {
      String token = tokens.get(i);
      nesting += token.matches("[(\\[]") ? 1 : token.matches("[)\\]]") ? -1 : 0;
      pieces.add(
          token
              + (i + 1 < tokens.size()
                      && hasBlank(i > 0 ? tokens.get(i - 1) : "", token, tokens.get(i + 1), nesting)
                  ? " "
                  : ""));
    }
    return form.lines(isLabel ? first : "", isSentinel ? first : "", pieces, depth);
  }

  private static boolean hasBlank(String before, String left, String right, int nesting) {
    boolean leftIsWord = left.matches("(?s)[\\w.'\"].*");
    if (right.matches("[)\\],%]")
        || left.matches("[(\\[%]")
        || (right.equals("/") && left.equals("("))) {
      return false;
    }
    if (right.equals("(")) {
      return left.matches("(?i)if|case|while|where")
          || (!leftIsWord && !left.equals(")") && (nesting == 0 || left.equals(",")));
    }
    if (((leftIsWord || left.equals(")")) && right.matches("(?s)[\\w.'\"].*"))
        || left.equals(",")) {
      return true;
    }
    boolean isSign = left.matches("[-+]") && !before.matches("(?s)[\\w.'\")\\]].*");
    return nesting == 0 && !isSign && !right.equals(":");
  }

  /** Where a statement's first line starts, after the comments and empty lines before it. */
  public int codeStart(Statement statement) {
    int start = statement.start();
    for (int end = source.text().indexOf('\n', start) + 1;
        end > 0
            && end < statement.end()
            && form.split(source.text().substring(start, end)).isEmpty();
        end = source.text().indexOf('\n', end) + 1) {
      start = end;
    }
    return start;
  }
}
