package offcut.lang.fortran.syntax;

import com.google.common.base.CharMatcher;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import offcut.lang.fortran.syntax.grammar.FortranLexer;
import offcut.lang.fortran.syntax.grammar.FortranParser;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * Runs the grammar on one statement. It never fails: what the grammar rejects is an opaque node.
 *
 * <p>A tree depends only on the types of its tokens. A large file has few distinct sequences of
 * those, and an edited file almost no new ones, so the tree of each is remembered.
 */
final class StatementParser {
  /** Full prediction takes quadratic time, so a longer statement gets only the simple kind. */
  private static final int MOST_TOKENS_IN_FULL = 500;

  private static final int MOST_TOKENS = 100_000;
  private static final int DEEPEST = 100;
  private static final int MOST_REMEMBERED_TOKENS = 2_000_000;

  /** By the types of the tokens, each as a character. */
  private static final LoadingCache<String, Phrase> TREES =
      CacheBuilder.newBuilder()
          .maximumWeight(MOST_REMEMBERED_TOKENS)
          .weigher((String types, Phrase tree) -> types.length())
          .build(CacheLoader.from(StatementParser::parseTypes));

  private static final Map<String, Integer> TYPES = new ConcurrentHashMap<>();

  private StatementParser() {}

  static Phrase parse(List<String> tokens) {
    if (tokens.isEmpty()) {
      return opaque(0);
    }
    StringBuilder types = new StringBuilder(tokens.size());
    int depth = 0;
    for (String token : tokens) {
      depth += token.equals("(") || token.equals("[") ? 1 : 0;
      depth -= token.equals(")") || token.equals("]") ? 1 : 0;
      if (depth > DEEPEST || tokens.size() > MOST_TOKENS) {
        return opaque(tokens.size());
      }
      types.append((char) typeOf(token));
    }
    return TREES.getUnchecked(types.toString());
  }

  static int typeOf(String token) {
    char last = token.charAt(token.length() - 1);
    if (token.length() > 1 && (last == '"' || last == '\'') && !Lexer.isVerbatim(token)) {
      return FortranParser.STRING;
    } else if (Lexer.isDigit(token.charAt(0))) {
      return CharMatcher.inRange('0', '9').matchesAllOf(token)
          ? FortranParser.INTEGER
          : FortranParser.NUMBER;
    } else if (token.length() > 1 && token.charAt(0) == '.' && Lexer.isDigit(token.charAt(1))) {
      return FortranParser.NUMBER;
    }
    Integer known = TYPES.get(token);
    return known != null ? known : TYPES.computeIfAbsent(token, StatementParser::typeByGrammar);
  }

  private static int typeByGrammar(String token) {
    Token read = new FortranLexer(CharStreams.fromString(token)).nextToken();
    return read.getText().equals(token) ? read.getType() : FortranLexer.UNKNOWN;
  }

  private static Phrase parseTypes(String types) {
    return parse(types, PredictionMode.SLL)
        .or(
            () ->
                types.length() > MOST_TOKENS_IN_FULL
                    ? Optional.empty()
                    : parse(types, PredictionMode.LL))
        .orElseGet(() -> opaque(types.length()));
  }

  private static Optional<Phrase> parse(String types, PredictionMode mode) {
    List<CommonToken> tokens = types.chars().mapToObj(CommonToken::new).toList();
    FortranParser parser =
        new FortranParser(new CommonTokenStream(new ListTokenSource(tokens, "")));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    try {
      return Optional.of(phraseOf(parser.statement(), types.length()));
    } catch (ParseCancellationException notCovered) {
      return Optional.empty();
    }
  }

  private static Phrase opaque(int tokens) {
    return new Phrase("opaque", 0, tokens, List.of());
  }

  private static Phrase phraseOf(ParserRuleContext node, int count) {
    int first = node.getStart().getTokenIndex();
    List<Phrase> children = new ArrayList<>();
    for (ParserRuleContext child : node.getRuleContexts(ParserRuleContext.class)) {
      children.add(phraseOf(child, count));
    }
    return new Phrase(
        FortranParser.ruleNames[node.getRuleIndex()],
        first,
        Math.max(first, Math.min(count, node.getStop().getTokenIndex() + 1)),
        List.copyOf(children));
  }
}
