package offcut.lang.fortran.syntax;

import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import offcut.core.Source;
import offcut.search.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * A parsed source: the input of a pass. Its statements and what follows the last cover every byte.
 */
public final class FortranFile {
  private final Source source;
  private final SourceForm form;
  private final List<Statement> statements = new ArrayList<>();
  private final List<Construct> top;

  // Each of these has an entry for each statement.
  private final Construct[] owners;
  private final @Nullable Construct[] parents;
  private final int[] depths;

  private final Supplier<ListMultimap<String, Statement>> mentions =
      Suppliers.memoize(this::findMentions);

  public FortranFile(Source source, SourceForm form) {
    this.source = source;
    this.form = form;
    LineReader.read(
        source.text(),
        form,
        line -> {
          Cancellation.check();
          int start = statements.isEmpty() ? 0 : statements.get(statements.size() - 1).end();
          statements.add(new Statement(statements.size(), start, line, form));
        });
    top = Nesting.of(statements);
    owners = new Construct[statements.size()];
    parents = new Construct[statements.size()];
    depths = new int[statements.size()];
    top.forEach(construct -> index(construct, 0));
  }

  private void index(Construct construct, int depth) {
    Statement head = construct.head();
    owners[head.index()] = construct;
    depths[head.index()] = head.is("divider") ? Math.max(0, depth - 1) : depth;
    construct
        .end()
        .ifPresent(
            end -> {
              owners[end.index()] = construct;
              depths[end.index()] = depth;
            });
    for (Construct inner : construct.body()) {
      parents[inner.head().index()] = construct;
      index(inner, head.is("directive") ? depth : depth + 1);
    }
  }

  private ListMultimap<String, Statement> findMentions() {
    ListMultimap<String, Statement> found = LinkedListMultimap.create();
    for (Statement statement : statements) {
      Cancellation.check();
      Set<String> seen = new HashSet<>();
      for (int i = 0; i < statement.tokens().size(); i++) {
        statement.nameAt(i).filter(seen::add).ifPresent(name -> found.put(name, statement));
      }
    }
    return found;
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

  /** All of them, outermost first. */
  public Stream<Construct> constructs() {
    return statements.stream()
        .filter(it -> constructOf(it).head().equals(it))
        .map(this::constructOf);
  }

  /** The construct that a statement is, starts or ends. */
  public Construct constructOf(Statement statement) {
    return owners[statement.index()];
  }

  public Optional<Construct> parentOf(Construct construct) {
    return Optional.ofNullable(parents[construct.head().index()]);
  }

  /** The innermost program unit or procedure around a construct. */
  public Optional<Construct> unitAround(Construct construct) {
    return parentOf(construct).flatMap(it -> it.isUnit() ? Optional.of(it) : unitAround(it));
  }

  public int depthOf(Statement statement) {
    return depths[statement.index()];
  }

  /** The statements that have a word, in any letter case. */
  public List<Statement> mentioning(String name) {
    return mentions.get().get(name);
  }

  /** The same statements in another form, with no comment. */
  public Source in(SourceForm other) {
    return Source.of(new Layout(other).of(this, UnaryOperator.identity())).verbatim();
  }

  /** The lines of a statement with these tokens, in this file's form. */
  public String render(List<String> tokens, int depth) {
    return new Layout(form).of(tokens, depth, 0);
  }
}
