package offcut.lang.c;

import com.google.common.base.Ascii;
import java.util.LinkedHashMap;
import java.util.Map;
import offcut.lang.api.Outline;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.lang.c.syntax.Tree;

/** Writes the tree of a source in C or C++. */
final class COutline {
  private COutline() {}

  static Outline of(String text) {
    Tree tree = Tree.parse(text);
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Kind kind : Kind.values()) {
      counts.put(nameOf(kind), tree.nodes(kind).size());
    }
    return new Outline(
        tree.opaqueTokens(), counts, () -> outline(tree.root(), 0, new StringBuilder()).toString());
  }

  /** Each node with the tokens that belong to none of its children. */
  private static StringBuilder outline(Node node, int depth, StringBuilder out) {
    out.append("  ".repeat(depth)).append(nameOf(node.kind()));
    int token = node.firstToken();
    for (Node child : node.children()) {
      appendTokens(node.tokens(), token, child.firstToken(), out);
      token = child.endToken();
    }
    appendTokens(node.tokens(), token, node.endToken(), out);
    out.append('\n');
    node.children().forEach(child -> outline(child, depth + 1, out));
    return out;
  }

  private static void appendTokens(Tokens tokens, int from, int to, StringBuilder out) {
    for (int i = from; i < to; i++) {
      out.append(tokens.endsDirective(i) ? "" : " " + tokens.spelling(i));
    }
  }

  private static String nameOf(Kind kind) {
    return Ascii.toLowerCase(kind.name());
  }
}
