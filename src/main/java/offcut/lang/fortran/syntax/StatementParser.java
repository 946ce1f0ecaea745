package offcut.lang.fortran.syntax;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import offcut.lang.fortran.syntax.grammar.FortranLexer;
import offcut.lang.fortran.syntax.grammar.FortranParser;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * Runs the grammar on one statement. It never fails: what the grammar rejects is an opaque node.
 */
final class StatementParser {
  /** Prediction takes long on a longer statement, and no pass gains much by its tree. */
  private static final int MOST_TOKENS = 2000;

  private static final int MOST_GROUPS = 200;

  record Parsed(List<String> tokens, Phrase tree) {}

  /** An edited file has few statements that the one before it did not have. */
  private static final LoadingCache<String, Parsed> KNOWN =
      CacheBuilder.newBuilder()
          .maximumSize(100_000)
          .build(CacheLoader.from(StatementParser::parseAnew));

  private StatementParser() {}

  static Parsed parse(String statement) {
    return KNOWN.getUnchecked(statement);
  }

  private static Parsed parseAnew(String statement) {
    // The characters of a format, and of a line for the preprocessor, are no tokens of Fortran's.
    Matcher format = Pattern.compile("(?is)(\\d+)\\s+(format\\s*\\(.*\\))").matcher(statement);
    if (SourceForm.isVerbatim(statement) || format.matches()) {
      List<String> words =
          format.matches() ? List.of(format.group(1), format.group(2)) : List.of(statement);
      return opaque(words);
    }
    CommonTokenStream stream =
        new CommonTokenStream(
            new FortranLexer(CharStreams.fromString(DirectiveBlanks.restore(statement))));
    stream.fill();
    List<String> tokens =
        stream.getTokens().stream()
            .filter(token -> token.getType() != Token.EOF)
            .map(Token::getText)
            .toList();
    if (tokens.size() > MOST_TOKENS || Collections.frequency(tokens, "(") > MOST_GROUPS) {
      return opaque(tokens);
    }
    FortranParser parser = new FortranParser(stream);
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    try {
      return new Parsed(tokens, phraseOf(parser.statement(), tokens.size()));
    } catch (ParseCancellationException notCovered) {
      return opaque(tokens);
    }
  }

  private static Parsed opaque(List<String> tokens) {
    return new Parsed(tokens, new Phrase("opaque", 0, tokens.size(), List.of()));
  }

  private static Phrase phraseOf(ParserRuleContext node, int count) {
    int first = node.getStart().getTokenIndex();
    List<Phrase> children =
        node.getRuleContexts(ParserRuleContext.class).stream()
            .map(child -> phraseOf(child, count))
            .toList();
    return new Phrase(
        FortranParser.ruleNames[node.getRuleIndex()],
        first,
        Math.max(first, Math.min(count, node.getStop().getTokenIndex() + 1)),
        children);
  }
}
