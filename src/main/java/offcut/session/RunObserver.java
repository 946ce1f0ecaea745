package offcut.session;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import offcut.core.Bundle;
import offcut.core.Progress;
import offcut.core.Size;
import offcut.core.Source;
import offcut.core.Text;
import offcut.core.Verdict;
import offcut.lang.api.Language;
import offcut.search.BestResult;
import offcut.search.Tester;
import offcut.store.Trace;
import org.jspecify.annotations.Nullable;

/** Passes each test and each accepted edit on to the store, the display and the trace. */
final class RunObserver implements BestResult.Listener {
  private static final int MOST_DIFF_LINES = 40;

  private final SessionStore store;
  private final Progress progress;

  /** The result from which {@code --print-diff} shows the next change. */
  private Source last;

  RunObserver(SessionStore store, Source start, Progress progress) {
    this.store = store;
    this.progress = progress;
    last = start;
  }

  void tested(Tester.Event test, @Nullable Trace trace) {
    store.statistics.tested(test.pass());
    progress.tested();
    progress.tried(test.pass());
    if (trace != null) {
      String verdict = describe(test.verdict());
      trace.add(test.pass(), test.tokens(), verdict, test.started(), test.ended(), test.worker());
    }
  }

  @Override
  public void changed(Source best, Size size, List<String> passes, int tokensRemoved) {
    showSize(best, size);
    Manifest run = store.manifest();
    if (run.settings().extras().printsDiffs() && run.failure().isPresent()) {
      progress.note(difference(last, best));
    }
    last = best;
    store.changed(best, size, passes, tokensRemoved);
  }

  void showSize(Source best, Size size) {
    Language language = store.manifest().language();
    // The lines that join several files into one text are not the user's.
    int joints = Bundle.separatorsIn(best.text());
    int joining = joints == 0 ? 0 : joints * language.size(Bundle.separatorOf(1) + "\n").tokens();
    progress.size(size.tokens() - joining);
    progress.ownSize(
        (best.hasLibrary() ? language.size(best.withoutLibrary()) : size).tokens() - joining);
  }

  private static String describe(Verdict verdict) {
    if (verdict instanceof Verdict.Rejected rejected) {
      return rejected.doesNotCompile() ? "does not compile" : "rejected";
    }
    return verdict.reproduces() ? "reproduces" : "inconclusive";
  }

  /** The lines from the first change to the last. */
  private static String difference(Source before, Source after) {
    List<String> old = Text.decode(before.text()).lines().toList();
    List<String> now = Text.decode(after.text()).lines().toList();
    int head = commonLines(old, now);
    old = old.subList(head, old.size());
    now = now.subList(head, now.size());
    int tail = commonLines(Lists.reverse(old), Lists.reverse(now));
    return "@@ line " + (head + 1) + marked("\n-", old, tail) + marked("\n+", now, tail);
  }

  private static String marked(String mark, List<String> lines, int tail) {
    int count = Math.min(lines.size() - tail, MOST_DIFF_LINES);
    return lines.stream().limit(count).map(line -> mark + line).collect(joining());
  }

  private static int commonLines(List<String> some, List<String> others) {
    int first = Arrays.mismatch(some.toArray(), others.toArray());
    return first < 0 ? some.size() : first;
  }
}
