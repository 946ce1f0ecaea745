package offcut.lang.c.syntax;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The syntax tree of a text. Parsing never fails: what the grammar rejects is an opaque node. */
public final class Tree {
  private final Node root;
  private final List<Node> strayDirectives;
  private final Map<Kind, List<Node>> byKind = new EnumMap<>(Kind.class);

  Tree(Node root, List<Node> strayDirectives) {
    this.root = root;
    this.strayDirectives = strayDirectives;
  }

  public static Tree parse(String text) {
    Tokens tokens = new Tokens(text);
    TokenTypes.markContextualKeywords(tokens);
    return new TreeBuilder(tokens).build();
  }

  public Node root() {
    return root;
  }

  public Tokens tokens() {
    return root.tokens();
  }

  /** Every node of a kind, in source order. */
  public List<Node> nodes(Kind kind) {
    if (byKind.isEmpty()) {
      Consumer<Node> index =
          node -> byKind.computeIfAbsent(node.kind(), k -> new ArrayList<>()).add(node);
      root.visit(index);
      if (!strayDirectives.isEmpty()) {
        strayDirectives.forEach(directive -> directive.visit(index));
        byKind.values().forEach(nodes -> nodes.sort(comparingInt(Node::firstToken)));
      }
    }
    return Collections.unmodifiableList(byKind.getOrDefault(kind, List.of()));
  }

  /** How many tokens no rule of the grammar accounts for. */
  public int opaqueTokens() {
    return nodes(Kind.TOKEN).size();
  }
}
