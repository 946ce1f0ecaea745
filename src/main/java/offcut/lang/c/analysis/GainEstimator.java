package offcut.lang.c.analysis;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Splice;
import offcut.lang.c.names.Entity;
import offcut.lang.c.names.Program;
import offcut.lang.c.names.Role;
import offcut.lang.c.names.Symbol;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Lexer;
import offcut.lang.c.syntax.Node;
import offcut.lang.c.syntax.Tokens;
import offcut.search.Cancellation;

/**
 * Estimates how many tokens an edit saves, counting the declarations that a later slice can then
 * drop. Each token weighs 1, and each use of a name also gets an equal share of the weight of its
 * declarations. Those weights include their own uses' shares, so one call in the main file can
 * weigh as much as a library.
 */
public final class GainEstimator {
  private static final double MIN_GAIN = 0.25;

  /**
   * Each test reads a header that is still included, so its line weighs this share of the source.
   */
  private static final double INCLUDE_SHARE = 0.25;

  private final Tokens tokens;
  private final Source source;

  /** Prefix sums: the total weight of the tokens before each index. */
  private final double[] before;

  /** Where each {@code #include} starts. */
  private final Set<Integer> includes;

  public GainEstimator(Program program) {
    tokens = program.tokens();
    source = program.source();
    before = new double[tokens.count() + 1];
    Map<Entity, Double> inHeaders = new HashMap<>();
    Map<Entity, Double> inOwnCode = new HashMap<>();
    int filled = 0;
    for (Node part : program.tree().nodes(Kind.PART)) {
      for (; filled <= part.firstToken(); filled++) {
        before[filled + 1] = before[filled] + 1;
      }
      boolean library = source.isLibrary(part);
      Entity entity = program.names().meaning(part).orElse(null);
      if (entity != null && getsShare(part, entity, library)) {
        Map<Entity, Double> shares = library ? inHeaders : inOwnCode;
        before[filled] +=
            shares.computeIfAbsent(entity, key -> share(key, part.firstToken(), library));
      }
    }
    for (; filled < tokens.count(); filled++) {
      before[filled + 1] = before[filled] + 1;
    }
    includes =
        program
            .nodes(Kind.DIRECTIVE)
            .filter(it -> it.word(1).equals("include"))
            .map(Node::start)
            .collect(toImmutableSet());
  }

  public double of(Edit edit) {
    Cancellation.check();
    double gain = 0;
    for (Splice splice : edit.splices()) {
      gain += before[tokens.indexAt(splice.end())] - before[tokens.indexAt(splice.start())];
      gain += includes.contains(splice.start()) ? INCLUDE_SHARE * tokens.count() : 0;
      gain -= splice.text().isEmpty() ? 0 : Lexer.size(splice.text()).tokens();
    }
    return Math.max(MIN_GAIN, Math.min(gain, tokens.count()));
  }

  private static boolean getsShare(Node use, Entity entity, boolean library) {
    return entity.role() != Role.NAMESPACE
        && (!library || entity.isGlobal() || entity.role() == Role.FUNCTION)
        && !entity.uses().isEmpty()
        && !entity.first().extent().contains(use);
  }

  private double share(Entity entity, int firstUse, boolean library) {
    double total = entity.symbols().stream().mapToDouble(symbol -> weight(symbol, firstUse)).sum();
    // Uses in headers exist only to serve the main file, so they do not dilute its shares.
    List<Node> uses = entity.uses();
    long count =
        library ? uses.size() : uses.stream().filter(use -> !source.isLibrary(use)).count();
    return Math.min(total, tokens.count()) / Math.max(1, count);
  }

  /** Weights are known only up to the current use; a later declaration counts by its size. */
  private double weight(Symbol symbol, int use) {
    Node node = symbol.declaration().node();
    return node.endToken() <= use
        ? before[node.endToken()] - before[node.firstToken()]
        : node.size();
  }
}
