package offcut.lang.c.include;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import offcut.core.Edit;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.lang.api.Constraints;
import offcut.lang.c.edit.Layout;
import offcut.lang.c.names.Program;
import offcut.lang.c.passes.delete.ReduceConditionals;
import offcut.lang.c.passes.rewrite.ReduceMacros;
import offcut.search.Search;
import offcut.toolchain.message.Diagnostics;

/**
 * Makes the best source self-contained, by the first way that keeps the failure.
 *
 * @param beforeTest is shown each expansion before its test, to start parsing it
 */
public record IncludeInliner(
    Preprocessor preprocessor,
    Search search,
    Constraints constraints,
    Consumer<Source> beforeTest) {
  /** The name under which its tests are counted. */
  public static final String STAGE = "isolate";

  private static final int MACRO_ROUNDS = 12;

  /** Returns whether the best source now needs no header. */
  public boolean inlineAll() throws InterruptedException {
    for (int view = 0; view < preprocessor.views(); view++) {
      if (tryExpansion(preprocessor.inView(view))) {
        return true;
      }
    }
    // No one view will do if the failure needs both the host's text and the device's.
    boolean isInlined = tryExpansion(preprocessor.ofIncludesOnly());
    int views = preprocessor.views();
    for (int view = 0; !isInlined && views > 1 && view < views; view++) {
      isInlined = tryExpansion(preprocessor.withConditions(view));
    }
    if (!isInlined) {
      return false;
    }
    if (preprocessor.isOfOneSource()) {
      resolveConditionals();
      resolveMacros();
    }
    return true;
  }

  /** Returns whether the best source now needs none but the system's headers. */
  public boolean inlineOwnHeaders() throws InterruptedException {
    return tryExpansion(preprocessor.ofOwnHeaders());
  }

  /** The same, unless the source would then have more tokens than this. */
  public boolean inlineOwnHeadersUpTo(int tokens) throws InterruptedException {
    return tryExpansion(
        preprocessor
            .ofOwnHeaders()
            .filter(pasted -> search.tester().size(pasted).tokens() <= tokens));
  }

  private boolean tryExpansion(Optional<Source> expansion) throws InterruptedException {
    if (expansion.isEmpty()) {
      return false;
    }
    Source candidate = expansion.get();
    beforeTest.accept(candidate);
    Verdict verdict = search.tryCandidate(STAGE, candidate);
    if (verdict instanceof Verdict.Rejected why
        && Diagnostics.hasPromotedWarning(why.diagnostics())) {
      // What a system macro expands to draws warnings, unless it stays in a system header.
      Source plain = candidate.apply(Layout.plain(candidate));
      verdict = search.tryCandidate(STAGE, plain.apply(Layout.asSystemHeader()));
    }
    return verdict.reproduces();
  }

  /** Asks each view which branches it takes, and keeps only the conditionals where they differ. */
  private void resolveConditionals() throws InterruptedException {
    Source source = search.best();
    ReduceConditionals conditionals = new ReduceConditionals(new Program(source, constraints));
    List<String> outputs = preprocessor.inEachView(source.apply(conditionals.markBranches()));
    if (outputs.size() == preprocessor.views()) {
      // A deleted branch may hold one half of a pair of line markers, so those go too.
      Source resolved = source.apply(conditionals.resolve(outputs).and(Layout.plain(source)));
      search.tryFirstOf(STAGE, List.of(resolved, resolved.apply(Layout.asSystemHeader())));
    }
  }

  /** Expands a layer of macros at a time, and tests the deepest expansion first. */
  private void resolveMacros() throws InterruptedException {
    List<Source> layers = new ArrayList<>();
    Source source = search.best();
    while (layers.size() < MACRO_ROUNDS) {
      Edit edit = new ReduceMacros(new Program(source, constraints)).expandAll();
      if (edit.isEmpty()) {
        break;
      }
      source = source.apply(edit);
      layers.add(0, source);
    }
    search.tryFirstOf(STAGE, layers);
  }
}
