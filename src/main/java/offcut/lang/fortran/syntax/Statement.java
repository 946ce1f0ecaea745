package offcut.lang.fortran.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Span;

/**
 * One statement. Its bytes start where those of the one before it end, so they hold the comments
 * before it.
 */
public final class Statement implements Span {
  private final int start;
  private final int end;
  private final List<String> tokens;
  private final Phrase tree;
  private final Phrase body;

  Statement(int start, SourceForm.Logical logical) {
    this.start = start;
    end = logical.end();
    StatementParser.Parsed parsed = StatementParser.parse(logical.text());
    tokens = parsed.tokens();
    tree = parsed.tree();
    Phrase inner = Streams.findLast(tree.children().stream()).orElse(tree);
    body = inner.is("start", "specification", "action") ? inner.children().get(0) : inner;
  }

  @Override
  public int start() {
    return start;
  }

  @Override
  public int end() {
    return end;
  }

  public List<String> tokens() {
    return tokens;
  }

  public List<String> tokens(Phrase phrase) {
    return tokens.subList(phrase.first(), phrase.end());
  }

  /** In lower case. Empty outside the statement. */
  public String word(int index) {
    return index >= 0 && index < tokens.size() ? Ascii.toLowerCase(tokens.get(index)) : "";
  }

  /** In lower case, with one blank between tokens. */
  public String spelling(Phrase phrase) {
    return Ascii.toLowerCase(String.join(" ", tokens(phrase)));
  }

  public Phrase tree() {
    return tree;
  }

  /** What kind of statement it is, without its label and the name of its construct. */
  public Phrase body() {
    return body;
  }

  public boolean is(String... rules) {
    return body.is(rules);
  }

  public String keyword() {
    return word(body.first());
  }

  /** The name that a token mentions, if any. A literal mentions its kind. */
  public Optional<String> nameAt(int index) {
    String word = word(index);
    return word.matches("[a-z_][\\w$]*")
        ? Optional.of(word)
        : word.matches("[\\d.][^_]*_[a-z]\\w*")
            ? Optional.of(word.substring(word.indexOf('_') + 1))
            : Optional.empty();
  }

  /** The names that it declares. A binding and a unit's header declare some too. */
  public Stream<Phrase> declared() {
    return tree.all("declared");
  }

  /** The module that it uses, or the ancestors of the submodule that it starts. */
  public Stream<String> neededUnits() {
    Stream<Phrase> names =
        is("unitStart") && keyword().equals("submodule")
            ? body.all("reference")
            : body.child("moduleName").stream();
    return names.map(this::spelling);
  }

  /** For a directive, the words of its construct. */
  public List<String> construct() {
    return body.children("constructWord").stream().map(this::spelling).toList();
  }
}
