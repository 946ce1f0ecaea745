package offcut.names;

import com.google.common.base.Suppliers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Span;
import offcut.syntax.Kind;
import offcut.syntax.Node;
import offcut.syntax.Tokens;
import offcut.syntax.Tree;

/** A source with its tree and names: all that a pass may ask. Not for use from several threads. */
public final class Program {
  private final Source source;
  private final Demands demands;
  private final Tree tree;
  private final Supplier<Names> names;
  private final Supplier<Needs> needs;
  private final Optional<BitSet> ownTokens;
  private final Map<Kind, List<Node>> listed = new EnumMap<>(Kind.class);

  public Program(Source source, Demands demands) {
    this.source = source;
    this.demands = demands;
    tree = Tree.parse(source.text());
    names = Suppliers.memoize(() -> Binder.bind(tree));
    needs = Suppliers.memoize(() -> new Needs(this));
    ownTokens = Optional.empty();
  }

  private Program(Program whole, Demands demands, Optional<BitSet> ownTokens) {
    this.demands = demands;
    this.ownTokens = ownTokens;
    source = whole.source;
    tree = whole.tree;
    names = whole.names;
    needs = whole.needs;
  }

  public Program under(Demands others) {
    return new Program(this, others, ownTokens);
  }

  /** The same program, listing only the nodes and symbols that did not come from headers. */
  public Program ownCode() {
    BitSet own = new BitSet();
    IntStream.range(0, tokens().count())
        .filter(i -> !source.isLibrary(tokens().span(i)))
        .forEach(own::set);
    return new Program(this, demands, Optional.of(own));
  }

  public Source source() {
    return source;
  }

  public Demands demands() {
    return demands;
  }

  public Tree tree() {
    return tree;
  }

  public Tokens tokens() {
    return tree.tokens();
  }

  public Names names() {
    return names.get();
  }

  public Needs needs() {
    return needs.get();
  }

  public Stream<Node> nodes(Kind... kinds) {
    return Arrays.stream(kinds)
        .flatMap(
            kind ->
                listed
                    .computeIfAbsent(
                        kind, key -> tree.nodes(key).stream().filter(this::lists).toList())
                    .stream());
  }

  public Stream<Node> expressions() {
    return nodes(Kind.values()).filter(Node::isExpression);
  }

  public Stream<Entity> entities(Role... roles) {
    return names().entities(roles).filter(entity -> lists(entity.first().part()));
  }

  public Stream<Symbol> symbols(Role... roles) {
    return names().symbols(roles).filter(symbol -> lists(symbol.part()));
  }

  /** Functions and lambdas, with or without a body. */
  public Stream<Function> functions() {
    return nodes(Kind.DECLARATION, Kind.LAMBDA).flatMap(node -> Function.of(node).stream());
  }

  /** The text that a span would have after an edit. */
  public String text(Span span, Edit edit) {
    return source.apply(edit, span).text();
  }

  private boolean lists(Node node) {
    return ownTokens.map(own -> own.get(node.firstToken())).orElse(true);
  }
}
