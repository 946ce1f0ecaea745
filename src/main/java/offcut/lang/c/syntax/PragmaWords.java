package offcut.lang.c.syntax;

import java.util.List;
import offcut.lang.c.syntax.grammar.OffloadParser;
import offcut.lang.directive.Clauses;
import offcut.lang.directive.ConstructName;

/**
 * Retypes the tokens of OpenMP and OpenACC directives before they are parsed, since their words
 * have a meaning only by position. {@code hash} is always the index of a line's first token.
 */
public record PragmaWords(Tokens tokens) {

  boolean isOffload(int hash) {
    String api = tokens.spelling(hash + 2);
    return tokens.is(hash + 1, "pragma") && (api.equals("omp") || api.equals("acc"));
  }

  /** Marks the directives that apply to the statement or function after them. */
  void markAttached() {
    for (int i = 0; i < tokens.count(); i++) {
      if (tokens.type(i) == OffloadParser.LINE && isOffload(i) && isAttached(i)) {
        tokens.retype(i, OffloadParser.ATTACHED_LINE);
      }
    }
  }

  private boolean isAttached(int hash) {
    List<String> words = ConstructName.spaced(tokens.spelling(hash + 3));
    String first = words.get(0);
    String second = words.size() > 1 ? words.get(1) : tokens.spelling(hash + 4);
    return switch (first) {
      case "declare" -> second.equals("simd") || second.equals("variant");
      case "target" -> !ConstructName.standsAlone(second) || second.equals("allocate");
      case "routine" -> !second.equals("(");
      case "ordered" -> !second.equals("depend") && !second.equals("doacross");
      default -> !ConstructName.standsAlone(first);
    };
  }

  /** Marks construct and clause names, so that {@code for} and {@code private} are no keywords. */
  void retypeLine(int api, int end) {
    tokens.retype(api, OffloadParser.API);
    boolean inConstruct = true;
    for (int i = api + 1; i < end; i = tokens.next(i)) {
      String word = tokens.spelling(i);
      inConstruct &=
          i == api + 1 || ConstructName.isContinuedBy(word) || tokens.is(i - 1, "declare");
      if (Character.isLetter(word.charAt(0))) {
        tokens.retype(i, inConstruct ? OffloadParser.CONSTRUCT_WORD : OffloadParser.WORD);
      }
    }
  }

  /** Marks what stands before a clause's colon, and keywords used as items, as plain words. */
  void retypeClause(int from, int to) {
    int colon = from;
    while (colon < to && tokens.type(colon) != TokenTypes.COLON && !tokens.is(colon, "?")) {
      colon = tokens.next(colon);
    }
    String clause = tokens.spelling(from - 2);
    boolean hasModifiers =
        colon < to && tokens.type(colon) == TokenTypes.COLON && Clauses.startsWithModifiers(clause);
    for (int i = from; i < to; i = tokens.next(i)) {
      boolean isWord =
          (hasModifiers && i < colon)
              ? (!tokens.opensGroup(i) && tokens.type(i) != TokenTypes.COMMA)
              : (tokens.type(i) == OffloadParser.STORAGE
                  || tokens.type(i) == OffloadParser.ACCESS
                  || tokens.is(i, "auto"));
      if (isWord) {
        tokens.retype(i, OffloadParser.WORD);
      }
    }
  }
}
