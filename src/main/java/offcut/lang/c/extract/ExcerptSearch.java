package offcut.lang.c.extract;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import offcut.core.Bundle;
import offcut.core.Source;
import offcut.core.Verdict;
import offcut.lang.c.names.FunctionDecl;
import offcut.lang.c.syntax.Kind;
import offcut.lang.c.syntax.Node;
import offcut.search.Search;
import offcut.toolchain.message.FaultClues;

/**
 * Tests excerpts until one fails as the original does. An excerpt that does not compile is written
 * again without the statements in its errors. One that fails for another reason, or for the right
 * one, is halved.
 */
final class ExcerptSearch {
  private static final int MOST_REPAIRS = 5;

  /** An excerpt that reproduces the failure, as it was written. */
  record Found(Draft draft, Optional<FunctionDecl> culprit) {}

  private record Attempt(Excerpt excerpt, Repairs repairs, Draft draft) {}

  private record Pending(Excerpt excerpt, Repairs repairs) {}

  private final Search search;
  private final FaultClues clues;
  private final Bundle files;
  private final Set<String> tried = new HashSet<>();

  /**
   * The failures of single suspects. A later tool that fails on any input fails on every half too.
   */
  private final Set<String> unavoidable = new HashSet<>();

  /**
   * What did not compile in this run, by whether that was for a device. Other harnesses leave it
   * out too.
   */
  private final SetMultimap<Boolean, Node> brokenStatements = HashMultimap.create();

  /** Once one candidate has shown it, all later ones are written so that they link. */
  private boolean mustLink;

  ExcerptSearch(Search search, FaultClues clues, Bundle files, boolean mustLink) {
    this.files = files;
    this.search = search;
    this.clues = clues;
    this.mustLink = mustLink;
  }

  /** Leaves the narrowest excerpt that reproduces as the best source. */
  Optional<Found> run(List<Excerpt> excerpts, int mostTests) throws InterruptedException {
    brokenStatements.clear();
    Deque<Pending> queue = new ArrayDeque<>();
    excerpts.forEach(excerpt -> queue.add(new Pending(excerpt, Repairs.none(mustLink, clues))));
    Optional<Found> found = Optional.empty();
    for (int tests = 0; !queue.isEmpty() && (tests < mostTests || found.isPresent()); ) {
      List<Attempt> group = nextGroup(queue);
      List<Verdict> verdicts =
          search.tryEach(
              FunctionExtractor.PASS,
              group.stream().map(it -> Source.of(it.draft.text())).toList());
      tests += group.size();
      int first = Iterables.indexOf(verdicts, Verdict::reproduces);
      if (first >= 0) {
        Attempt success = group.get(first);
        found = Optional.of(new Found(success.draft, success.excerpt.culprit()));
        queue.clear();
        success.excerpt.halves().forEach(half -> queue.add(new Pending(half, success.repairs)));
      } else {
        for (int i = group.size() - 1; i >= 0; i--) {
          followUp(group.get(i), verdicts.get(i), queue);
        }
      }
    }
    return found;
  }

  private List<Attempt> nextGroup(Deque<Pending> queue) {
    List<Attempt> group = new ArrayList<>();
    while (group.size() < search.tester().jobs() && !queue.isEmpty()) {
      Pending next = queue.remove();
      Set<Node> broken =
          Sets.union(next.repairs.broken(), brokenStatements.get(next.excerpt.isForDevice()))
              .immutableCopy();
      Repairs repairs =
          new Repairs(
              broken,
              mustLink || next.repairs.mustLink(),
              next.repairs.missing(),
              next.repairs.rounds());
      next.excerpt
          .write(repairs)
          .filter(draft -> tried.add(draft.text()))
          .ifPresent(draft -> group.add(new Attempt(next.excerpt, repairs, draft)));
    }
    return group;
  }

  /**
   * A repair is tried at once. Halves wait for their turn, since the other failure may be in both.
   */
  private void followUp(Attempt attempt, Verdict verdict, Deque<Pending> queue) {
    if (!(verdict instanceof Verdict.Rejected rejected) || rejected.diagnostics().isEmpty()) {
      return;
    }
    Optional<Repairs> repairs =
        attempt
            .repairs
            .after(attempt.draft, rejected.diagnostics(), clues, files)
            .filter(it -> it.rounds() <= MOST_REPAIRS);
    if (repairs.isPresent()) {
      repairs.get().broken().stream()
          .filter(node -> node.enclosing(Kind.BLOCK).isPresent() && !node.is(Kind.DIRECTIVE))
          .forEach(node -> brokenStatements.put(attempt.excerpt.isForDevice(), node));
      mustLink |= repairs.get().mustLink();
      queue.push(new Pending(attempt.excerpt, repairs.get()));
    } else if (attempt.excerpt.halves().isEmpty()) {
      unavoidable.add(rejected.diagnostics());
    } else if (!unavoidable.contains(rejected.diagnostics())) {
      attempt.excerpt.halves().forEach(half -> queue.add(new Pending(half, attempt.repairs)));
    }
  }
}
