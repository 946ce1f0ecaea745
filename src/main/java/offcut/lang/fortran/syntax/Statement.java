package offcut.lang.fortran.syntax;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Span;
import org.jspecify.annotations.Nullable;

/**
 * One statement. Its bytes start where those of the one before it end, so they hold the comments
 * before it.
 */
public final class Statement implements Span {
  private final int index;
  private final int start;
  private final int codeStart;
  private final int end;
  private final int lineBreak;
  private final List<String> tokens = new ArrayList<>();
  private final ImmutableIntArray offsets;
  private final Phrase tree;
  private final Phrase body;
  private @Nullable List<Item> items;

  Statement(int index, int start, LineReader.Logical line, SourceForm form) {
    this.index = index;
    this.start = start;
    codeStart = Math.max(start, line.start());
    end = line.end();
    String spaced = form.isFixed() ? FixedFormBlanks.restore(line.text()) : line.text();
    String text =
        form != SourceForm.FLAT && spaced.startsWith("!")
            ? DirectiveBlanks.restore(spaced)
            : spaced;
    ImmutableIntArray.Builder starts = ImmutableIntArray.builder();
    int[] broken = {0};
    Lexer.read(
        text,
        (from, to) -> {
          if (form == SourceForm.FLAT && text.charAt(from) == '&') {
            broken[0] = tokens.size();
            return;
          }
          tokens.add(text.substring(from, to));
          starts.add(from);
          broken[0] = from < line.firstBreak() ? tokens.size() : broken[0];
        });
    lineBreak = broken[0];
    offsets = starts.add(text.length()).build();
    tree = StatementParser.parse(tokens);
    Phrase inner =
        tree.children().isEmpty() ? tree : tree.children().get(tree.children().size() - 1);
    body = inner.is("start", "specification", "action") ? inner.children().get(0) : inner;
  }

  /** Its place among the statements of its file. */
  public int index() {
    return index;
  }

  /** Where its first line starts, after the comments and empty lines before it. */
  public int codeStart() {
    return codeStart;
  }

  /** In the flat form, where a token starts, or else where the last one's blank ends. */
  public int offsetOf(int token) {
    return codeStart + offsets.get(token);
  }

  /** The token that starts its second line, or 0 if it has only one. */
  public int lineBreak() {
    return lineBreak;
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
    return Collections.unmodifiableList(tokens);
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

  public boolean isContains() {
    return is("divider") && keyword().equals("contains");
  }

  /** For a {@code use} statement, whether it gives only the names that it lists. */
  public boolean hasOnlyList() {
    return body.child("moduleName").filter(name -> word(name.end() + 2).equals(":")).isPresent();
  }

  /** The name that a token mentions, if any. A literal mentions its kind. */
  public Optional<String> nameAt(int index) {
    String word = word(index);
    if (word.isEmpty() || !Lexer.isOfWord(word.charAt(word.length() - 1))) {
      return Optional.empty();
    }
    boolean isLiteral = Lexer.isDigit(word.charAt(0)) || word.charAt(0) == '.';
    String name = isLiteral ? word.substring(word.indexOf('_') + 1) : word;
    boolean isName = !name.isEmpty() && (Lexer.isLetter(name.charAt(0)) || name.charAt(0) == '_');
    return isName ? Optional.of(name) : Optional.empty();
  }

  /**
   * The tokens that may name something of the program's: neither keywords, nor a construct's name,
   * nor the word in an {@code intent}. Of an opaque statement they are all its words.
   */
  public IntStream nameTokens() {
    IntStream.Builder found = IntStream.builder();
    if (is("opaque")) {
      IntStream.range(0, tokens.size()).forEach(found);
    } else {
      addNameTokens(body, found);
    }
    return found.build().filter(i -> nameAt(i).isPresent() && !word(i - 2).equals("intent"));
  }

  private void addNameTokens(Phrase phrase, IntStream.Builder found) {
    boolean hasNames = phrase.is("reference", "declared");
    for (Phrase child : phrase.children()) {
      boolean isCounter = phrase.is("blockStart") && word(child.end()).equals("=");
      if (child.is("literal") || (child.is("name") && (hasNames || isCounter))) {
        found.add(child.first());
      } else {
        addNameTokens(child, found);
      }
    }
  }

  /** Whether a token is the keyword of an argument, and not the counter of an implied loop. */
  public boolean isKeywordAt(int token) {
    return word(token + 1).equals("=")
        && body.around(token, "argument").filter(it -> it.first() == token).isPresent()
        && body.around(token, "arguments")
            .flatMap(list -> nameAt(list.first() - 1))
            .filter(callee -> !callee.equals("concurrent") && !callee.equals("forall"))
            .isPresent();
  }

  /** Those of a declaration, a binding, a type or a {@code use}. */
  public List<Phrase> attributes() {
    return body.children().stream()
        .takeWhile(it -> !it.is("entity", "item"))
        .filter(it -> it.is("attribute"))
        .toList();
  }

  /** The items of its lists of names, in their order. */
  public List<Item> items() {
    if (items == null) {
      items = Item.allOf(this);
    }
    return items;
  }

  /** The item that has a token. */
  public Optional<Item> itemAt(int token) {
    int found = Phrase.indexAt(Lists.transform(items(), Item::phrase), token);
    return found < 0 ? Optional.empty() : Optional.of(items().get(found));
  }

  /** The names that it declares. A binding and a unit's header declare some too. */
  public Stream<Phrase> declared() {
    return is("declaration", "binding", "attributeStatement")
        ? body.children("entity").stream().map(entity -> entity.children().get(0))
        : body.child("declared").stream();
  }

  /** The module that it uses, or the ancestors of the submodule that it starts. */
  public Stream<String> neededUnits() {
    if (!is("use", "unitStart")) {
      return Stream.empty();
    }
    Stream<Phrase> names =
        is("unitStart") && keyword().equals("submodule")
            ? body.all("reference")
            : body.child("moduleName").stream();
    return names.map(this::spelling);
  }

  /** For a directive, the words of its construct. */
  public List<String> construct() {
    return body.children().stream()
        .takeWhile(it -> it.is("constructWord"))
        .map(this::spelling)
        .toList();
  }
}
