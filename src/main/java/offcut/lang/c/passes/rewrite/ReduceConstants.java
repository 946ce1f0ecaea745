package offcut.lang.c.passes.rewrite;

import java.util.Optional;
import java.util.stream.Stream;
import offcut.core.Edit;
import offcut.core.Span;
import offcut.lang.c.names.Call;
import offcut.lang.c.names.Program;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;

/** Replaces a constant expression by one number. */
public final class ReduceConstants {
  /** More elements than a GPU's shared, constant or local memory has room for. */
  public static final String LARGE_BOUND = "1000000";

  private ReduceConstants() {}

  /** {@code a[8 * (1 + 2)]} becomes {@code a[24]}. */
  public static Stream<Edit> fold(Program program) {
    return program
        .nodes(Kind.BINARY, Kind.PARENTHESES)
        .filter(Node::isExpression)
        .flatMap(node -> valueOf(node).map(value -> Edit.replace(node, value.toString())).stream());
  }

  /** {@code T a[n * m]} becomes {@code T a[1000000]}, for a failure that exceeds a limit. */
  public static Stream<Edit> enlargeBound(Program program) {
    Stream<Edit> ofComputed =
        program
            .nodes(Kind.DIMENSION)
            .filter(
                dimension -> !dimension.children().isEmpty() && !dimension.first().is(Kind.LITERAL))
            .map(dimension -> Edit.replace(dimension.first(), LARGE_BOUND));
    // One large array may take the place of several that are too large only together.
    Stream<Edit> ofMatrices =
        program
            .nodes(Kind.DECLARATOR)
            .map(declarator -> declarator.children(Kind.DIMENSION))
            .filter(all -> all.size() > 1)
            .map(
                all ->
                    Edit.replace(
                        Span.of(all.get(0).start(), all.get(all.size() - 1).end()),
                        "[" + LARGE_BOUND + "]"));
    return Stream.concat(ofComputed, ofMatrices);
  }

  /** Only of what stays a non-negative {@code int}, since then C's arithmetic is Java's. */
  private static Optional<Long> valueOf(Node node) {
    Optional<Long> value =
        switch (node.kind()) {
          case LITERAL ->
              Optional.of(node.text())
                  .filter(text -> text.matches("0|[1-9]\\d{0,8}"))
                  .map(Long::valueOf);
          case PARENTHESES ->
              node.children().size() == 1 ? valueOf(node.first()) : Optional.empty();
          case BINARY ->
              valueOf(node.last())
                  .flatMap(
                      right ->
                          valueOf(node.first())
                              .map(left -> apply(Call.operatorOf(node), left, right)));
          default -> Optional.empty();
        };
    return value.filter(number -> number >= 0 && number <= Integer.MAX_VALUE);
  }

  /** Negative where there is no such operation. */
  private static long apply(String operator, long left, long right) {
    return switch (operator) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "/" -> right == 0 ? -1 : left / right;
      case "%" -> right == 0 ? -1 : left % right;
      case "<<" -> right < Integer.SIZE ? left << right : -1;
      default -> -1;
    };
  }
}
