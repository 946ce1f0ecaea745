package offcut.lang.c.syntax;

import java.util.Set;
import offcut.lang.c.syntax.grammar.OffloadParser;

/** Finds where one declaration, statement or list item ends, without parsing it. */
record UnitSplitter(Tokens tokens) {
  private static final Set<String> BEFORE_CONSTRAINT = Set.of("requires", "&&", "||");

  int endOfUnit(GroupContents.Split split, int from, int limit) {
    return switch (split) {
      case DECLARATIONS -> endOfDeclaration(from, limit);
      case STATEMENTS -> endOfStatement(from, limit);
      case COMMAS -> endOfItem(from, limit, TokenTypes.COMMA);
      case SEMICOLONS -> endOfItem(from, limit, TokenTypes.SEMICOLON);
      case WHOLE -> limit;
    };
  }

  private int endOfItem(int from, int limit, int separator) {
    int i = from;
    while (i < limit && tokens.type(i) != separator) {
      i = tokens.next(i);
    }
    return i;
  }

  /** Also gives a body's braces and a constructor's colon their own token types. */
  private int endOfDeclaration(int from, int limit) {
    if (tokens.type(from) == OffloadParser.LINE) {
      return tokens.next(from);
    }
    if (tokens.type(from) == OffloadParser.ACCESS && tokens.type(from + 1) == TokenTypes.COLON) {
      return from + 2;
    }
    boolean takesBody = false;
    boolean initialized = false;
    boolean inMemberInitializers = false;
    for (int previous = -1, i = from; i < limit; previous = i, i = tokens.next(i)) {
      int before = tokens.type(previous);
      switch (tokens.spelling(i)) {
        case ";" -> {
          return i + 1;
        }
        case "namespace" -> takesBody = true;
        case "struct", "class", "union", "enum" -> takesBody = false;
        case "=" -> initialized |= before != TokenTypes.OPERATOR;
        case ":" -> {
          inMemberInitializers = takesBody && !initialized && before != OffloadParser.IDENTIFIER;
          if (inMemberInitializers) {
            tokens.retype(i, OffloadParser.INITIALIZERS_COLON);
          }
        }
        case "(" -> takesBody |= !takesOperand(before);
        case "{" -> {
          boolean initializes =
              initialized
                  || (inMemberInitializers
                      && (before == OffloadParser.IDENTIFIER || before == OffloadParser.ANGLES));
          if ((takesBody || before == OffloadParser.STRING || before == OffloadParser.EXPORT)
              && !initializes
              && closesDeclaration(i, previous)) {
            tokens.retype(i, OffloadParser.BODY);
            return tokens.next(i);
          }
        }
        default -> {}
      }
    }
    return limit;
  }

  private static boolean takesOperand(int type) {
    return type == OffloadParser.GNU_ATTRIBUTE
        || type == OffloadParser.ALIGNAS
        || type == OffloadParser.TYPEOF;
  }

  /** False for a try block with handlers to come, and for the braces of a requires-expression. */
  private boolean closesDeclaration(int brace, int previous) {
    return tokens.opensGroup(brace)
        && !tokens.is(tokens.next(brace), "catch")
        && !tokens.is(previous, "requires")
        && !(tokens.is(previous - 1, "requires")
            && BEFORE_CONSTRAINT.contains(tokens.spelling(previous - 2)));
  }

  private int endOfStatement(int from, int limit) {
    if (tokens.type(from) == OffloadParser.LINE) {
      return tokens.next(from);
    }
    String first = tokens.spelling(from);
    if (first.equals("case") || tokens.type(from + 1) == TokenTypes.COLON) {
      return Math.min(limit, endOfItem(from, limit, TokenTypes.COLON) + 1);
    }
    int openDos = 0;
    for (int previous = -1, i = from; i < limit; previous = i, i = tokens.next(i)) {
      openDos += tokens.is(i, "do") ? 1 : 0;
      if (tokens.type(i) == TokenTypes.SEMICOLON
          || (tokens.type(i) == OffloadParser.BRACES && startsBlock(previous))) {
        int end = tokens.next(i);
        String next = tokens.spelling(end);
        if (openDos > 0 && next.equals("while")) {
          openDos--;
        } else if (!next.equals("else") && !next.equals("catch")) {
          return end;
        }
      }
    }
    return limit;
  }

  private boolean startsBlock(int previous) {
    if (previous < 0) {
      return true;
    }
    return switch (tokens.spelling(previous)) {
      case "else", "do", "try", "consteval", "#" -> true;
      case "[" -> tokens.is(previous + 1, "[");
      case "(" -> GroupClassifier.isControlKeyword(tokens.spelling(previous - 1));
      default -> false;
    };
  }
}
