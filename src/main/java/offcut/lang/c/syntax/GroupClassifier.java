package offcut.lang.c.syntax;

import java.util.Set;
import offcut.lang.c.syntax.grammar.OffloadParser;

/**
 * Refines a group's token type from its contents and neighbours. The grammar sees a group as one
 * token, so it cannot itself tell a cast from parentheses, or {@code [[...]]} from a subscript.
 */
record GroupClassifier(Tokens tokens) {
  private static final Set<String> BEFORE_OPERAND =
      Tokens.words(
          "return co_return co_yield co_await else case throw do __extension__ = + - * / % & | ^ ! ~ && || << > ? : , ; #");

  static boolean isControlKeyword(String spelling) {
    return switch (spelling) {
      case "if", "for", "while", "switch", "catch", "constexpr" -> true;
      default -> false;
    };
  }

  /**
   * The token type that the grammar sees at {@code index}.
   *
   * @param previous the token or group before it in the same unit, or -1
   * @param previousType what this method returned for {@code previous}
   */
  int type(int index, int previous, int previousType, EntryRule entry) {
    int type = tokens.type(index);
    if (type == OffloadParser.BRACKETS && isDoubled(index)) {
      return OffloadParser.DOUBLE_BRACKETS;
    }
    if (type == OffloadParser.BRACKETS && followsAuto(index)) {
      return OffloadParser.BINDING_BRACKETS;
    }
    if (type == OffloadParser.QUALIFIER
        && tokens.is(index, "_Atomic")
        && tokens.opensGroup(index + 1)) {
      return OffloadParser.TYPEOF;
    }
    if (type != OffloadParser.PARENS || followsOperatorKeyword(index)) {
      return type;
    }
    if (expectsOperand(previous, previousType) && isCast(index)) {
      return OffloadParser.CAST_PARENS;
    }
    return !takesParens(previous, previousType) && isDeclarator(index, entry)
        ? OffloadParser.DECLARATOR_PARENS
        : type;
  }

  /** Whether the group holds only another of its type, as in {@code [[a]]} or {@code ((a))}. */
  boolean isDoubled(int index) {
    return tokens.type(index + 1) == tokens.type(index)
        && tokens.next(index + 1) == tokens.next(index) - 1;
  }

  private boolean followsAuto(int index) {
    int i = index - 1;
    while (tokens.type(i) == OffloadParser.QUALIFIER || tokens.spelling(i).startsWith("&")) {
      i--;
    }
    return tokens.is(i, "auto");
  }

  private boolean followsOperatorKeyword(int index) {
    return tokens.type(index - 1) == TokenTypes.OPERATOR
        || tokens.type(index - 2) == TokenTypes.OPERATOR
        || (tokens.type(index - 3) == TokenTypes.OPERATOR && !tokens.isIdentifier(index - 1));
  }

  private boolean takesParens(int previous, int type) {
    return type == OffloadParser.TYPEOF
        || type == OffloadParser.GNU_ATTRIBUTE
        || isControlKeyword(tokens.spelling(previous));
  }

  private boolean expectsOperand(int previous, int type) {
    if (previous < 0
        || type == OffloadParser.CAST_PARENS
        || type == OffloadParser.COMPOUND_ASSIGN
        || type == OffloadParser.COMPARISON) {
      return true;
    }
    return switch (tokens.spelling(previous)) {
      case "(" -> isControlKeyword(tokens.spelling(previous - 1));
      case "<" -> type == TokenTypes.LESS;
      default -> BEFORE_OPERAND.contains(tokens.spelling(previous));
    };
  }

  /** Parentheses are a cast if an operand follows; where that is ambiguous, if they hold a type. */
  private boolean isCast(int open) {
    int after = tokens.next(open);
    return switch (tokens.type(after)) {
      case OffloadParser.IDENTIFIER, OffloadParser.CONSTANT, OffloadParser.STRING -> true;
      case OffloadParser.SIZEOF, OffloadParser.NAMED_CAST, OffloadParser.PREFIX -> true;
      case OffloadParser.BRACES, OffloadParser.BUILTIN -> true;
      default ->
          switch (tokens.spelling(after)) {
            case "!", "~", "new", "::", "__extension__" -> true;
            case "(" ->
                holdsType(open + 1, after - 2) || holdsType(after + 1, tokens.next(after) - 2);
            case "*", "&", "-", "+", "++", "--" -> holdsType(open + 1, after - 2);
            default -> false;
          };
    };
  }

  private boolean holdsType(int first, int last) {
    return switch (tokens.spelling(last)) {
      case "*", "&", "&&" -> last > first;
      default ->
          switch (tokens.type(first)) {
            case OffloadParser.BUILTIN ->
                !tokens.opensGroup(first + 1) || tokens.is(first + 2, "*");
            case OffloadParser.QUALIFIER, OffloadParser.CLASS_KEY -> true;
            default -> false;
          };
    };
  }

  /** Matches {@code (*f)(...)}, {@code (A::*m)[...]} and, outside functions, {@code (f)(...)}. */
  private boolean isDeclarator(int open, EntryRule entry) {
    int after = tokens.next(open);
    if (tokens.type(after) != OffloadParser.PARENS
        && tokens.type(after) != OffloadParser.BRACKETS) {
      return false;
    }
    int i = open + 1;
    while (tokens.isIdentifier(i)
        || tokens.type(i) == OffloadParser.ANGLES
        || tokens.type(i) == TokenTypes.SCOPE) {
      i = tokens.next(i);
    }
    if (i == open + 1) {
      return switch (tokens.spelling(i)) {
        case "*", "&", "&&", "^" -> true;
        default -> false;
      };
    }
    boolean memberPointer = tokens.type(i - 1) == TokenTypes.SCOPE && tokens.is(i, "*");
    return memberPointer
        || (entry == EntryRule.MEMBER
            && i == after - 1
            && tokens.type(after) == OffloadParser.PARENS);
  }
}
