package offcut.lang.c.extract;

import java.util.function.Function;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;

/** A rewritten expression, and its type. */
record Value(String text, PlainType type) {
  Value castTo(PlainType other) {
    return new Value("(" + other.spelling() + ")(" + text + ")", other);
  }

  /** As a subscript. */
  String index() {
    return type.isIntegral() ? text : castTo(PlainType.of("long")).text;
  }

  /** A node's own tokens, with each child replaced. */
  static String rebuild(Node node, Function<Node, String> rewrite) {
    StringBuilder out = new StringBuilder();
    int token = node.firstToken();
    for (Node child : node.children()) {
      append(node.tokens(), token, child.firstToken(), out);
      out.append(rewrite.apply(child)).append(' ');
      token = child.endToken();
    }
    append(node.tokens(), token, node.endToken(), out);
    return out.toString().strip();
  }

  private static void append(Tokens tokens, int from, int to, StringBuilder out) {
    for (int i = from; i < to; i++) {
      // A shift to the right is two tokens, since either may close a template's arguments.
      boolean isShift = tokens.spelling(i).equals(">") && tokens.spelling(i + 1).equals(">");
      out.append(tokens.spelling(i)).append(isShift ? "" : " ");
    }
  }
}
